/** The engine's parts come compressed, since not every host would do that, and none as well as xz. */

// @ts-expect-error The builder adds it.
import { XzReadableStream } from "./xz.js";

const MARK = "x-unpacked";
// A browser compiles a response only if it has this type. The other parts do not mind it.
const HEADERS = { "content-type": "application/wasm", [MARK]: "xz" };

/**
 * The stream is read here: the decoder takes one at a time, and a response would hide why it failed.
 * @param {Blob} packed
 */
export async function unpacked(packed) {
  /** @type {BlobPart[]} */
  const pieces = [];
  const collector = new WritableStream({ write: (piece) => void pieces.push(piece) });
  await new XzReadableStream(packed.stream()).pipeTo(collector);
  return new Blob(pieces);
}

/** @param {Blob} part */
export const asUnpacked = (part) => new Response(part, { headers: HEADERS });

/**
 * The name of the cache that keeps one version of the site.
 * @param {string} root
 * @param {string} version
 */
export const cacheOf = (root, version) => `${root} ${version}`;

/** @param {Response} response */
export const isUnpacked = (response) => response.headers.has(MARK);
