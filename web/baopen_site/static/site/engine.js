/** The page's end of the worker: starting it, sending it requests, and hearing that it has failed. */

/** @import {StoredFile, Writes} from "./storage.js" */
/**
 * @typedef {object} Reply
 * @property {number} number That of its request.
 * @property {number} status
 * @property {Record<string, string>} headers
 * @property {string} content
 * @property {Writes} writes
 * @property {boolean} isLast
 */
/** @typedef {{progress: number, isStalled: boolean}} Loading */
/** @typedef {{loading?: Loading, isReady?: true, failure?: string, reply?: string}} News */

const WORKER = new URL("worker.js", import.meta.url);
const NOT_FOUND = 404;
const RETRY_MS = 2000;
// A WebAssembly module with nothing but the type of a function that returns a vector.
const WITH_VECTORS = new Uint8Array([0, 97, 115, 109, 1, 0, 0, 0, 1, 5, 1, 96, 0, 1, 123]);

/** The kernels need WebAssembly's vectors (Safari 16.4), and Python needs its exceptions (Chrome 95). */
const canRunTheEngine = () => "Tag" in (globalThis.WebAssembly ?? {}) && WebAssembly.validate(WITH_VECTORS);

export class EngineFailure extends Error {
  /** @param {string} key The text that tells the user. */
  constructor(key) {
    super(key);
    this.key = key;
  }
}

/** It tells of each change of `loading` or `failure` by a "change" event. */
class Engine extends EventTarget {
  isReady = false;
  /** @type {Loading | null} */
  loading = null;
  /** @type {EngineFailure | null} */
  failure = null;
  /** The time of the last stored file that the worker has. */
  filesUpTo = 0;

  /** @type {Worker | null} */
  #worker = null;
  /** @type {Map<number, ReadableStreamDefaultController<Reply>>} The requests that await replies. */
  #open = new Map();
  #requests = 0;
  #untilNext = "";

  /** After a failure it starts again. */
  async started() {
    if (!this.#worker) this.#start();
    while (this.loading) await new Promise((wake) => this.addEventListener("change", wake, { once: true }));
    if (this.failure) throw this.failure;
  }

  /**
   * Leaving the replies early cancels a job, and so does the signal. Any other request is seen through.
   * @param {{path: string, lang: string, body?: object, files: StoredFile[]}} request
   * @param {AbortSignal | null} signal
   * @returns {AsyncGenerator<Reply, void>}
   */
  async *ask(request, signal) {
    if (!this.isReady) throw this.failure ?? new EngineFailure("site.cannot_run");
    const number = ++this.#requests;
    /** @type {ReadableStreamDefaultReader<Reply>} */
    const replies = new ReadableStream({ start: (stream) => this.#open.set(number, stream) }).getReader();
    const cancel = () => this.#open.has(number) && this.#post({ number });
    this.filesUpTo = Math.max(this.filesUpTo, request.files.at(-1)?.saved ?? 0);
    this.#post({ number, ...request });
    if (signal?.aborted) cancel();
    signal?.addEventListener("abort", cancel);
    try {
      for (let next = await replies.read(); next.value; next = await replies.read()) yield next.value;
    } finally {
      signal?.removeEventListener("abort", cancel);
      cancel();
    }
  }

  #start() {
    this.#change({ loading: { progress: 0, isStalled: false }, failure: null, filesUpTo: 0 });
    try {
      if (!canRunTheEngine()) return this.#fail("site.too_old");
      this.#worker = new Worker(WORKER, { type: "module" });
      this.#worker.onmessage = ({ data }) => this.#hear(data);
      // Only a script that has run gives an ErrorEvent.
      this.#worker.onerror = (event) =>
        event instanceof ErrorEvent ? this.#fail("site.cannot_run") : this.#fetchAgain();
    } catch {
      this.#fail("site.cannot_run");
    }
  }

  /** One of the worker's scripts was lost on the way, or is gone with its version. */
  async #fetchAgain() {
    this.#change({ loading: { progress: 0, isStalled: true } });
    const response = await fetch(WORKER).catch(() => null);
    if (response?.status === NOT_FOUND) this.#fail("site.outdated");
    else setTimeout(() => this.#start(), RETRY_MS);
  }

  /** @param {News} news */
  #hear({ loading, isReady, failure, reply }) {
    if (loading) this.#change({ loading });
    if (isReady) this.#change({ loading: null, isReady });
    if (failure) this.#fail(failure);
    if (reply) this.#pass(JSON.parse(reply));
  }

  /** @param {Reply} reply */
  #pass(reply) {
    this.#open.get(reply.number)?.enqueue(reply);
    if (!reply.isLast) return;
    this.#open.get(reply.number)?.close();
    this.#open.delete(reply.number);
  }

  /**
   * A busy worker gets no messages, but it can try an address. Each message brings one, and the next
   * message revokes it.
   * @param {object} message
   */
  #post(message) {
    const previous = this.#untilNext;
    this.#untilNext = URL.createObjectURL(new Blob());
    this.#worker?.postMessage({ message: JSON.stringify(message), untilNext: this.#untilNext });
    URL.revokeObjectURL(previous);
  }

  /** @param {string} key */
  #fail(key) {
    const failure = new EngineFailure(key);
    this.#worker?.terminate();
    this.#worker = null;
    for (const replies of this.#open.values()) replies.error(failure);
    this.#open.clear();
    this.#change({ isReady: false, loading: null, failure });
  }

  /** @param {Partial<Engine>} values */
  #change(values) {
    Object.assign(this, values);
    this.dispatchEvent(new Event("change"));
  }
}

export const engine = new Engine();
// The page names this file first, so that the engine loads while the rest does.
engine.started().catch(() => {}); // The notices tell of a failure.
