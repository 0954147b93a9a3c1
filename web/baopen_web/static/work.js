/** Work that the user waits for. */

import { div, element, paragraph } from "./dom.js";
import { complain } from "./notices.js";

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
 * A handler that reports its failure, and ignores a second tap while it runs.
 * @param {() => Promise<unknown>} action
 */
export function oneAtATime(action) {
  let running = false;
  return async () => {
    if (running) return;
    running = true;
    await action().catch(complain);
    running = false;
  };
}
