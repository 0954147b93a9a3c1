/**
 * Keeps one whole version of the site for use with no network. The builder puts `BUILD` before this code.
 * Every file but the page has its content's digest in its path, so no two versions can mix.
 */

/// <reference lib="webworker" />
/* global BUILD */

import { asUnpacked, cacheOf, unpacked } from "./static/site/unpacking.js";

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
/** @type {{version: string, page: string, files: string[]}} */
// @ts-expect-error The builder declares it.
const { version, page, files } = BUILD;
const { scope } = worker.registration;
const CACHE = cacheOf(scope, version);
const IN_USE = "in-use"; // a mark in the cache of each version that was installed whole

/**
 * A part of the engine is kept unpacked, which spares every later start that work.
 * @param {string} file
 */
async function fetchToKeep(file) {
  const response = await fetch(file);
  if (!response.ok) throw new Error(`${file}: ${response.status}`);
  return file.startsWith("engine/") ? asUnpacked(await unpacked(await response.blob())) : response;
}

/** Fetches whatever the cache lacks: a browser may have cleared all of it, or a part. */
async function fillCache() {
  const cache = await caches.open(CACHE);
  const kept = files.map(async (file) => {
    if (!(await cache.match(file)))
      await cache.put(file, (await caches.match(file)) ?? (await fetchToKeep(file)));
  });
  await Promise.all(kept);
}

/** The version that was in use stays, for a tab that is still loading it. One that failed to install goes. */
async function dropOldVersions() {
  const others = (await caches.keys()).filter(
    (name) => name.startsWith(cacheOf(scope, "")) && name !== CACHE,
  );
  const marks = await Promise.all(others.map((cacheName) => caches.match(IN_USE, { cacheName })));
  const before = others.filter((_, at) => marks[at]).at(-1);
  if (before) await Promise.all(others.filter((name) => name !== before).map((name) => caches.delete(name)));
  await (await caches.open(CACHE)).put(IN_USE, new Response());
  await worker.clients.claim();
}

/**
 * A page asks whether it can work offline, which it can once the cache is whole.
 * @param {ExtendableMessageEvent} event
 */
function report({ ports: [port] }) {
  return fillCache().then(
    () => port.postMessage(true),
    () => port.postMessage(false),
  );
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

// If any download fails, so does the installation, and the version before goes on.
worker.addEventListener("install", (event) => event.waitUntil(fillCache().then(() => worker.skipWaiting())));
worker.addEventListener("message", (event) => event.waitUntil(report(event)));
worker.addEventListener("activate", (event) => event.waitUntil(dropOldVersions()));
worker.addEventListener("fetch", (event) => event.respondWith(answer(event.request)));
