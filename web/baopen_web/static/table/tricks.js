/** All that has happened in a deal: the auction, the trump, and the tricks as a numbered list. */

import { asText, cardElement } from "../cards.js";
import { button, div, element } from "../dom.js";
import { say, setup } from "../setup.js";

/** @import {Child} from "../dom.js" */
/** @import {Position} from "../types.js" */
/** @typedef {(kind: "call" | "trump" | "card", move: number, entry: string) => void} OnTap */

/**
 * With `onTap`, each entry is a button.
 * @param {Position} position
 * @param {OnTap} [onTap]
 */
export function tricksList({ auction, trump, log, names, declarer, turn }, onTap) {
  const seats = setup.seats.length;
  /** @type {(label: string, ...tapped: Parameters<OnTap>) => HTMLElement} */
  const entry = (label, ...tapped) =>
    onTap ? button(label, () => onTap(...tapped)) : element("b", {}, label);
  /** @type {(seat: number | null, className: string, ...children: Child[]) => HTMLElement} */
  const made = (seat, className, ...children) =>
    div(`made ${className}`, element("small", {}, seat === null ? "" : names[seat]), div("fan", ...children));

  const calls = auction.calls.map(({ seat, words, call }, move) =>
    made(seat, "", entry(words, "call", move, call)),
  );
  const pip = asText(setup.suits.find(({ value }) => value === trump)?.pip ?? "");
  const named =
    trump && made(declarer, "", entry(say("web.trump_is", { suit: pip }), "trump", calls.length, trump));
  const plays = log.map(({ seat, cards }, at) => {
    const end = at - (at % seats) + seats;
    const winner = log[end]?.seat ?? (end === log.length ? turn : null);
    return made(
      seat,
      seat === winner ? "winner" : "",
      ...cards.map((card) => tappable(card, calls.length + 1 + at, onTap)),
    );
  });
  const tricks = plays.flatMap((_, at) =>
    at % seats
      ? []
      : element(
          "li",
          { className: log[at].cards.length > 1 ? "wide" : "" },
          div("row", ...plays.slice(at, at + seats)),
        ),
  );
  return div("tricks", div("row", ...calls, named), element("ol", {}, ...tricks));
}

/**
 * @param {string} card
 * @param {number} move
 * @param {OnTap} [onTap]
 */
export function tappable(card, move, onTap) {
  if (!onTap) return cardElement("span", card);
  return Object.assign(cardElement("button", card), { onclick: () => onTap("card", move, card) });
}
