/** Changing an earlier entry in place: the list to tap it in, and the choice of what it should have been. */

import { addressOf } from "../address.js";
import { cardElement, labelOf, suitButtons } from "../cards.js";
import { button, div, linkButton, paragraph } from "../dom.js";
import { say, setup } from "../setup.js";
import { closeSheet, openSheet } from "../sheet.js";
import { tappable, tricksList } from "../table/tricks.js";
import { keyRows } from "./keys.js";

/** @import {OnTap} from "../table/tricks.js" */
/** @import {Followed} from "../types.js" */
/** @import {Enter} from "./controls.js" */

const IN_THE_HAND = -1; // in place of a move

/**
 * @param {Followed} deal
 * @param {Enter} enter
 */
export function openTricks(deal, enter) {
  const { position, held, link } = deal;
  if (!position) return;
  /** @type {OnTap} */
  const onTap = (kind, move, old) => {
    const mend = (/** @type {string} */ right) => {
      closeSheet();
      enter("mend", `${move} ${old} ${right}`);
    };
    const calls = ["pass", ...setup.bids.map(String)];
    const callButtons = calls.map((call) =>
      button(call === "pass" ? say("web.pass") : call, () => mend(call)),
    );
    if (kind === "card") mendCard({ move: move === IN_THE_HAND ? null : move, card: old }, enter);
    else if (kind === "call") openSheet(say("answers.bid"), div("bids", ...callButtons));
    else openSheet(say("web.fact_trump"), div("bids", ...suitButtons(mend, old)));
  };
  /** @type {(label: string, cards: string[], move: number) => HTMLElement} */
  const pile = (label, cards, move) =>
    div(
      "tricks",
      paragraph("eyebrow", label),
      div("fan", ...cards.map((card) => tappable(card, move, onTap))),
    );
  const list = tricksList(position, onTap);
  const first = link.first && `${say("web.calls_first")}: ${position.names[Number(link.first)]}`;
  openSheet(
    say("web.tricks"),
    paragraph("note", say("web.tap_to_mend")),
    pile(say("web.as_dealt"), held.groups.flat(), IN_THE_HAND),
    position.bury &&
      pile(position.bury.label, position.bury.cards.groups.flat(), position.auction.calls.length),
    first &&
      div(
        "controls",
        button(first, () => mendFirstBidder(position.names, enter)),
      ),
    list,
    deal.canReview &&
      div("controls", linkButton(say("web.review"), addressOf("review", { followed: deal.id }))),
  );
  list.scrollIntoView({ block: "end" });
}

/**
 * @param {string[]} names
 * @param {Enter} enter
 */
export function mendFirstBidder(names, enter) {
  const choose = (/** @type {number} */ seat) => {
    closeSheet();
    enter("mend_first", String(seat));
  };
  openSheet(
    say("web.wanted_first_bidder"),
    div("controls", ...names.map((name, seat) => button(name, () => choose(seat)))),
  );
}

/**
 * @param {{move: number | null, card: string, likely?: string}} wrong Without a move, it is in the user's hand.
 * @param {Enter} enter
 */
export function mendCard({ move, card, likely }, enter) {
  /** @param {string} right */
  const keyFor = (right) => {
    const key = cardElement("button", right);
    key.classList.toggle("likely", right === likely);
    key.disabled = right === card;
    key.onclick = () => {
      closeSheet();
      if (move === null) enter("swap", `${card} ${right}`);
      else enter("mend", `${move} ${card} ${right}`);
    };
    return key;
  };
  const rows = keyRows(move !== null).map((row) => div("keys", ...row.map(keyFor)));
  openSheet(say("web.instead_of", { card: labelOf(card) }), div("picker", ...rows));
}
