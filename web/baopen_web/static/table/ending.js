/** The end of a deal: the result and its arithmetic where the hand was, and the cards beside the table. */

import { shownPile } from "../cards.js";
import { box, div, element, folded, paragraph } from "../dom.js";
import { withTerms } from "../rules.js";
import { say } from "../setup.js";

/** @import {Child} from "../dom.js" */
/** @import {Ending} from "../types.js" */

/**
 * @param {Ending} ending
 * @param {Child[]} waysOn
 */
export function result({ headline, account, remarks, scoring }, ...waysOn) {
  const sums = scoring
    .slice(0, -1)
    .flatMap(([label, words]) => [element("dt", {}, label), element("dd", {}, words)]);
  const words = div(
    "",
    element("h2", {}, headline),
    paragraph("", remarks.join(" · ")),
    sums.length > 0 && element("dl", {}, ...sums),
  );
  const outcome = account > 0 ? "won" : account < 0 ? "lost" : "";
  return div(`ending ${outcome}`, withTerms(words), div("controls", ...waysOn));
}

/** @param {Ending} ending */
export function scoring({ scoring, piles, hands }) {
  if (!scoring.length && !hands.length) return null;
  return box(
    say("replay.scoring"),
    scoring.length > 0 && paragraph("", scoring[scoring.length - 1].join(": ")),
    ...piles.map(shownPile),
    piles.some(({ cards }) => cards.guessed?.length) && paragraph("note", say("web.guessed")),
    folded(say("web.hands_as_dealt"), ...hands.map(shownPile)),
  );
}
