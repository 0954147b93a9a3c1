/** A deal against the bots. The server holds it; the page shows each position and asks for the next. */

import { addressOf, openShare, replaceAddress } from "../address.js";
import { MovedOn, request } from "../api.js";
import { button, div, fill, help, linkButton, paragraph, withRole } from "../dom.js";
import { ME, say } from "../setup.js";
import { goTo } from "../sheet.js";
import { callButtons } from "../table/calls.js";
import { result, scoring } from "../table/ending.js";
import { sound } from "../table/sounds.js";
import { Table } from "../table/table.js";
import { beginDeal, sameCardsAgain } from "./again.js";
import { lesson } from "./lessons.js";
import { openSettings, pace, playsForced } from "./settings.js";

/** @import {Child} from "../dom.js" */
/** @import {Part, Played} from "../types.js" */

/** @type {Part} */
export async function showDeal(main, { id }, signal) {
  const path = `deals/${encodeURIComponent(id)}`;
  const screen = new DealScreen(path, await request(path, signal), signal);
  fill(main, screen.table.node);
  screen.show();
}

class DealScreen {
  #hint = button(say("web.hint"), () => this.#warnFirst("hint", () => this.#askForHint()));
  #undo = button(say("web.undo"), () => this.#warnFirst("undo", () => this.#send("undo")));
  /** @type {ReturnType<typeof lesson>} */
  #lesson = null;
  /** Requests go one after another, so that a tap is not lost while a bot's move is on its way. */
  #requests = Promise.resolve();
  #isMoving = false;
  #failureRead = "";
  /** @type {number | undefined} */
  #timer;

  /**
   * @param {string} path
   * @param {Played} deal
   * @param {AbortSignal} signal
   */
  constructor(path, deal, signal) {
    this.path = path;
    this.deal = deal;
    this.signal = signal;
    this.table = new Table(signal, () => this.#showControls());
    const settings = button(say("web.settings"), () => openSettings(this.#caption, () => this.show()));
    const back =
      deal.isReplay && button(say("web.to_real_game"), () => goTo(addressOf("play")), { className: "back" });
    this.table.game.classList.toggle("replay", deal.isReplay);
    fill(this.table.tools, back, this.#hint, this.#undo, ...this.table.lookUps, settings);
    signal.addEventListener("abort", () => clearTimeout(this.#timer));
    document.addEventListener("visibilitychange", () => document.hidden || this.#reload(), { signal });
  }

  get #caption() {
    return [this.deal.title, this.deal.bots, this.deal.rules].join(" · ");
  }

  /** The words on a failed throw that the user has yet to read. */
  get #unreadFailure() {
    const { trick } = this.deal;
    return trick?.failure && trick.failure !== this.#failureRead ? trick.failure : "";
  }

  show() {
    const { deal, table } = this;
    const { trick, accounts, kitty, ending } = deal;
    const note = kitty ? say("web.kitty_taken") : undefined;
    table.game.dataset.layout = ending ? "ending" : "hand";
    table.show(deal, { trick, accounts, note, caption: this.#caption, stamp: ending?.lastTrick });
    table.showHand();
    // What is left of the user's own failed throw goes back into the hand.
    if (this.#unreadFailure && trick?.plays[0].seat === ME) table.hand.chosen = [];
    if (ending) fill(table.side, scoring(ending), sameCardsAgain(deal.id, ending, this.signal));
    else
      fill(
        table.side,
        !deal.trump && div("beside", help(say("web.how_to_play"), say("web.how_to_play_steps"))),
      );
    if (ending?.number) replaceAddress("play", { id: deal.id, ...ending.share });
    this.#teach();
    this.#hint.disabled = deal.turn !== ME;
    this.#undo.disabled = !deal.canUndo || Boolean(ending);
    this.#showControls();
    this.#scheduleNext();
  }

  #teach() {
    const hadLesson = this.#lesson;
    this.#lesson = lesson(this.deal, () => this.#teach());
    if (this.#lesson || hadLesson) this.table.tell(this.#lesson?.node);
  }

  /**
   * An aid takes a deal out of the comparison with the bot, so the first one asks.
   * @param {"hint" | "undo"} aid
   * @param {() => void} give
   */
  #warnFirst(aid, give) {
    if (!this.deal.counts) return give();
    const accept = () => {
      this.deal.counts = false;
      this.table.tell();
      give();
    };
    this.table.tell(
      paragraph("", say(`guide.${aid}_warning`)),
      button(say("guide.never_mind"), () => this.table.tell()),
      button(say(`guide.${aid}_anyway`), accept),
    );
  }

  #readFailure() {
    this.#failureRead = this.#unreadFailure;
    this.#showControls();
    this.#scheduleNext();
  }

  #showControls() {
    fill(this.table.turn, ...this.#controls());
  }

  /** @returns {Child[]} */
  #controls() {
    const { id, turn, stage, seats, auction, ending } = this.deal;
    const { table } = this;
    const move = (/** @type {string[]} */ ...parts) => this.#send("move", parts.join(" "));
    if (ending) {
      const next = this.deal.isReplay
        ? linkButton(say("web.to_real_game"), addressOf("play"), "primary")
        : button(say("web.next_deal"), beginDeal(`deals/${id}/next`, this.signal), { className: "primary" });
      const share = button(say("web.share_file"), () =>
        openShare(say("web.share_deal"), "play", ending.share),
      );
      return [
        result(
          ending,
          next,
          linkButton(say("web.review"), addressOf("review", { id })),
          ending.number && share,
        ),
      ];
    }
    if (this.#isMoving) return [];
    if (this.#unreadFailure) {
      const close = button(say("web.close"), () => this.#readFailure());
      return [withRole("alert", div("message", paragraph("", this.#unreadFailure), close))];
    }
    if (turn !== ME) return [paragraph("waiting", say("web.waiting_for", { seat: seats[turn ?? ME] }))];
    if (stage === "call") return [callButtons(auction.openBids, move, table.advice.answer?.call)];
    if (stage === "bury") return table.buryButtons({ label: say("answers.bury"), use: move });
    return [table.playButton(move)];
  }

  /** The move that the user need not make: a bot's, or the only play that is legal. */
  #scheduleNext() {
    clearTimeout(this.#timer);
    const { turn, forced, trick } = this.deal;
    if (turn === null || this.#unreadFailure) return;
    const pause = trick && trick.winner !== null ? pace().trick : pace().move;
    if (turn !== ME) this.#timer = setTimeout(() => this.#send("bot"), pause);
    else if (forced && playsForced()) this.#timer = setTimeout(() => this.#send("move", forced), pause);
  }

  /** @param {"move" | "bot" | "undo"} action */
  #send(action, move = "") {
    const madeFor = this.deal.revision;
    clearTimeout(this.#timer);
    if (action === "move") this.#isMoving = true;
    this.#showControls();
    this.#requests = this.#requests.then(async () => {
      clearTimeout(this.#timer);
      // An undo goes back to the user's last choice, however many bots have moved since the tap.
      const revision = action === "undo" ? this.deal.revision : madeFor;
      const answer = request(`${this.path}/${action}`, this.signal, { revision, move });
      await answer
        .finally(() => (this.#isMoving = false))
        .then(
          (deal) => this.#adopt(deal, action === "undo"),
          (error) => this.#recover(error, action),
        );
    });
  }

  /** @param {Played} deal */
  #adopt(deal, isUndone = false) {
    if (deal.revision <= this.deal.revision) return this.#scheduleNext();
    const { table } = this;
    if (isUndone || deal.trick?.number !== this.deal.trick?.number) this.#failureRead = "";
    if (isUndone || deal.stage !== this.deal.stage) table.take(null);
    if (this.deal.turn === ME) this.#lesson?.markRead();
    if (deal.ending?.account) sound(deal.ending.account > 0 ? "won" : "lost");
    this.deal = deal;
    table.advice.clear();
    table.tell();
    this.show();
  }

  /**
   * @param {unknown} error
   * @param {string} action
   */
  async #recover(error, action) {
    const hasMovedOn = error instanceof MovedOn;
    if (hasMovedOn) await this.#reload();
    this.#showControls();
    if (action === "undo") this.#scheduleNext();
    if (action !== "bot") return this.table.refuse(error);
    if (!hasMovedOn)
      this.table.refuse(
        error,
        button(say("web.retry"), () => this.#send("bot")),
      );
  }

  #reload() {
    return request(this.path, this.signal).then(
      (deal) => this.#adopt(deal),
      (error) => this.table.refuse(error),
    );
  }

  #askForHint() {
    this.table.tell();
    this.table.advice.ask(`${this.path}/hint`, { revision: this.deal.revision }).then(
      ({ choice }) => {
        this.table.take(choice);
        this.table.onChoice();
      },
      (error) => this.#recover(error, "hint"),
    );
  }
}
