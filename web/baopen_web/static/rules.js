/** The rules with their cards drawn, and the game's words, each explained where it appears. */

import { shownTable } from "./answer.js";
import { shownCards } from "./cards.js";
import { button, div, element, paragraph, withRole } from "./dom.js";
import { say, setup } from "./setup.js";
import { openSheet } from "./sheet.js";

/** @import {Child} from "./dom.js" */

const TERMS = Object.keys(setup.texts)
  .flatMap((key) => key.match(/^rulebook\.term_(\w+)/)?.[1] ?? [])
  .map((name) => ({ word: say(`rulebook.term_${name}`), meaning: say(`rulebook.means_${name}`) }));
const EDGE = setup.lang === "en" ? "\\b" : "";
const ANY_TERM = new RegExp(`${EDGE}(${TERMS.map(({ word }) => word).join("|")})${EDGE}`, "i");

/**
 * @param {string} label
 * @param {string[]} groups Cards with spaces between them.
 */
function example(label, groups, areTrumps = false) {
  const cards = groups.map((group) => group.split(" "));
  return div(
    "",
    label && paragraph("eyebrow", label),
    shownCards({ groups: cards, trumps: areTrumps ? cards.flat() : [] }),
  );
}

function scoreTable() {
  const scores = say("rulebook.case_scores").split("\n");
  const cases = say("rulebook.cases").split("\n");
  const rows = cases.map((words, row) => ({ cells: [words, scores[row]], best: false, note: "" }));
  return shownTable({
    title: "",
    columns: [say("rulebook.case"), say("answers.score")],
    rows,
    allRows: [],
    note: "",
  });
}

export function openRules() {
  /** @type {Record<string, Child>} */
  const pictures = {
    cards: example(
      say("rulebook.trumps_in_order"),
      ["BJ LJ", "H2", "S2 C2 D2", "HA HK HQ HJ HT H9 H8 H7 H6 H5 H4 H3"],
      true,
    ),
    auction: null,
    kitty: null,
    leading: div(
      "hands",
      example(say("rulebook.pair"), ["DJ DJ"]),
      example(say("rulebook.term_tractor"), ["S8 S8 S7 S7"]),
      example(say("rulebook.term_throw"), ["CA CK CK"]),
    ),
    following: null,
    points: div("hands", example("5", ["S5"]), example("10", ["ST"]), example("10", ["SK"])),
    score: scoreTable(),
  };
  const topics = Object.entries(pictures).flatMap(([topic, picture]) => [
    element("h4", {}, say(`rulebook.${topic}_title`)),
    paragraph("", say(`rulebook.${topic}`)),
    picture,
  ]);
  const words = TERMS.flatMap(({ word, meaning }) => [element("dt", {}, word), element("dd", {}, meaning)]);
  openSheet(
    say("rulebook.title"),
    div("rules", ...topics, element("h4", {}, say("rulebook.words")), element("dl", {}, ...words)),
  );
}

/**
 * Lets a tap on any of the game's words in this element explain it.
 * @template {HTMLElement} Kind
 * @param {Kind} root
 */
export function withTerms(root) {
  const texts = [root, ...root.querySelectorAll("*")]
    .filter((node) => !node.closest("a, button, summary, dfn, style, [role=img]"))
    .flatMap((node) => [...node.childNodes].filter(({ nodeType }) => nodeType === Node.TEXT_NODE));
  for (const text of texts) {
    const pieces = (text.textContent ?? "").split(ANY_TERM);
    if (pieces.length > 1)
      text.replaceWith(...pieces.map((piece, place) => (place % 2 ? explained(piece) : piece)));
  }
  return root;
}

/** @param {string} written */
function explained(written) {
  const term = TERMS.find(({ word }) => word === written.toLowerCase());
  const onclick = () =>
    openSheet(written, paragraph("", term?.meaning), button(say("rulebook.title"), openRules));
  return withRole("term", element("dfn", { onclick }, written));
}
