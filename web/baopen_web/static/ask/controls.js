/** The buttons for whatever a followed deal wants next. */

import { addressOf } from "../address.js";
import { suitButtons } from "../cards.js";
import { button, div, linkButton } from "../dom.js";
import { ME, say } from "../setup.js";
import { callButtons } from "../table/calls.js";
import { result } from "../table/ending.js";
import { mendFirstBidder } from "./mending.js";

/** @import {Child} from "../dom.js" */
/** @import {Table} from "../table/table.js" */
/** @import {Followed} from "../types.js" */
/** @typedef {(kind: string, text?: string) => void} Enter */

/**
 * @param {Followed} deal
 * @param {Table} table
 * @param {string[]} picked
 * @param {{enter: Enter, tryBury: (trump: string, cards: string) => unknown}} actions
 * @returns {Child[]}
 */
export function entryControls(deal, table, picked, { enter, tryBury }) {
  const { wanted, position, ending } = deal;
  if (ending && !deal.winners.length) {
    const review =
      deal.canReview && linkButton(say("web.review"), addressOf("review", { followed: deal.id }));
    return [
      result(
        ending,
        button(say("web.next_deal"), () => enter("new"), { className: "primary" }),
        review,
      ),
    ];
  }
  if (!position) return [];
  if (deal.winners.length)
    return deal.winners.map((seat) => button(position.names[seat], () => enter("winner", String(seat))));
  if (wanted === "play") return playButtons(deal, table, picked, enter);
  const trial = { label: say("web.try_bury"), use: tryBury };
  if (wanted === "declaration") {
    if (position.turn !== ME) return suitButtons((suit) => enter("declare", suit));
    const use = (/** @type {string} */ trump, /** @type {string} */ cards) =>
      enter("declare", `${trump} ${cards}`);
    return table.buryButtons({ label: say("answers.bury"), use }, trial);
  }
  const otherFirst =
    !position.auction.calls.length &&
    deal.asks !== "bury" &&
    button(say("web.other_first"), () => mendFirstBidder(position.names, enter), { className: "aside" });
  const auction =
    wanted === "call"
      ? [
          otherFirst,
          callButtons(position.auction.openBids, (call) => enter("call", call), table.advice.answer?.call),
        ]
      : position.names.map((name, seat) => button(name, () => enter("first", String(seat))));
  // All 33 cards get advice on the bury, even while the auction is not entered.
  return deal.asks === "bury" ? [...auction, lineBreak(), ...table.buryButtons(trial)] : auction;
}

const lineBreak = () => document.createElement("hr");

/**
 * A follow needs no button: it is entered with its last card.
 * @param {Followed} deal
 * @param {Table} table
 * @param {string[]} picked
 * @param {Enter} enter
 */
function playButtons({ position, due, failures }, table, picked, enter) {
  const ways = failures.map(({ value, label }) => button(label, () => enter("fail", value)));
  const failed = ways.length > 0 && div("failures", ...ways);
  if (position?.turn !== ME) {
    const done = button(say("web.lead_done"), () => enter("play"), {
      className: "primary",
      disabled: !picked.length,
    });
    return [failed, !due && done];
  }
  if (picked.length && failed) return [failed];
  const { chosen } = table.hand;
  const cards = chosen.length ? chosen : (table.advice.answer?.choice?.cards ?? []);
  const label = chosen.length ? say("web.play_cards", { count: chosen.length }) : say("web.play_advised");
  return [
    failed,
    button(label, () => enter("play", cards.join(" ")), { className: "primary", disabled: !cards.length }),
  ];
}
