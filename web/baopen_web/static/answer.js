/** Any answer of the library, laid out as the reports lay it out. */

import { shownCards } from "./cards.js";
import { box, div, element, folded, paragraph } from "./dom.js";
import { say } from "./setup.js";

/** @import {Answer, Cards, Row, TextTable} from "./types.js" */

const MOST_CARDS_IN_A_ROW = 4;

/**
 * Sets the intervals of the figures smaller: `±0.5`, or `(99.5–100)`.
 * @param {string} words
 */
export function withMargins(words) {
  const pieces = words.split(/ (±\d+(?:\.\d+)?|\([\d.]+–[\d.]+\))/);
  return pieces.map((piece, place) => (place % 2 ? element("small", {}, `\u00A0${piece}`) : piece));
}

/** @param {Answer} answer */
export function shownAnswer(answer) {
  const header = element(
    "header",
    {},
    element("h2", {}, ...withMargins(answer.headline)),
    answer.pick && shownCards(answer.pick, "large"),
    ...answer.remarks.map((remark) => paragraph("", ...withMargins(remark))),
  );
  const details = [
    ...answer.details.map((detail) => paragraph("", ...withMargins(detail))),
    ...answer.tables.slice(1).map(shownTable),
  ];
  return div(
    "stack answer",
    header,
    ...answer.warnings.map((warning) => paragraph("warning", warning)),
    ...answer.tables.slice(0, 1).map(shownTable),
    details.length > 0 && folded(say("answers.details"), div("stack", ...details)),
    div("note", ...answer.footer.map((line) => paragraph("", line))),
  );
}

/** @param {TextTable} table */
export function shownTable({ title, columns, rows, allRows, note }) {
  return box(
    title,
    grid(columns, rows),
    allRows.length > rows.length && folded(say("pages.all_rows"), grid(columns, allRows)),
    note && paragraph("note", note),
  );
}

/**
 * A cell of many cards goes on a line of its own beneath its row, so that the figures still fit a phone.
 * @param {string[]} columns
 * @param {Row[]} rows
 */
function grid(columns, rows) {
  const piles = rows.flatMap(({ cells }) => cells.filter((cell) => typeof cell === "object"));
  const isWide = piles.some(({ groups }) => groups.flat().length > MOST_CARDS_IN_A_ROW);
  const isCards = columns.map((_, place) => typeof rows[0]?.cells[place] === "object");
  const inRow = [...columns.keys()].filter((place) => !(isWide && isCards[place]));
  /** @param {"th" | "td"} tag @param {Row["cells"]} cells */
  const line = (tag, cells) =>
    element(
      "tr",
      {},
      ...inRow.map((place) =>
        element(tag, { className: isCards[place] ? "play" : "" }, ...contentOf(cells[place])),
      ),
    );
  const bodies = rows.map(({ cells, best, note }) => {
    const cards = cells.filter((_, place) => !inRow.includes(place)).flatMap(contentOf);
    const beneath = element("td", { colSpan: inRow.length }, ...cards, note);
    return element(
      "tbody",
      { className: best ? "best" : "" },
      line("td", cells),
      beneath.hasChildNodes() && element("tr", { className: "beneath" }, beneath),
    );
  });
  return div("scroll", element("table", {}, element("thead", {}, line("th", columns)), ...bodies));
}

/** @param {string | Cards} cell */
function contentOf(cell) {
  return typeof cell === "string" ? withMargins(cell) : [shownCards(cell, "small")];
}
