/** The sheet behind Ask's last button: the levels, the house rules, and the link. */

import { openShare } from "../address.js";
import { button, div } from "../dom.js";
import { houseRules } from "../house_rules.js";
import { levelChoices } from "../levels.js";
import { say } from "../setup.js";
import { openSheet } from "../sheet.js";

/** @import {Followed} from "../types.js" */

/**
 * @param {() => Followed} current
 * @param {() => Record<string, string>} options Those of the question, for the link.
 * @param {{enter: (kind: string, text: string) => unknown, onLevels: () => unknown}} actions
 */
export function openSettings(current, options, { enter, onLevels }) {
  const share = () => openShare(say("web.share_question"), "ask", { ...current().link, ...options() });
  openSheet(
    say("web.settings"),
    div("controls", button(say("web.share_question"), share)),
    levelChoices(onLevels),
    houseRules(current().link.rules, (settings) => enter("rules", settings)),
  );
}
