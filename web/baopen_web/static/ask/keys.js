/** A key for each card. Those that cannot be in the pile that is being tapped in are blank. */

import { withArrowKeys } from "../arrow_keys.js";
import { cardElement, nameOf } from "../cards.js";
import { div } from "../dom.js";
import { setup } from "../setup.js";

export class Keys {
  #rows = setup.deck.map((fan) => {
    const small = setup.smallCards.filter(({ pip }) => pip === fan[0].pip);
    return [...fan, ...small].map(({ card }) => ({ card, key: cardElement("button", card) }));
  });
  node = withArrowKeys(div("picker", ...this.#rows.map((row) => div("keys", ...row.map(({ key }) => key)))));

  /** @param {(card: string) => unknown} onTap */
  constructor(onTap) {
    for (const { card, key } of this.#rows.flat()) key.onclick = () => onTap(card);
  }

  /**
   * @param {Record<string, number>} offered The most copies of each card.
   * @param {string[]} picked
   * @param {boolean} withSmall Whether a card may be noted as only "a small one".
   */
  show(offered, picked, withSmall) {
    for (const { card, key } of this.#rows.flat()) {
      const copies = picked.filter((other) => other === card).length;
      key.dataset.copies = copies ? String(copies) : "";
      key.ariaLabel = nameOf(card) + (copies ? ` ×${copies}` : "");
      // It still takes a tap, so that the user can be told why it is not on offer.
      key.ariaDisabled = String(!offered[card]);
      key.hidden = isSmall(card) && !withSmall;
    }
  }
}

/** @param {string} card */
export const isSmall = (card) => setup.smallCards.some((small) => small.card === card);
