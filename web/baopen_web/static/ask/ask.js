/** Ask: a deal at a real table, entered as it goes, with advice at each of the user's turns. */

import { replaceAddress, sharedBy } from "../address.js";
import { NotHere, request } from "../api.js";
import { inGroups } from "../cards.js";
import { button, div, element, fill, help, paragraph } from "../dom.js";
import { ignoreSecondTap } from "../double_taps.js";
import { levels } from "../levels.js";
import { complain, oneAtATime } from "../notices.js";
import { ME, say, setup } from "../setup.js";
import { scoring } from "../table/ending.js";
import { Table } from "../table/table.js";
import { TextField } from "../text_field.js";
import { entryControls } from "./controls.js";
import { allEntriesSent, Entries } from "./entries.js";
import { eveningOf, openEvening } from "./evening.js";
import { isSmall, Keys } from "./keys.js";
import { mendCard, openTricks } from "./mending.js";
import { openSettings } from "./settings.js";

/** @import {Followed, Part} from "../types.js" */
/** @import {Enter} from "./controls.js" */
/** @import {Entry} from "./entries.js" */

const PARTS_OF_A_DEAL = ["hand", "kitty", "first", "calls", "moves", "rules"];

/**
 * The address names a stored deal and spells it out, so that it works on any device. With neither, the latest
 * deal goes on.
 * @type {Part}
 */
export async function showAsk(main, { id, bury, trump, by, ...values }, signal) {
  await allEntriesSent();
  const isSpelledOut = PARTS_OF_A_DEAL.some((name) => name in values);
  const spelledOut = () => request("followed", signal, isSpelledOut ? values : undefined);
  /** @type {Followed} */
  const deal = await (id ? request(`followed/${encodeURIComponent(id)}`, signal) : spelledOut()).catch(
    (error) => (id && isSpelledOut && error instanceof NotHere ? spelledOut() : Promise.reject(error)),
  );
  if (deal.isGuest && (by !== undefined || (id && id !== deal.id)))
    deal.remarks.unshift(sharedBy("guide.shared_question", by));
  const options = Object.fromEntries(
    Object.entries(values).filter(([name]) => !PARTS_OF_A_DEAL.includes(name)),
  );
  const screen = new AskScreen(deal, options, bury ? { bury, trump: trump ?? "" } : {}, signal);
  fill(main, screen.table.node);
  screen.showAnswer([]);
}

const howItWorks = () => help(say("web.how_to_ask"), say("web.how_to_ask_steps"));

class AskScreen {
  #keys = new Keys((card) => this.#tapKey(card));
  #typed = new TextField(
    element("input", { placeholder: say("web.paste_cards"), ariaLabel: say("web.paste_cards") }),
    "typed cards",
  );
  #undo = button(say("web.take_back"), () => this.#enter("undo"));
  #redo = button(say("web.redo"), () => this.#enter("redo"));
  /** @type {string[]} The four accounts of the evening so far. */
  #accounts = [];
  #accountsFor = "";
  #wantsOtherSuits = false;
  #extra = div("");
  #asked = "";

  /**
   * @param {Followed} deal
   * @param {Record<string, string>} options The budget, seed and levels of a link.
   * @param {Record<string, string>} trial A bury of the user's own, to be scored beside the advice.
   * @param {AbortSignal} signal
   */
  constructor(deal, options, trial, signal) {
    this.options = options;
    this.trial = trial;
    this.signal = signal;
    this.entries = new Entries(deal, {
      onAnswer: (taken) => this.showAnswer(taken),
      onRefusal: (error, entry) => this.#refuse(error, entry),
    });
    this.table = new Table(signal, () => this.#showControls());
    const { game, tools, side, lookUps, hand } = this.table;
    game.classList.add("following");
    game.insertBefore(this.#keys.node, hand.node);
    this.table.onTricks = () => openTricks(this.#deal, this.#enter);
    fill(
      tools,
      this.#undo,
      this.#redo,
      ...lookUps,
      button(
        say("web.evening"),
        oneAtATime(() => openEvening(() => this.#deal, this.#enter, signal)),
      ),
      button(say("web.new_deal"), () => this.#enter("new")),
      button(say("web.settings"), () => this.#openSettings()),
    );
    fill(side, this.#typingForm(), this.#extra);
    document.addEventListener(
      "visibilitychange",
      () => document.hidden || this.entries.refresh().catch(complain),
      { signal },
    );
  }

  get #deal() {
    return this.entries.shown;
  }

  /**
   * Shows the deal as the server has it.
   * @param {Entry[]} taken
   */
  showAnswer(taken) {
    const isTextTaken = taken.some(({ kind, text }) => kind === "text" && text === this.#typed.text);
    if (isTextTaken) this.#typed.text = "";
    if (this.signal.aborted) return;
    if (isTextTaken) scrollTo(0, 0);
    const { asks, remarks, ending, position } = this.#deal;
    if (taken.length) this.trial = {};
    if (asks !== "bury" && this.table.trump) this.table.take(null);
    this.table.tell(...remarks.map((remark) => paragraph("", remark)));
    fill(this.#extra, ending ? scoring(ending) : !position?.trump && !asks && howItWorks());
    if (!this.#deal.picked.length) this.#wantsOtherSuits = false;
    this.#show();
    this.#advise();
    this.#updateAccounts();
  }

  /** They change only with the deal or its result. */
  async #updateAccounts() {
    const shownFor = JSON.stringify([this.#deal.id, this.#deal.ending]);
    if (shownFor === this.#accountsFor) return;
    this.#accountsFor = shownFor;
    const evening = await eveningOf(this.#deal, this.signal).catch(() => null);
    if (shownFor !== this.#accountsFor) return;
    const accounts = evening?.rows.length ? evening.totals : [];
    if (String(accounts) === String(this.#accounts)) return;
    this.#accounts = accounts;
    this.#show();
  }

  /** @type {Enter} */
  #enter = (kind, text = "") => {
    this.entries.add(kind, text);
    this.table.tell();
    this.#show();
    if (kind === "new") this.#advise();
  };

  /**
   * One copy, two copies, and none again. Small ones only add up.
   * @param {string} card
   */
  #tapKey(card) {
    const { picked } = this.entries;
    const copies = picked.filter((other) => other === card);
    if (copies.length === setup.copies && !isSmall(card))
      return copies.forEach(() => this.#enter("remove", card));
    if (picked.length + 1 === this.#deal.due) ignoreSecondTap();
    this.#enter("add", card);
  }

  /**
   * @param {unknown} error
   * @param {Entry | undefined} entry
   */
  #refuse(error, entry) {
    if (this.signal.aborted) complain(error);
    else if (entry?.kind === "text") this.#typed.refuse(error);
    else {
      const suspects = this.#deal.refused?.suspects ?? [];
      const mends = suspects.map((suspect) => button(suspect.label, () => mendCard(suspect, this.#enter)));
      this.table.refuse(error, ...mends);
    }
  }

  /** Shows the deal with the taps that are still on their way. */
  #show() {
    const { table, entries } = this;
    const { wanted, position, offered, asks, ending, due, winners } = this.#deal;
    const { picked } = entries;
    const isOthersPlay = wanted === "play" && position?.turn !== ME && !winners.length;
    const isMendable = !position?.trump && asks !== "bury" && !ending;
    const remove = (/** @type {string} */ card) => this.#enter("remove", card);
    table.game.dataset.layout = ending ? "ending" : !position ? "dealing" : isOthersPlay ? "keys" : "hand";
    const led = position?.trick?.plays[0].cards.groups.flat()[0];
    const canFollow = this.#keys.markSuitLed(led, position?.trump, offered, isOthersPlay ? (due ?? 0) : 0);
    table.game.dataset.keys = canFollow && !this.#wantsOtherSuits ? "led" : "all";
    table.game.ariaBusy = String(entries.isWaiting);
    // The first card of a lead clears the last trick away.
    const trick = picked.length && !this.#deal.due ? null : (position?.trick ?? null);
    table.show(position, {
      trick,
      picked: picked.length ? inGroups(picked) : null,
      note: isMendable ? say("web.tap_to_remove") : asks === "bury" ? say("web.choose_bury") : undefined,
      caption: position?.rules,
      accounts: this.#accounts,
      stamp: ending?.lastTrick,
    });
    if (position) table.showHand(isMendable ? remove : null);
    else table.hand.show(inGroups(picked), undefined, remove);
    if (isOthersPlay) table.hand.chosen = [];
    this.#keys.show(offered, picked, isOthersPlay);
    this.#undo.disabled = !this.#deal.canUndo && !entries.isWaiting;
    this.#redo.disabled = !this.#deal.canRedo && !entries.isWaiting;
    this.#showControls();
  }

  #showControls() {
    const { prompt, due, position } = this.#deal;
    const { picked, waitingCalls } = this.entries;
    const count =
      !position && due !== null && element("b", { className: "count" }, `${picked.length}/${due}`);
    const onTheirWay = waitingCalls.map((call) => element("i", {}, call === "pass" ? say("web.pass") : call));
    const controls = entryControls(this.#deal, this.table, picked, {
      enter: this.#enter,
      tryBury: (trump, bury) => {
        this.trial = { trump, bury };
        this.#advise();
      },
    });
    const showAllKeys = () => {
      this.#wantsOtherSuits = true;
      this.#show();
    };
    const others =
      this.table.game.dataset.keys === "led" &&
      button(say("web.other_suits"), showAllKeys, { className: "others" });
    fill(this.table.turn, prompt && paragraph("prompt", prompt, count, ...onTheirWay), others, ...controls);
  }

  /** Asks again only if the question has changed. */
  #advise() {
    const { table, trial } = this;
    const { id, revision, asks, link } = this.#deal;
    if (revision) replaceAddress("ask", { id, ...link, ...this.options, ...trial });
    const question = { ...levels(), ...this.options, ...trial };
    const asked = asks && !this.entries.isWaiting ? JSON.stringify([id, link, question]) : "";
    if (asked === this.#asked) return;
    this.#asked = asked;
    table.advice.clear();
    table.hand.advised = [];
    this.#showControls();
    if (!asked) return;
    table.advice.ask(`followed/${id}/advice`, question).then(
      ({ choice }) => {
        if (choice && asks === "bury" && !table.hand.chosen.length && !table.trump) {
          const own = trial.bury && {
            ...choice,
            trump: trial.trump || choice.trump,
            cards: trial.bury.split(" "),
          };
          table.take(own || choice);
        }
        table.hand.advised = choice?.cards ?? [];
        this.#showControls();
      },
      (error) => table.refuse(error),
    );
  }

  #typingForm() {
    const { input, problem } = this.#typed;
    const send = () => {
      if (!this.#typed.text.trim()) return input.focus();
      // A phone's keyboard would hide the answer.
      if (matchMedia("(pointer: coarse)").matches) input.blur();
      this.#enter("text", this.#typed.text);
    };
    input.onkeydown = ({ key, isComposing }) => {
      if (key === "Enter" && !isComposing) send();
    };
    return div("typing", div("controls", input, button(say("web.add"), send)), problem);
  }

  #openSettings() {
    openSettings(
      () => this.#deal,
      () => ({ ...levels(), ...this.options, ...this.trial }),
      {
        enter: this.#enter,
        onLevels: () => {
          delete this.options.player;
          delete this.options.opponents;
          this.#advise();
        },
      },
    );
  }
}
