/** The house rules, as boxes to tick. */

import { checkbox, folded } from "./dom.js";
import { say, setup } from "./setup.js";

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
