/** The end of a deal: the result where the hand was, and its arithmetic beside the table. */

import { shownPile } from "../cards.js";
import { box, div, element, folded, paragraph } from "../dom.js";
import { say } from "../setup.js";

/** @import {Child} from "../dom.js" */
/** @import {Ending} from "../types.js" */

/**
 * @param {Ending} ending
 * @param {Child[]} waysOn
 */
export function result({ headline, remarks }, ...waysOn) {
  const words = div("", element("h2", {}, headline), ...remarks.map((remark) => paragraph("", remark)));
  return div("ending", words, div("controls", ...waysOn));
}

/** @param {Ending} ending */
export function scoring({ scoring, piles, hands }) {
  const sums = scoring.flatMap(([label, words]) => [element("dt", {}, label), element("dd", {}, words)]);
  return box(
    say("replay.scoring"),
    element("dl", {}, ...sums),
    ...piles.map(shownPile),
    folded(say("web.hands_as_dealt"), ...hands.map(shownPile)),
  );
}
