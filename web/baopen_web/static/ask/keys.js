/** A key for each card. Those that cannot be in the pile that is being tapped in are blank. */

import { withArrowKeys } from "../arrow_keys.js";
import { cardElement, nameOf } from "../cards.js";
import { div } from "../dom.js";
import { setup } from "../setup.js";

/**
 * The jokers and 2s, and then each suit.
 * @param {boolean} withSmall
 */
export const keyRows = (withSmall) =>
  setup.deck.map((fan) => {
    const small = setup.smallCards.filter(({ pip }) => withSmall && pip === fan[0].pip);
    return [...fan, ...small].map(({ card }) => card);
  });

export class Keys {
  #rows = keyRows(true).map((cards) => {
    const keys = cards.map((card) => ({ card, key: cardElement("button", card) }));
    return { cards, keys, node: div("keys", ...keys.map(({ key }) => key)) };
  });
  node = withArrowKeys(div("picker", ...this.#rows.map(({ node }) => node)));

  /** @param {(card: string) => unknown} onTap */
  constructor(onTap) {
    for (const { card, key } of this.#rows.flatMap(({ keys }) => keys)) key.onclick = () => onTap(card);
  }

  /**
   * @param {Record<string, number>} offered The most copies of each card.
   * @param {string[]} picked
   * @param {boolean} withSmall Whether a card may be noted as only "a small one".
   */
  show(offered, picked, withSmall) {
    for (const { card, key } of this.#rows.flatMap(({ keys }) => keys)) {
      const copies = picked.filter((other) => other === card).length;
      key.dataset.copies = copies ? String(copies) : "";
      key.ariaLabel = nameOf(card) + (copies ? ` ×${copies}` : "");
      // It still takes a tap, so that the user can be told why it is not on offer.
      key.ariaDisabled = String(!offered[card]);
      key.hidden = isSmall(card) && !withSmall;
    }
  }

  /**
   * Marks the rows of the suit led, which a small screen shows alone. Says whether the seat can follow in it.
   * @param {string | undefined} led A card of the lead.
   * @param {string | null | undefined} trump
   * @param {Record<string, number>} offered
   * @param {number} due
   */
  markSuitLed(led, trump, offered, due) {
    const [always, ...suits] = this.#rows;
    const trumps = [always, ...suits.filter(({ cards }) => cards[0][0] === trump)];
    const own = this.#rows.filter(({ cards }) => cards.includes(led ?? ""));
    const rows = trumps.includes(own[0]) ? trumps : own;
    for (const row of this.#rows) row.node.classList.toggle("led", rows.includes(row));
    const copies = rows.flatMap(({ cards }) =>
      cards.map((card) => (isSmall(card) ? 0 : (offered[card] ?? 0))),
    );
    return due > 0 && copies.reduce((sum, count) => sum + count, 0) >= due;
  }
}

/** @param {string} card */
export const isSmall = (card) => setup.smallCards.some((small) => small.card === card);
