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
  /** @param {string} setting */
  const optionOf = (setting) => setting.split("=")[0];
  const settings = rules.split(" ").filter(Boolean);
  const chosen = new Map(settings.map((setting) => [optionOf(setting), setting]));
  /** @type {HTMLElement[]} */
  const boxes = setup.houseRules.map(({ value, label }) =>
    checkbox(label, settings.includes(value), (checked) => {
      if (checked) chosen.set(optionOf(value), value);
      else chosen.delete(optionOf(value));
      // An option has one value at a time, so choosing one clears the others.
      for (const [place, rule] of setup.houseRules.entries()) {
        const input = boxes[place]?.querySelector("input");
        if (input) input.checked = chosen.get(optionOf(rule.value)) === rule.value;
      }
      onChange([...chosen.values()].join(" "));
    }),
  );
  return Object.assign(folded(say("web.house_rules"), ...boxes), { open: chosen.size > 0 });
}
