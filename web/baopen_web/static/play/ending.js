/** The end of a deal: what was hidden, the score's arithmetic, and where to go next. */

import { addressOf, shareButton } from "../address.js";
import { shownPile } from "../cards.js";
import { box, button, div, element, folded, labelled, linkButton, paragraph, select } from "../dom.js";
import { say } from "../setup.js";
import { beginDeal } from "./start.js";

/** @import {Ending} from "../types.js" */

/**
 * @param {string} id
 * @param {Ending} ending
 * @param {AbortSignal} signal
 */
export function shownEnding(id, ending, signal) {
  const decision = select(ending.decisions, undefined);
  const replay = beginDeal(`deals/${id}/replay`, signal, () => ({ moves: decision.value }));
  const share = shareButton(say("web.share_deal"), () => addressOf("play", ending.share));
  const sums = ending.scoring.flatMap(([label, words]) => [
    element("dt", {}, label),
    element("dd", {}, words),
  ]);
  return div(
    "stack ending",
    element(
      "header",
      {},
      element("h2", {}, ending.headline),
      ...ending.remarks.map((remark) => paragraph("", remark)),
      div(
        "controls",
        button(say("web.next_deal"), beginDeal(`deals/${id}/next`, signal), { className: "primary" }),
        linkButton(say("web.review"), addressOf("review", { id })),
      ),
    ),
    box(
      say("replay.scoring"),
      element("dl", {}, ...sums),
      ...ending.piles.map(shownPile),
      folded(say("web.hands_as_dealt"), ...ending.hands.map(shownPile)),
    ),
    box(
      say("web.again"),
      ending.decisions.length > 0 &&
        div("controls", labelled(say("web.from_decision"), decision), button(say("web.replay"), replay)),
      div("controls", paragraph("note", `${say("web.seed")} ${ending.share.seed}`), share.button),
      share.shown,
    ),
  );
}
