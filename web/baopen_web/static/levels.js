/** How well the user and the user's table play, which Ask's advice allows for. */

import { div, labelled, paragraph, select } from "./dom.js";
import { recall, remember } from "./preferences.js";
import { say, setup } from "./setup.js";

/** @param {"player" | "opponents"} whose */
const levelOf = (whose) => setup.levels.find(({ value }) => value === recall(whose))?.value ?? "varied";

export const levels = () => ({ player: levelOf("player"), opponents: levelOf("opponents") });

/** @param {() => unknown} onChange */
export function levelChoices(onChange = () => {}) {
  /** @param {"player" | "opponents"} whose */
  const choice = (whose) =>
    select(setup.levels, levelOf(whose), (level) => {
      remember(whose, level);
      onChange();
    });
  return div(
    "fields",
    labelled(say("web.your_level"), choice("player")),
    labelled(say("web.tables_level"), choice("opponents")),
    paragraph("note", say("web.levels_note")),
  );
}
