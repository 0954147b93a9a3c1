/** Downloading and starting Python, with baopen and its kernels. */

import { build } from "./build.js";
import { asUnpacked, cacheOf, isUnpacked, unpacked } from "./unpacking.js";

/** @typedef {(progress: number, isStalled: boolean) => unknown} OnProgress */

const ROOT = new URL("../../", import.meta.url);
const { fetch } = globalThis; // Pyodide gets another while it starts.
const NOT_FOUND = 404;
const RETRY_MS = 2000;
const DOWNLOAD_SHARE = 0.8; // of the progress bar
const BUNDLES = ["weights", "libraries", "baopen"];
// Imports make many objects, and no garbage. Files take memory, so the weights' go once they are read.
const LOAD_ENGINE = `
import gc
gc.disable()
from pathlib import Path
from baopen.compiler.loader import use_library
use_library(Path("kernels.so").absolute())
from baopen.players.styles import STYLES, shipped_file, shipped_weights
for style in STYLES:
    shipped_weights(style)
    shipped_file(style).unlink()
from baopen_site.worker import Worker
gc.freeze()
gc.enable()`;

/** A part is gone from the host, since a new version has been deployed. */
export class Outdated extends Error {}

/** @type {Promise<void>[]} */
const keeping = [];

/**
 * Leaves a part where the service worker looks first, so that it need not unpack the part again.
 * @param {string} path
 * @param {Blob} part
 */
function kept(path, part) {
  const keep = async () =>
    (await caches.open(cacheOf(ROOT.href, build.version))).put(new URL(path, ROOT), asUnpacked(part));
  keeping.push(keep().catch(() => {})); // Without HTTPS there are no caches, and storage may be full.
  return asUnpacked(part);
}

/**
 * The service worker, if there is one, has the parts unpacked already.
 * @param {OnProgress} onProgress
 * @returns {Record<string, Promise<Response>>}
 */
function downloadParts(onProgress) {
  const parts = Object.entries(build.parts);
  const total = parts.reduce((sum, [, { bytes }]) => sum + bytes, 0);
  let received = 0;

  /**
   * @param {number} bytes
   * @param {boolean} isStalled
   */
  function count(bytes, isStalled = false) {
    received += bytes;
    onProgress((DOWNLOAD_SHARE * received) / total, isStalled);
  }

  /** @param {{path: string, bytes: number}} part */
  async function download({ path, bytes }) {
    for (;;) {
      const pieces = [];
      let size = 0;
      let isGone = false;
      try {
        const response = await fetch(new URL(path, ROOT));
        isGone = response.status === NOT_FOUND;
        if (isUnpacked(response)) {
          count(bytes);
          return response;
        }
        const reader = response.ok ? response.body?.getReader() : null;
        for (let piece = await reader?.read(); piece?.value; piece = await reader?.read()) {
          pieces.push(piece.value);
          size += piece.value.length;
          count(piece.value.length);
        }
      } catch (error) {
        console.warn(error);
      }
      if (isGone) throw new Outdated();
      if (size === bytes) return kept(path, await unpacked(new Blob(pieces)));
      count(-size, true);
      await new Promise((wake) => setTimeout(wake, RETRY_MS));
    }
  }

  return Object.fromEntries(parts.map(([name, part]) => [name, download(part)]));
}

/** @param {Promise<Response>} part */
async function importCode(part) {
  const code = new Blob([await (await part).arrayBuffer()], { type: "text/javascript" });
  const address = URL.createObjectURL(code);
  return import(address).finally(() => URL.revokeObjectURL(address));
}

/**
 * @param {any} files Pyodide's file system.
 * @param {Uint8Array} bundle A line of JSON with each file's size by its path, and then their contents.
 */
function writeBundle(files, bundle) {
  let start = bundle.indexOf("\n".charCodeAt(0)) + 1;
  const sizes = JSON.parse(new TextDecoder().decode(bundle.subarray(0, start)));
  for (const [name, size] of Object.entries(sizes)) {
    const path = `${files.cwd()}/${name}`;
    files.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    files.writeFile(path, bundle.subarray(start, (start += size)), { canOwn: true });
  }
}

/**
 * @param {OnProgress} onProgress
 * @returns {Promise<{runPython: (code: string) => any}>}
 */
export async function startPython(onProgress) {
  const parts = downloadParts(onProgress);
  const reading = BUNDLES.map(async (name) => (await parts[`${name}.bundle`]).arrayBuffer());
  const [python, ...bundles] = await Promise.all([startPyodide(parts), ...reading]);
  onProgress((1 + DOWNLOAD_SHARE) / 2, false);
  for (const bundle of bundles) writeBundle(python.FS, new Uint8Array(bundle));
  python.runPython(LOAD_ENGINE);
  await Promise.all(keeping);
  return python;
}

/**
 * Pyodide would fetch its files by name, compile its WebAssembly last, and only log a failure to start that.
 * @param {Record<string, Promise<Response>>} parts
 */
async function startPyodide(parts) {
  const [module, { loadPyodide }, { default: createPyodideModule }, lockFileContents] = await Promise.all([
    WebAssembly.compileStreaming(parts["pyodide.asm.wasm"]),
    importCode(parts["pyodide.mjs"]),
    importCode(parts["pyodide.asm.mjs"]),
    parts["pyodide-lock.json"].then((part) => part.text()),
  ]);
  const { instantiateStreaming } = WebAssembly;
  globalThis.fetch = (address) => parts[String(address).split("/").pop() ?? ""];
  const failed = new Promise((_, reject) => {
    WebAssembly.instantiateStreaming = async (_source, imports) => {
      const started = WebAssembly.instantiate(module, imports);
      started.catch(reject);
      return { module, instance: await started };
    };
  });
  const loaded = loadPyodide({
    indexURL: ROOT.href,
    lockFileContents,
    createPyodideModule,
    env: { PYTHONOPTIMIZE: "2" }, // as its modules were compiled
  });
  return Promise.race([loaded, failed]).finally(() => {
    globalThis.fetch = fetch;
    WebAssembly.instantiateStreaming = instantiateStreaming;
  });
}
