/** The line above the table: which deal, its bid and trump, and the points that each side has taken. */

import { asText } from "../cards.js";
import { div, element } from "../dom.js";
import { say, setup } from "../setup.js";

/** @import {Deal, Fact} from "../types.js" */

/** @param {Deal} deal */
export function scoreboard({ title, bid, trump, points }) {
  const suit = setup.suits.find(({ value }) => value === trump);
  return [
    element("span", { className: "title" }, title),
    bid !== null && shownFact({ label: say("answers.bid"), value: String(bid) }),
    suit && shownFact({ label: say("web.fact_trump"), value: asText(suit.pip) }, `suit-${suit.value}`),
    ...points.map((fact) => shownFact(fact)),
  ];
}

/** @param {Fact} fact */
function shownFact({ label, value, note }, className = "") {
  const figure = element("b", { className }, value);
  return div("fact", element("small", {}, label), figure, note && element("small", {}, note));
}
