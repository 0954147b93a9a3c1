/**
 * Keeps one whole version of the site for use with no network. The builder puts `BUILD` before this code.
 * Every file but the page has its content's digest in its path, so no two versions can mix.
 */

/// <reference lib="webworker" />
/* global BUILD */

import { unpacked } from "./static/site/unpacking.js";

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
/** @type {{version: string, page: string, files: string[]}} */
// @ts-expect-error The builder declares it.
const { version, page, files } = BUILD;
const { scope } = worker.registration;
const CACHE = `${scope} ${version}`;

/**
 * A part of the engine is kept unpacked, which spares every later start that work.
 * @param {string} file
 */
async function fetchToKeep(file) {
  const response = await fetch(file);
  if (!response.ok) throw new Error(`${file}: ${response.status}`);
  return file.startsWith("engine/") ? unpacked(await response.blob()) : response;
}

/** If any download fails, so does the installation, and the version before goes on. */
async function download() {
  const cache = await caches.open(CACHE);
  const kept = files.map(async (file) =>
    cache.put(file, (await caches.match(file)) ?? (await fetchToKeep(file))),
  );
  await Promise.all(kept);
  await worker.skipWaiting();
}

/** The version before stays, for a tab that is still loading it. */
async function dropOldVersions() {
  const others = (await caches.keys()).filter((name) => name.startsWith(`${scope} `) && name !== CACHE);
  await Promise.all(others.slice(0, -1).map((name) => caches.delete(name)));
  await worker.clients.claim();
}

/** @param {Request} request */
async function answer(request) {
  const { origin, pathname } = new URL(request.url);
  const isPage = [scope, `${scope}index.html`].includes(origin + pathname);
  if (isPage) return new Response(page, { headers: { "content-type": "text/html; charset=utf-8" } });
  const kept = await caches.match(request);
  // A browser refuses a redirected answer for a frame, and some hosts redirect every `.html`.
  return kept?.redirected ? new Response(kept.body, kept) : (kept ?? fetch(request));
}

worker.addEventListener("install", (event) => event.waitUntil(download()));
worker.addEventListener("activate", (event) => event.waitUntil(dropOldVersions()));
worker.addEventListener("fetch", (event) => event.respondWith(answer(event.request)));
