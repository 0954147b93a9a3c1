/** Work that the user waits for, and may leave. */

import { div, element, paragraph } from "./dom.js";

/** Gives out signals, each of which aborts the one before; `parent` aborts them all. */
export class Latest {
  #current = new AbortController();

  /** @param {AbortSignal} [parent] */
  constructor(parent) {
    this.parent = parent;
    parent?.addEventListener("abort", () => this.cancel());
  }

  cancel() {
    this.#current.abort();
  }

  signal() {
    this.cancel();
    this.#current = new AbortController();
    return this.parent?.aborted ? this.parent : this.#current.signal;
  }
}

/** @param {string} label */
export function progress(label) {
  const bar = element("progress", { ariaLabel: label });
  return { bar, node: div("box working", paragraph("", label), bar) };
}

/**
 * Whether the work ended because the user left it.
 * @param {unknown} error
 */
export const isAbort = (error) => error instanceof DOMException && error.name === "AbortError";

/** @param {unknown} error */
export const wordsOf = (error) => (error instanceof Error ? error.message : String(error));
