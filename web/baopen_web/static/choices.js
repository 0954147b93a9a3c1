/** The controls that Ask and Play share: a call, and the house rules. */

import { button, checkbox, div, folded, select } from "./dom.js";
import { say, setup } from "./setup.js";

const BIDS_AS_BUTTONS = 3;

/**
 * @param {number[]} openBids
 * @param {(call: string) => unknown} onCall
 */
export function callButtons(openBids, onCall) {
  const bids = openBids.map(String);
  const jumps = bids.slice(BIDS_AS_BUTTONS).map((bid) => ({ value: bid, label: bid }));
  const higher = select([{ value: "", label: say("web.higher") }, ...jumps], "");
  higher.ariaLabel = say("web.higher");
  // A list fires `change` at each arrow key, so choosing from it is not yet the call.
  const jump = button(say("answers.bid"), () => onCall(higher.value), { className: "primary", hidden: true });
  higher.onchange = () => (jump.hidden = !higher.value);
  return div(
    "controls calls",
    button(say("web.pass"), () => onCall("pass")),
    ...bids.slice(0, BIDS_AS_BUTTONS).map((bid) => button(bid, () => onCall(bid))),
    jumps.length > 0 && higher,
    jump,
  );
}

/**
 * @param {string} rules The settings that differ from the standard ones, with spaces between.
 * @param {(rules: string) => unknown} onChange
 */
export function houseRules(rules, onChange) {
  const chosen = new Set(rules.split(" ").filter(Boolean));
  const boxes = setup.houseRules.map(({ value, label }) =>
    checkbox(label, chosen.has(value), (checked) => {
      chosen[checked ? "add" : "delete"](value);
      onChange([...chosen].join(" "));
    }),
  );
  return Object.assign(folded(say("web.house_rules"), ...boxes), { open: chosen.size > 0 });
}
