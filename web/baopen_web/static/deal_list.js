/** Lists of deals: those played here, those followed at a real table, and those that were pasted. */

import { addressOf, showAgain } from "./address.js";
import { request } from "./api.js";
import { button, div, element, linkButton } from "./dom.js";
import { oneAtATime } from "./notices.js";
import { say, setup } from "./setup.js";

/** @import {Past, PastRow} from "./types.js" */
/** @typedef {PastRow & {address: string, action: HTMLElement | false}} Row */

const ROWS_AT_A_TIME = 50;
const TIME = new Intl.DateTimeFormat(setup.lang, { dateStyle: "medium", timeStyle: "short" });

/** @param {Record<string, string>} values */
const reviewButton = (values) => linkButton(say("web.review"), addressOf("review", values));

/**
 * @param {PastRow} row
 * @returns {Row}
 */
function playedRow(row) {
  const address = addressOf("play", { id: row.id });
  return {
    ...row,
    address,
    action: row.account ? reviewButton({ id: row.id }) : linkButton(say("web.go_on"), address),
  };
}

/**
 * @param {PastRow} row
 * @returns {Row}
 */
function followedRow(row) {
  const address = addressOf("ask", { id: row.id });
  const goOn = !row.account && linkButton(say("web.go_on_following"), address);
  const action = row.canReview ? reviewButton({ followed: row.id }) : goOn;
  const claim = async () => {
    await request(`followed/${row.id}/claim`, null, {});
    showAgain();
  };
  const mine = row.canClaim && button(say("web.claim"), oneAtATime(claim));
  return { ...row, address, action: mine ? div("controls", mine, action) : action };
}

/**
 * @param {PastRow} row
 * @returns {Row}
 */
export function pastedRow(row) {
  const values = { pasted: row.id };
  const action = reviewButton(row.count === 1 ? { ...values, deal: "1" } : values);
  return { ...row, address: addressOf("review", values), action };
}

/** @param {Past} past */
export const unfinishedRows = ({ deals }) => deals.filter(({ account }) => !account).map(playedRow);

/** @param {Past} past */
export function allRows({ deals, followed, pasted }) {
  const rows = [...deals.map(playedRow), ...followed.map(followedRow), ...pasted.map(pastedRow)];
  return rows.sort((one, other) => other.started - one.started);
}

/** @param {Past} past */
export const reviewableRows = (past) =>
  allRows({ ...past, pasted: [] }).filter(({ account, canReview }) => canReview ?? account);

/** @param {Row[]} rows */
export const dealList = (rows) => longList(rows.map(listed));

/**
 * @param {HTMLElement[]} items
 * @returns {HTMLElement}
 */
export function longList(items) {
  const rest = items.slice(ROWS_AT_A_TIME);
  const more = button(say("web.more"), () => more.replaceWith(longList(rest)));
  return div(
    "",
    element("ul", { className: "deals" }, ...items.slice(0, ROWS_AT_A_TIME)),
    rest.length > 0 && more,
  );
}

/** @param {Row} row */
function listed({ address, started, words, contract, cards, standing, account, action }) {
  const lines = [cards, `${TIME.format(started * 1000)} · ${standing}`];
  const small = lines.map((line) => line && element("small", {}, line));
  return element(
    "li",
    {},
    element("a", { href: address }, words, contract && element("span", {}, contract), ...small),
    account && element("b", { className: account.startsWith("-") ? "red" : "" }, account),
    action,
  );
}
