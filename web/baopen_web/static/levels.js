/** How well the user and the user's table play, which Ask's advice allows for. */

import { div, labelled, paragraph, select } from "./dom.js";
import { recall, remember } from "./preferences.js";
import { say, setup } from "./setup.js";

/** @import {Level} from "./types.js" */

/** @param {"player" | "opponents"} whose */
const levelOf = (whose) => setup.levels.find(({ value }) => value === recall(whose))?.value ?? "varied";

export const levels = () => ({ player: levelOf("player"), opponents: levelOf("opponents") });

/**
 * A choice of players, and a note that describes the chosen one.
 * @param {Level[]} players
 * @param {string} chosen
 * @param {(value: string) => unknown} onChange
 */
export function explainedChoice(players, chosen, onChange) {
  const about = paragraph("note about");
  const explain = () =>
    (about.textContent = players.find(({ value }) => value === choice.value)?.about ?? "");
  const choice = select(players, chosen, (value) => {
    explain();
    onChange(value);
  });
  explain();
  return { choice, about };
}

/** @param {() => unknown} onChange */
export function levelChoices(onChange = () => {}) {
  /** @type {(whose: "player" | "opponents", label: string) => HTMLElement[]} */
  const field = (whose, label) => {
    const { choice, about } = explainedChoice(setup.levels, levelOf(whose), (level) => {
      remember(whose, level);
      onChange();
    });
    return [labelled(say(label), choice), about];
  };
  return div(
    "fields",
    paragraph("note", say("web.levels_note")),
    ...field("player", "web.your_level"),
    ...field("opponents", "web.tables_level"),
  );
}
