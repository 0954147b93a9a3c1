/** What the user can do on turn: call, name the trump and bury, or play. */

import { asText, shownCards } from "../cards.js";
import { callButtons } from "../choices.js";
import { button, div, paragraph } from "../dom.js";
import { ME, say, setup } from "../setup.js";

/** @import {Deal} from "../types.js" */

/**
 * @param {Deal} deal
 * @param {{cards: string[], trump: string}} chosen
 * @param {{move: (move: string) => unknown, chooseTrump: (suit: string) => unknown}} actions
 */
export function turnControls(deal, { cards, trump }, { move, chooseTrump }) {
  if (deal.turn === null) return [];
  if (deal.turn !== ME) return [paragraph("note", say("web.waiting_for", { seat: deal.seats[deal.turn] }))];
  if (deal.stage === "call") return [callButtons(deal.auction.openBids, move)];
  if (deal.stage === "play") {
    const label = cards.length ? say("web.play_cards", { count: cards.length }) : say("web.choose_cards");
    const play = button(label, () => move(cards.join(" ")), {
      className: "primary",
      disabled: !cards.length,
    });
    return [div("controls", play)];
  }
  const suits = setup.suits.map(({ value, label, pip }) =>
    button(asText(pip), () => chooseTrump(value), {
      className: `suit suit-${value}`,
      ariaLabel: label,
      ariaPressed: String(value === trump),
    }),
  );
  const bury = button(
    say("web.bury_cards", { count: cards.length, size: setup.kittySize }),
    () => move([trump, ...cards].join(" ")),
    { className: "primary", disabled: !trump || cards.length !== setup.kittySize },
  );
  return [div("controls", ...suits, bury)];
}

/**
 * In place of the table, while the user buries.
 * @param {NonNullable<Deal["kitty"]>} kitty
 */
export function kittyTaken(kitty) {
  return div("felt kitty", paragraph("", say("web.kitty_taken")), shownCards(kitty));
}
