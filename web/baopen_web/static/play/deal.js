/** A deal against the bots. The server holds it; the page shows each position and asks for the next. */

import { addressOf } from "../address.js";
import { shownAnswer, shownTable } from "../answer.js";
import { job, MovedOn, Refusal, request } from "../api.js";
import { shownPile, withPips } from "../cards.js";
import { box, button, div, element, fill, linkButton } from "../dom.js";
import { Hand } from "../hand.js";
import { clearComplaint, complain } from "../notices.js";
import { ME, say } from "../setup.js";
import { Latest, progress } from "../work.js";
import { kittyTaken, turnControls } from "./controls.js";
import { shownEnding } from "./ending.js";
import { felt } from "./felt.js";
import { pace, playsForced, preferences } from "./preferences.js";
import { scoreboard } from "./scoreboard.js";

/** @import {Answer, Deal, Part} from "../types.js" */

/** @type {Part} */
export async function showDeal(main, { id }, signal) {
  const path = `deals/${encodeURIComponent(id)}`;
  const screen = new DealScreen(path, await request(path, signal), signal);
  fill(main, screen.node);
}

class DealScreen {
  #scoreboard = div("scoreboard");
  #table = element("div", { ariaLive: "polite" });
  #turn = div("turn");
  #hand = new Hand(() => this.#showTurn());
  #panel = div("panel stack");
  #tools = {
    hint: button(say("web.hint"), () => this.#hint()),
    // A double tap takes back one move, not two.
    undo: button(say("web.undo"), ({ detail }) => detail < 2 && this.#send("undo")),
    lastTrick: button(say("web.last_trick"), () => this.#toggle("lastTrick")),
    counter: button(say("web.counter"), () => this.#toggle("counter")),
  };
  /** @type {"lastTrick" | "counter" | null} */
  #opened = null;
  #trump = "";
  #sending = false;
  /** @type {number | undefined} */
  #timer;

  /**
   * @param {string} path
   * @param {Deal} deal
   * @param {AbortSignal} signal
   */
  constructor(path, deal, signal) {
    this.path = path;
    this.deal = deal;
    this.signal = signal;
    this.hints = new Latest(signal);
    const tools = div("controls tools", ...Object.values(this.#tools));
    const more = div(
      "box settings",
      ...preferences(() => this.#scheduleNext()),
      linkButton(say("web.new_game"), addressOf("play")),
    );
    this.node = div(
      "columns deal",
      div("table-side", this.#scoreboard, this.#table, this.#turn, this.#hand.node, tools),
      div("stack", this.#panel, more),
    );
    signal.addEventListener("abort", () => clearTimeout(this.#timer));
    document.addEventListener("visibilitychange", () => document.hidden || this.#reload(), { signal });
    this.#show();
  }

  /** @param {Deal} deal */
  #adopt(deal) {
    if (deal.revision <= this.deal.revision) return this.#scheduleNext();
    if (this.deal.turn === ME) {
      this.#hand.chosen = [];
      this.#trump = "";
    }
    this.deal = deal;
    this.hints.cancel();
    this.#show();
  }

  #show() {
    const { deal } = this;
    fill(this.#scoreboard, ...scoreboard(deal));
    fill(this.#table, deal.kitty ? kittyTaken(deal.kitty) : felt(deal, deal.trick));
    this.node.classList.toggle("finished", Boolean(deal.ending));
    this.#tools.hint.disabled = deal.turn !== ME;
    this.#tools.undo.disabled = deal.turn !== ME || !deal.canUndo;
    this.#tools.lastTrick.disabled = !deal.lastTrick;
    this.#tools.counter.disabled = !deal.counter;
    this.#showTurn();
    this.#showPanel();
    this.#scheduleNext();
  }

  #showTurn() {
    this.#hand.show(this.deal.handByTrump[this.#trump] ?? this.deal.hand);
    const actions = {
      move: (/** @type {string} */ move) => this.#send("move", move),
      chooseTrump: (/** @type {string} */ suit) => {
        this.#trump = suit;
        this.#showTurn();
      },
    };
    fill(this.#turn, ...turnControls(this.deal, { cards: this.#hand.chosen, trump: this.#trump }, actions));
  }

  #showPanel() {
    const { id, ending, lastTrick, counter, bury } = this.deal;
    this.#tools.lastTrick.ariaPressed = String(this.#opened === "lastTrick");
    this.#tools.counter.ariaPressed = String(this.#opened === "counter");
    if (ending) return fill(this.#panel, shownEnding(id, ending, this.signal));
    fill(
      this.#panel,
      this.#opened === "lastTrick" && lastTrick && box(say("web.last_trick"), felt(this.deal, lastTrick)),
      this.#opened === "counter" && counter && shownTable(counter),
      this.#opened === "counter" && bury && div("box", shownPile(bury)),
    );
  }

  /** @param {"lastTrick" | "counter"} panel */
  #toggle(panel) {
    this.hints.cancel();
    this.#opened = this.#opened === panel ? null : panel;
    this.#showPanel();
    this.#panel.scrollIntoView({ block: "nearest", behavior: "smooth" });
  }

  /** The move that the user need not make: a bot's, or a forced play. */
  #scheduleNext() {
    clearTimeout(this.#timer);
    const { turn, forced, trick } = this.deal;
    const pause = trick && trick.winner !== null ? pace().trick : pace().move;
    /** @param {"move" | "bot"} action */
    const sendLater = (action, move = "") => setTimeout(() => this.#send(action, move, true), pause);
    if (turn !== null && turn !== ME) this.#timer = sendLater("bot");
    else if (forced && playsForced()) this.#timer = sendLater("move", forced);
  }

  /**
   * @param {"move" | "bot" | "undo"} action
   * @param {string} move
   * @param {boolean} unasked Whether the page makes the request by itself.
   */
  async #send(action, move = "", unasked = false) {
    if (this.#sending) return;
    this.#sending = true;
    clearTimeout(this.#timer);
    try {
      const deal = await request(`${this.path}/${action}`, this.signal, {
        revision: this.deal.revision,
        move,
      });
      if (!unasked) clearComplaint();
      this.#adopt(deal);
    } catch (error) {
      this.#recover(error, unasked);
    } finally {
      this.#sending = false;
    }
  }

  /**
   * @param {unknown} error
   * @param {boolean} unasked
   */
  #recover(error, unasked) {
    if (error instanceof MovedOn) {
      if (!unasked) complain(error);
      this.#reload();
    } else if (error instanceof Refusal && !unasked) {
      complain(withPips(error.message));
    } else {
      complain(error, () => this.#reload());
    }
  }

  #reload() {
    request(this.path, this.signal).then(
      (deal) => this.#adopt(deal),
      (error) => complain(error, () => this.#reload()),
    );
  }

  async #hint() {
    const { bar, node } = progress(say("web.thinking"));
    const signal = this.hints.signal();
    this.#opened = null;
    this.#showPanel();
    fill(this.#panel, node);
    try {
      /** @type {Answer} */
      const answer = await job(`${this.path}/hint`, signal, { revision: this.deal.revision }, bar);
      fill(this.#panel, shownAnswer({ ...answer, hands: [] }));
      this.#trump = answer.choice?.trump ?? "";
      this.#hand.chosen = answer.choice?.cards ?? [];
      this.#showTurn();
      this.#panel.querySelector("h2")?.scrollIntoView({ block: "nearest", behavior: "smooth" });
    } catch (error) {
      node.remove();
      this.#recover(error, false);
    }
  }
}
