/** The screen that Ask and Play share: the scoreboard, the felt, the user's hand, and room for controls. */

import { shownTable } from "../answer.js";
import { shownPile, suitButtons, withPips } from "../cards.js";
import { button, div, element, fill, paragraph, withRole } from "../dom.js";
import { withTerms } from "../rules.js";
import { say, setup } from "../setup.js";
import { openSheet } from "../sheet.js";
import { isAbort, wordsOf } from "../work.js";
import { Advice } from "./advice.js";
import { Felt } from "./felt.js";
import { Hand } from "./hand.js";
import { scoreboard } from "./scoreboard.js";
import { tricksList } from "./tricks.js";

/** @import {Child} from "../dom.js" */
/** @import {Answer, Position} from "../types.js" */
/** @import {Scene} from "./felt.js" */

export class Table {
  /** The trump that the user is about to name. */
  trump = "";
  /** @type {Position | null} */
  position = null;
  turn = div("turn");
  tools = div("tools");
  side = div("stack");
  #scoreboard = div("scoreboard");
  #counterBeside = div("beside");
  #felt = new Felt();
  #message = withRole("alert", div(""));
  onTricks = () => this.#showTricks();
  #tricks = button(say("web.tricks"), () => this.onTricks());
  #counter = button(say("web.counter"), () => this.#showCounter());
  lookUps = [this.#tricks, this.#counter];

  /**
   * @param {AbortSignal} signal
   * @param {() => void} onChoice It is called when the user chooses cards or a trump.
   */
  constructor(signal, onChoice) {
    this.onChoice = () => {
      if (this.#message.querySelector(".problem")) this.tell();
      onChoice();
    };
    this.hand = new Hand(this.onChoice);
    this.advice = new Advice(signal);
    const overlay = div("overlay", this.#message, this.advice.brief);
    this.game = div(
      "game",
      this.#scoreboard,
      this.#felt.node,
      overlay,
      this.turn,
      this.hand.node,
      this.tools,
    );
    this.node = div(
      "table",
      this.game,
      element("aside", {}, this.side, this.advice.whole, this.#counterBeside),
    );
  }

  /**
   * @param {Position | null} position
   * @param {Scene} scene
   */
  show(position, scene) {
    this.position = position;
    this.#tricks.disabled = !position;
    this.#counter.disabled = !position?.counter;
    fill(this.#counterBeside, position?.turn !== null && position?.counter && shownTable(position.counter));
    this.game.classList.toggle("bare", !position);
    if (!position) return;
    fill(this.#scoreboard, ...scoreboard(position).map(withTerms));
    this.#felt.show(position, scene);
  }

  /** @param {((card: string) => unknown) | null} onRemove */
  showHand(onRemove = null) {
    if (!this.position) return;
    const { handByTrump, places, hand } = this.position;
    this.hand.show(handByTrump[this.trump] ?? places, hand, onRemove);
  }

  /**
   * Raises the advised cards, under the advised trump.
   * @param {Answer["choice"]} choice
   */
  take(choice) {
    this.trump = choice?.trump ?? "";
    this.showHand();
    this.hand.chosen = choice?.cards ?? [];
  }

  /** @param {(...cards: string[]) => unknown} play */
  playButton(play) {
    const { chosen } = this.hand;
    const label = chosen.length ? say("web.play_cards", { count: chosen.length }) : say("web.choose_cards");
    return button(label, () => play(...chosen), { className: "primary", disabled: !chosen.length });
  }

  /**
   * The trump's buttons, and one for each use of a whole bury.
   * @param {{label: string, use: (trump: string, cards: string) => unknown}[]} uses
   */
  buryButtons(...uses) {
    const { chosen } = this.hand;
    const counts = { count: chosen.length, size: setup.kittySize };
    const lacksTrump = !this.trump && counts.count === counts.size;
    const chooseTrump = (/** @type {string} */ suit) => {
      this.trump = suit;
      this.showHand();
      this.onChoice();
    };
    return [
      ...suitButtons(chooseTrump, this.trump),
      ...uses.map(({ label, use }, place) =>
        button(
          place ? label : lacksTrump ? say("web.choose_trump") : say("web.with_count", { label, ...counts }),
          () => use(this.trump, chosen.join(" ")),
          {
            className: place ? "" : "primary",
            disabled: !this.trump || counts.count !== counts.size,
          },
        ),
      ),
    ];
  }

  /**
   * Puts words on the felt, clear of the hand and the controls; or with none, takes them away.
   * @param {Child[]} children
   */
  tell(...children) {
    this.advice.brief.hidden = false;
    fill(this.#message, children.some(Boolean) && div("message", ...children));
  }

  /**
   * It takes the advice's place, until the user chooses otherwise.
   * @param {unknown} error
   * @param {Child[]} actions
   */
  refuse(error, ...actions) {
    if (isAbort(error)) return;
    this.advice.brief.hidden = true;
    fill(this.#message, div("message problem", paragraph("", withPips(wordsOf(error))), ...actions));
  }

  #showTricks() {
    if (!this.position) return;
    const list = tricksList(this.position);
    openSheet(say("web.tricks"), list);
    list.scrollIntoView({ block: "end" });
  }

  #showCounter() {
    const { counter, bury } = this.position ?? {};
    openSheet(say("web.counter"), counter && shownTable(counter), bury && shownPile(bury));
  }
}
