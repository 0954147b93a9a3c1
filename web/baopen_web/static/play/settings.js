/** How a game runs in this browser. */

import { addressOf } from "../address.js";
import { checkbox, div, labelled, linkButton, paragraph, select } from "../dom.js";
import { recall, remember } from "../preferences.js";
import { say } from "../setup.js";
import { openSheet } from "../sheet.js";
import { hasSound } from "../table/sounds.js";
import { explainDeals, explainsDeals } from "./lessons.js";

/** Milliseconds before a bot's move, and for a look at a finished trick. */
const PACES = [
  { value: "slow", label: say("web.slow"), move: 1000, trick: 3000 },
  { value: "usual", label: say("web.usual_pace"), move: 500, trick: 1600 },
  { value: "fast", label: say("web.fast"), move: 30, trick: 400 },
];

export const pace = () => PACES.find(({ value }) => value === recall("pace")) ?? PACES[1];

export const playsForced = () => recall("forced") !== "false";

/**
 * @param {string} aboutTheGame
 * @param {() => void} onChange
 */
export function openSettings(aboutTheGame, onChange) {
  /** @param {string} name */
  const keep = (name) => (/** @type {string | boolean} */ value) => {
    remember(name, String(value));
    onChange();
  };
  openSheet(
    say("web.settings"),
    paragraph("note", aboutTheGame),
    checkbox(say("web.play_forced"), playsForced(), keep("forced")),
    checkbox(say("web.sound"), hasSound(), keep("sound")),
    checkbox(say("guide.explain"), explainsDeals(), (isWanted) => {
      explainDeals(isWanted);
      onChange();
    }),
    labelled(say("web.pace"), select(PACES, pace().value, keep("pace"))),
    div("controls", linkButton(say("web.new_game"), addressOf("play", { new: "game" }))),
  );
}
