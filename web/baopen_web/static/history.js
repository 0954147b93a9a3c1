/** History: the user against the bot, where the user loses most, the user's level, and every deal. */

import { shownTable, withMargins } from "./answer.js";
import { job, request } from "./api.js";
import { allRows, dealList } from "./deal_list.js";
import { box, button, div, element, fill, paragraph } from "./dom.js";
import { levelChoices } from "./levels.js";
import { oneAtATime } from "./notices.js";
import { remember } from "./preferences.js";
import { say } from "./setup.js";
import { saveButton, transferBox } from "./transfer.js";
import { progress } from "./work.js";

/** @import {Part, Past, Reviewed} from "./types.js" */

/** @type {Part} */
export const showHistory = (main, _values, signal) => show(main, signal);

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
      ...past.tables.map(shownTable),
    ),
    levelBox(past.level),
  );
  const rows = allRows(past);
  const list = box(
    say("web.past_deals"),
    rows.length ? dealList(rows) : paragraph("note", say("web.no_deals")),
    past.inTotals > 0 && saveButton(say("web.export", { count: past.inTotals }), "records"),
  );
  const problems = past.problems.map((problem) => paragraph("warning", problem));
  const transfer = transferBox(rows.length + problems.length > 0, signal, (...said) =>
    show(main, signal, ...said),
  );
  transfer.append(...news);
  fill(main, div("page", ...problems, div("columns", figures, div("stack", list, transfer))));
  news.at(-1)?.scrollIntoView({ block: "nearest" });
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
