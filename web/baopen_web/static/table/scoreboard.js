/** The line above the felt: the trump, the bid, and the points that each side has taken. */

import { asText } from "../cards.js";
import { div, element } from "../dom.js";
import { say, setup } from "../setup.js";

/** @import {Fact, Position} from "../types.js" */

const NOT_YET = "–";

/** @param {Position} position */
export function scoreboard({ bid, trump, points }) {
  const suit = setup.suits.find(({ value }) => value === trump);
  const noPoints = [say("web.fact_declarer"), say("web.fact_defenders")].map((label) => ({
    label,
    value: NOT_YET,
  }));
  return [
    shownFact(
      { label: say("web.fact_trump"), value: suit ? asText(suit.pip) : NOT_YET },
      suit && `trump suit-${trump}`,
    ),
    shownFact({ label: say("answers.bid"), value: String(bid ?? NOT_YET) }),
    ...(points.length ? points : noPoints).map((fact) => shownFact(fact)),
  ];
}

/** @param {Fact} fact */
function shownFact({ label, value, note }, className = "") {
  const figure = element("b", { className }, value);
  return div("fact", element("small", {}, label), div("", figure, note && element("small", {}, note)));
}
