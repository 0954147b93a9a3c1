/** Entering cards: the hand first, and then the kitty. */

import { withArrowKeys } from "../arrow_keys.js";
import { cardElement, nameOf } from "../cards.js";
import { div, element, fill, paragraph } from "../dom.js";
import { say, setup } from "../setup.js";

/** @typedef {{hand: string[], kitty: string[]}} Piles */

const HELD_ORDER = setup.deck.flat().map((face) => face.card);

export class Picker {
  /** @type {Piles} */
  #piles = { hand: [], kitty: [] };
  #count = element("p", { className: "count", role: "status" });
  #keys = HELD_ORDER.map((card) =>
    Object.assign(cardElement("button", card), { onclick: () => this.#tap(card) }),
  );
  #hand = withArrowKeys(div("held entered"));
  #kitty = withArrowKeys(div("held entered"));
  #kittyTitle = paragraph("note", say("answers.kitty"));

  /** @param {(piles: Piles) => unknown} onChange */
  constructor(onChange) {
    this.onChange = onChange;
    const rows = setup.deck.map((fan) =>
      div("keys", ...fan.map(({ card }) => this.#keys[HELD_ORDER.indexOf(card)])),
    );
    // The keys come first, so that they stay under the finger as the hand grows.
    const keys = withArrowKeys(div("picker", ...rows));
    this.node = div("", this.#count, keys, this.#hand, this.#kittyTitle, this.#kitty);
  }

  /** @param {Piles} piles */
  show({ hand, kitty }) {
    this.#piles = { hand: inHeldOrder(hand), kitty: inHeldOrder(kitty) };
    const all = [...hand, ...kitty];
    const { handSize, kittySize } = setup;
    const inHand = Math.min(hand.length, handSize);
    this.#count.textContent = say("web.counts", {
      hand: inHand,
      handSize,
      kitty: all.length - inHand,
      kittySize,
    });
    this.#keys.forEach((key, place) => {
      const copies = all.filter((card) => card === HELD_ORDER[place]).length;
      key.dataset.copies = String(copies);
      key.ariaLabel = nameOf(HELD_ORDER[place]) + (copies ? ` ×${copies}` : "");
    });
    fill(this.#hand, ...this.#removable("hand"));
    fill(this.#kitty, ...this.#removable("kitty"));
    this.#kittyTitle.hidden = !kitty.length;
  }

  /**
   * More cards than a kitty are a new hand; fewer are added.
   * @param {string[]} cards
   * @returns {Piles}
   */
  withPasted(cards) {
    return cards.length > setup.kittySize ? { hand: cards, kitty: [] } : this.#with(cards);
  }

  /** @param {string[]} cards */
  #with(cards) {
    const { hand, kitty } = this.#piles;
    const room = Math.max(0, setup.handSize - hand.length);
    return { hand: [...hand, ...cards.slice(0, room)], kitty: [...kitty, ...cards.slice(room)] };
  }

  /**
   * One copy, two copies, and none again. Once the hand is whole, taps leave it alone.
   * @param {string} card
   */
  #tap(card) {
    const { hand, kitty } = this.#piles;
    const all = [...hand, ...kitty];
    const fits = all.length < setup.handSize + setup.kittySize;
    const open = hand.length < setup.handSize ? "hand" : "kitty";
    if (fits && all.filter((held) => held === card).length < setup.copies) this.#change(this.#with([card]));
    else this.#change({ ...this.#piles, [open]: this.#piles[open].filter((held) => held !== card) });
  }

  /** @param {keyof Piles} pile */
  #removable(pile) {
    const cards = this.#piles[pile];
    return cards.map((card, place) =>
      Object.assign(cardElement("button", card), {
        ariaLabel: say("web.remove", { name: nameOf(card) }),
        onclick: () => this.#change({ ...this.#piles, [pile]: cards.filter((_, other) => other !== place) }),
      }),
    );
  }

  /** @param {Piles} piles */
  #change(piles) {
    this.show(piles);
    this.onChange(this.#piles);
  }
}

/** @param {string[]} cards */
function inHeldOrder(cards) {
  return [...cards].sort((one, other) => HELD_ORDER.indexOf(one) - HELD_ORDER.indexOf(other));
}
