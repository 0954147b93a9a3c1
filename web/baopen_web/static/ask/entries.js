/** The user's entries on their way to the server. They queue, so that a slow link loses none. */

import { MovedOn, Refusal, request } from "../api.js";
import { say, setup } from "../setup.js";
import { wordsOf } from "../work.js";

/** @import {Followed} from "../types.js" */
/** @typedef {{kind: string, text: string}} Entry */

/** The sending goes on when the user changes to another part of the page. */
let sending = Promise.resolve();
let unconfirmed = 0;

addEventListener("beforeunload", (event) => unconfirmed && event.preventDefault());

export const allEntriesSent = () => sending;

/** @param {Entry} entry */
const isNewDeal = ({ kind }) => kind === "new" || kind === "new_evening";

export class Entries {
  /** @type {Entry[]} Those that the server has not confirmed, the oldest first. */
  #queue = [];

  /**
   * @param {Followed} deal
   * @param {object} listener
   * @param {(taken: Entry[]) => void} listener.onAnswer
   * @param {(error: unknown, entry?: Entry) => void} listener.onRefusal
   */
  constructor(deal, listener) {
    this.deal = deal;
    this.listener = listener;
  }

  get isWaiting() {
    return this.#queue.length > 0;
  }

  /** The deal to show. A new one need not wait for its answer. */
  get shown() {
    return this.#queue.some(isNewDeal) ? setup.blankDeal : this.deal;
  }

  /** Those of the queue that belong to the deal that is shown. */
  get #waiting() {
    return this.#queue.slice(this.#queue.map(isNewDeal).lastIndexOf(true) + 1);
  }

  /** The calls that are still on their way. */
  get waitingCalls() {
    return this.#waiting.filter(({ kind }) => kind === "call").map(({ text }) => text);
  }

  /** The pile that is being tapped in, as it will be once the queue has been taken. */
  get picked() {
    const { picked, due, wanted } = this.shown;
    return this.#waiting.reduce((pile, { kind, text }) => {
      if (kind === "remove") return pile.filter((_, at) => at !== pile.indexOf(text));
      if (kind === "add") return wanted === "play" && pile.length + 1 === due ? [] : [...pile, text];
      return kind === "play" || kind === "fail" ? [] : pile;
    }, picked);
  }

  /** @param {string} kind */
  add(kind, text = "") {
    unconfirmed = this.#queue.push({ kind, text });
    sending = sending.then(() => this.#sendQueue());
  }

  /** Another tab or device may have gone on with the deal. */
  async refresh() {
    const { id, revision } = this.deal;
    if (!revision) return;
    /** @type {Followed} */
    const deal = await request(`followed/${id}`, null);
    if (this.isWaiting || this.deal.id !== id || deal.revision <= this.deal.revision) return;
    this.deal = deal;
    this.listener.onAnswer([]);
  }

  async #sendQueue() {
    if (!this.isWaiting) return;
    const { id, revision } = this.deal;
    const entries = [...this.#queue];
    try {
      this.deal = await request(`followed/${id}/entries`, null, {
        revision,
        entries,
        request: String(Math.random()),
      });
      const { refused } = this.deal;
      const taken = this.#queue.splice(0, refused ? refused.entry : entries.length);
      // What follows a refused entry was tapped for a position that never came.
      const dropped = refused ? this.#queue.splice(0) : [];
      this.listener.onAnswer(taken);
      if (refused) this.#refuse(new Refusal(refused), dropped);
    } catch (error) {
      const dropped = this.#queue.splice(0);
      if (error instanceof MovedOn) this.deal = await request(`followed/${id}`, null).catch(() => this.deal);
      this.listener.onAnswer([]);
      this.#refuse(error, dropped);
    }
    unconfirmed = this.#queue.length;
  }

  /**
   * @param {unknown} error
   * @param {Entry[]} dropped
   */
  #refuse(error, [refused, ...later]) {
    const words = `${wordsOf(error)} ${say("web.later_dropped", { count: later.length })}`;
    this.listener.onRefusal(later.length ? words : error, refused);
  }
}
