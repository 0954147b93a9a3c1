/** History: the user against the bot, where the user loses most, the user's level, and every deal. */

import { shownTable, withMargins } from "./answer.js";
import { job, request } from "./api.js";
import { allRows, dealList } from "./deal_list.js";
import { box, button, div, element, fill, paragraph, withRole } from "./dom.js";
import { levelChoices } from "./levels.js";
import { oneAtATime } from "./notices.js";
import { remember } from "./preferences.js";
import { say } from "./setup.js";
import { saveButton, transferBox } from "./transfer.js";
import { trendBox } from "./trend.js";
import { progress } from "./work.js";

/** @import {Row} from "./deal_list.js" */
/** @import {Part, Past, Reviewed} from "./types.js" */

/** @type {Part} */
export const showHistory = (main, _values, signal) => {
  isDeleting = false;
  return show(main, signal);
};

/**
 * @param {HTMLElement} main
 * @param {AbortSignal} signal
 * @param {HTMLElement[]} news What came of an import.
 */
async function show(main, signal, ...news) {
  /** @type {Past} */
  const past = await request("history", signal);
  const unreviewed = [
    ...[...past.unreviewed, ...past.lackingGap].map((id) => `deals/${id}`),
    ...past.unreviewedFollowed.map((id) => `followed/${id}`),
  ];
  const working = div("");

  const reviewAll = oneAtATime(async () => {
    for (const [done, path] of unreviewed.entries()) {
      const { bar, node } = progress(
        say("web.reviewing_many", { number: done + 1, count: unreviewed.length }),
      );
      fill(working, node);
      /** @type {Reviewed} */
      const { problem } = await job(`${path}/review`, signal, {}, bar).finally(() => node.remove());
      if (problem) throw new Error(problem);
    }
    await show(main, signal);
  });

  const figures = div(
    "stack",
    element(
      "header",
      {},
      element("h2", {}, say("web.versus_title")),
      paragraph("versus", ...withMargins(past.versus)),
      paragraph("eyebrow", say("web.versus_note")),
    ),
    box(
      say("web.losses"),
      paragraph("note", say("web.losses_note")),
      unreviewed.length > 0 && button(say("web.review_rest", { count: unreviewed.length }), reviewAll),
      working,
      trendBox(past.trend),
      ...past.tables.map(shownTable),
    ),
    levelBox(past.level),
  );
  const rows = allRows(past);
  const list = pastDeals(past, rows, signal, () => show(main, signal));
  const problems = past.problems.map((problem) => paragraph("warning", problem));
  const transfer = transferBox(rows.length + problems.length > 0, signal, (...said) =>
    show(main, signal, ...said),
  );
  transfer.append(...news);
  fill(main, div("page", ...problems, div("columns", figures, div("stack", list, transfer))));
  news.at(-1)?.scrollIntoView({ block: "nearest" });
}

/** While the user is deleting, each row has a button for that in place of its usual one. */
let isDeleting = false;

/**
 * @param {Past} past
 * @param {Row[]} rows
 * @param {AbortSignal} signal
 * @param {() => Promise<unknown>} onChange
 */
function pastDeals({ inTotals, lastDeleted }, rows, signal, onChange) {
  /** @type {(label: string, path: string, body: object) => HTMLElement} */
  const changing = (label, path, body) =>
    button(
      say(label),
      oneAtATime(() => request(`history/${path}`, signal, body).then(onChange)),
    );
  const deletable = (/** @type {Row} */ row) => ({
    ...row,
    action: changing("web.delete", "delete", { identity: row.identity }),
  });
  const toggle = oneAtATime(() => {
    isDeleting = !isDeleting;
    return onChange();
  });
  isDeleting &&= rows.length > 0;
  const said = paragraph("note", say("web.deleted", { count: lastDeleted }));
  return box(
    say("web.past_deals"),
    lastDeleted > 0 &&
      withRole("status", div("controls deleted", said, changing("web.bring_back", "undo", {}))),
    rows.length ? dealList(isDeleting ? rows.map(deletable) : rows) : paragraph("note", say("web.no_deals")),
    rows.length > 0 &&
      div(
        "controls",
        isDeleting && changing("web.delete_all", "delete", { all: "yes" }),
        button(say(isDeleting ? "web.stop_deleting" : "web.choose_to_delete"), toggle),
      ),
    inTotals > 0 && !isDeleting && saveButton(say("web.export", { count: inTotals }), "records"),
  );
}

/** @param {Past["level"]} suggested */
function levelBox({ value, words }) {
  const choices = div("", levelChoices());
  const adopt = () => {
    remember("player", value ?? "");
    fill(choices, levelChoices());
  };
  return box(say("web.level"), paragraph("", words), value && button(say("web.use_level"), adopt), choices);
}
