/** The table: the four seats, each with its account, and its last call or its cards in a trick. */

import { shownCards } from "../cards.js";
import { div, element, paragraph } from "../dom.js";
import { say } from "../setup.js";

/** @import {Deal, Trick} from "../types.js" */

const ledMark = () => element("small", { className: "led" }, say("replay.led"));

/**
 * @param {Deal} deal
 * @param {Trick | null} trick
 */
export function felt(deal, trick) {
  const seats = deal.seats.map((name, seat) => {
    const play = trick?.plays.find((made) => made.seat === seat);
    const call = trick ? null : deal.auction.calls.filter((made) => made.seat === seat).at(-1);
    const node = div(
      `seat seat-${seat}`,
      paragraph("name", name, deal.accounts[seat] && element("small", {}, ` ${deal.accounts[seat]}`)),
      play && div("played", shownCards(play.cards), play === trick?.plays[0] && ledMark()),
      call && element("span", { className: "chip" }, call.words),
    );
    node.classList.toggle("on-turn", trick === deal.trick && seat === deal.turn);
    node.classList.toggle("winner", seat === trick?.winner);
    return node;
  });
  return div("felt", ...seats, paragraph("remark", trick?.note));
}
