/** The deals of one sitting: the seats' names, the four accounts, a bare result, and the summary to share. */

import { addressOf, LONGEST_NAME } from "../address.js";
import { request } from "../api.js";
import { button, div, element, folded, labelled, paragraph, select } from "../dom.js";
import { say, setup } from "../setup.js";
import { closeSheet, openSheet } from "../sheet.js";
import { allEntriesSent } from "./entries.js";

/** @import {Child} from "../dom.js" */
/** @import {Evening, Followed} from "../types.js" */
/** @import {Enter} from "./controls.js" */

const USUAL_BID = "100";

/**
 * @param {Followed} deal
 * @param {AbortSignal} signal
 * @returns {Promise<Evening | null>}
 */
export const eveningOf = async ({ id, revision }, signal) =>
  revision ? request(`followed/${id}/evening`, signal) : null;

/**
 * @param {() => Followed} current
 * @param {Enter} enter
 * @param {AbortSignal} signal
 */
export async function openEvening(current, enter, signal) {
  await allEntriesSent();
  const evening = await eveningOf(current(), signal);
  const inputs = setup.seats.map(({ value, label }, seat) => {
    const input = element("input", { value: current().names[seat], maxLength: LONGEST_NAME });
    input.onchange = () => enter("name", `${value} ${input.value}`);
    return labelled(label, input);
  });
  const end = async () => {
    await allEntriesSent();
    const ended = await eveningOf(current(), signal);
    enter("new_evening");
    if (ended) openSummary(ended);
  };
  openSheet(
    say("web.evening"),
    evening?.rows.length ? accounts(evening) : paragraph("note", say("web.no_evening_yet")),
    folded(say("web.names"), div("fields", ...inputs)),
    div(
      "controls",
      !current().ending && button(say("web.close_deal"), () => openClosing(current(), enter)),
      Boolean(evening?.rows.length) && button(say("web.end_evening"), end),
    ),
  );
}

/** @param {Evening} evening */
function accounts({ names, rows, totals }) {
  /** @type {(tag: "th" | "td", first: Child, cells: string[], className?: string) => HTMLElement} */
  const line = (tag, first, cells, className = "") =>
    element("tr", { className }, element(tag, {}, first), ...cells.map((cell) => element(tag, {}, cell)));
  const deals = rows.map(({ id, words, accounts }, place) =>
    line("td", element("a", { href: addressOf("ask", { id }) }, `${place + 1}. ${words}`), accounts),
  );
  return div(
    "scroll",
    element("table", {}, line("th", "", names), ...deals, line("td", say("web.total"), totals, "best")),
  );
}

/** @param {Evening} evening */
function openSummary(evening) {
  const area = element("textarea", {
    readOnly: true,
    value: evening.summary,
    rows: 6,
    ariaLabel: say("web.copy_summary"),
  });
  const said = element("p", { className: "note", ariaLive: "polite" });
  const copy = () => {
    area.select();
    navigator.clipboard?.writeText(evening.summary).then(
      () => (said.textContent = say("web.summary_copied")),
      () => {},
    );
  };
  const send = () => navigator.share({ text: evening.summary }).catch(() => {});
  const buttons = [
    button(say("web.copy_text"), copy),
    "share" in navigator && button(say("web.share_file"), send),
  ];
  openSheet(say("web.evening"), accounts(evening), area, div("controls", ...buttons), said);
}

/**
 * @param {Followed} deal
 * @param {Enter} enter
 */
function openClosing({ position, names }, enter) {
  const seats = setup.seats.map(({ value, label }, seat) => ({ value, label: names[seat] || label }));
  const declarer = select(seats, String(position?.declarer));
  const bid = select(
    setup.bids.map(String).map((value) => ({ value, label: value })),
    String(position?.bid ?? USUAL_BID),
  );
  const outcomes = [
    { value: "-", label: say("web.declarer_loses") },
    { value: "", label: say("web.declarer_wins") },
  ];
  const sign = select(outcomes, "-");
  const score = element("input", {
    type: "number",
    inputMode: "numeric",
    min: "0",
    max: "995",
    step: "5",
    required: true,
  });
  /** @param {string} result */
  const close = (result) => {
    closeSheet();
    enter("close", result);
  };
  const save = () =>
    score.reportValidity() && close(`${declarer.value} ${bid.value} ${sign.value}${Number(score.value)}`);
  openSheet(
    say("web.close_deal"),
    paragraph("note", say("web.close_note")),
    div(
      "fields",
      labelled(say("answers.declarer"), declarer),
      labelled(say("answers.bid"), bid),
      labelled(say("web.result"), sign),
      labelled(say("web.by_score"), score),
    ),
    div(
      "controls",
      button(say("web.save_result"), save, { className: "primary" }),
      button(say("web.passed_out"), () => close("")),
    ),
  );
}
