/** History: the user against the bot, where the user loses most, and every deal. */

import { addressOf } from "./address.js";
import { shownTable, withMargins } from "./answer.js";
import { job, request } from "./api.js";
import { box, button, div, element, fill, linkButton, paragraph } from "./dom.js";
import { say, setup } from "./setup.js";
import { oneAtATime, progress } from "./work.js";

/** @import {Entry, Part, Past, Reviewed} from "./types.js" */

const DEALS_AT_A_TIME = 50;
const TIME = new Intl.DateTimeFormat(setup.lang, { dateStyle: "medium", timeStyle: "short" });

/** @type {Part} */
export async function showHistory(main, values, signal) {
  /** @type {Past} */
  const { deals, versus, tables, unreviewed, problems } = await request("history", signal);
  const working = div("");

  const reviewAll = oneAtATime(async () => {
    for (const [done, id] of unreviewed.entries()) {
      const { bar, node } = progress(
        say("web.reviewing_many", { number: done + 1, count: unreviewed.length }),
      );
      fill(working, node);
      /** @type {Reviewed} */
      const { problem } = await job(`deals/${id}/review`, signal, {}, bar).finally(() => node.remove());
      if (problem) throw new Error(problem);
    }
    await showHistory(main, values, signal);
  });

  const figures = div(
    "stack",
    element(
      "header",
      {},
      element("h2", {}, say("web.versus_title")),
      paragraph("versus", ...withMargins(versus)),
      paragraph("eyebrow", say("web.versus_note")),
    ),
    box(
      say("web.losses"),
      paragraph("note", say("web.losses_note")),
      unreviewed.length > 0 && button(say("web.review_rest", { count: unreviewed.length }), reviewAll),
      working,
      ...tables.map(shownTable),
    ),
  );
  const canExport = deals.some(({ account }) => account !== null);
  const list = box(
    say("web.past_deals"),
    deals.length ? dealList(deals) : paragraph("note", say("web.no_deals")),
    canExport && linkButton(say("web.export"), "records"),
  );
  fill(main, ...problems.map((problem) => paragraph("warning", problem)), div("columns", figures, list));
}

/**
 * @param {Entry[]} deals
 * @returns {HTMLElement}
 */
export function dealList(deals) {
  const rest = deals.slice(DEALS_AT_A_TIME);
  const more = button(say("web.more"), () => more.replaceWith(dealList(rest)));
  const items = deals.slice(0, DEALS_AT_A_TIME).map(listed);
  return div("", element("ul", { className: "deals" }, ...items), rest.length > 0 && more);
}

/** @param {Entry} entry */
function listed({ id, started, words, account }) {
  const table = addressOf("play", { id });
  return element(
    "li",
    {},
    element("a", { href: table }, words, element("small", {}, TIME.format(started * 1000))),
    element("b", {}, account),
    account === null
      ? linkButton(say("web.go_on"), table)
      : linkButton(say("web.review"), addressOf("review", { id })),
  );
}
