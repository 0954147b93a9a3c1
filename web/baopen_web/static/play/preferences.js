/** How a game runs in this browser. */

import { checkbox, labelled, select } from "../dom.js";
import { say } from "../setup.js";

/** Milliseconds before a bot's move, and for a look at a finished trick. */
const PACES = [
  { value: "slow", label: say("web.slow"), move: 1000, trick: 3000 },
  { value: "usual", label: say("web.usual_pace"), move: 500, trick: 1600 },
  { value: "fast", label: say("web.fast"), move: 30, trick: 400 },
];

export const pace = () => PACES.find(({ value }) => value === localStorage.getItem("pace")) ?? PACES[1];

export const playsForced = () => localStorage.getItem("forced") !== "false";

/** @param {() => void} onChange */
export function preferences(onChange) {
  /** @param {string} name */
  const keep = (name) => (/** @type {string | boolean} */ value) => {
    localStorage.setItem(name, String(value));
    onChange();
  };
  return [
    checkbox(say("web.play_forced"), playsForced(), keep("forced")),
    labelled(say("web.pace"), select(PACES, pace().value, keep("pace"))),
  ];
}
