/** What a first visit shows: what this is, and its ways in. */

import { addressOf } from "./address.js";
import { spreadCards } from "./cards.js";
import { button, div, element, fill, paragraph, tile } from "./dom.js";
import { changeLanguage } from "./preferences.js";
import { openRules } from "./rules.js";
import { say, setup } from "./setup.js";

/** @import {Part} from "./types.js" */

const WAYS_IN = {
  play: addressOf("play", { new: "game" }),
  ask: addressOf("ask"),
  practice: addressOf("practice", { topic: "ending" }),
};

export const title = () => [
  spreadCards({ groups: [setup.deck[0].map(({ card }) => card)], trumps: [] }),
  element("h2", {}, say("pages.game")),
];

/** @type {Part} */
export async function showWelcome(main) {
  const tiles = Object.entries(WAYS_IN).map(([way, address]) =>
    tile(address, say(`guide.${way}`), say(`guide.about_${way}`)),
  );
  const others = setup.languages.filter(({ value }) => value !== setup.lang);
  const languages = others.map(({ value, label }) => button(label, () => changeLanguage(value)));
  const page = div(
    "new-game welcome stack",
    ...title(),
    paragraph("note", say("guide.what")),
    ...tiles,
    div("controls", button(say("rulebook.title"), openRules), ...languages),
  );
  fill(main, div("lobby", div("page narrow", page)));
}
