/** Entering the auction, a call at a time. */

import { callButtons } from "../choices.js";
import { button, div, element, labelled, paragraph, select } from "../dom.js";
import { ME, say, setup } from "../setup.js";

/** @import {Auction} from "../types.js" */

/**
 * @param {Auction} auction
 * @param {Record<string, string>} values
 * @param {(changes: Record<string, string>) => unknown} onChange
 */
export function callEntry(auction, values, onChange) {
  const calls = values.calls?.split(" ").filter(Boolean) ?? [];
  const first = select(setup.seats, values.first ?? String(ME), (seat) => onChange({ first: seat }));
  const made = auction.calls.map(({ seat, words }) =>
    element(
      "span",
      { className: "chip" },
      say("answers.call", { seat: setup.seats[seat].label, call: words }),
    ),
  );
  const takeBack = () => onChange({ calls: calls.slice(0, -1).join(" ") });
  return [
    labelled(say("web.first_bidder"), first),
    div("controls", ...made, made.length > 0 && button(say("web.take_back"), takeBack)),
    auction.turn !== null &&
      paragraph("count", say("web.to_call", { seat: setup.seats[auction.turn].label })),
    auction.turn !== null &&
      callButtons(auction.openBids, (call) => onChange({ calls: [...calls, call].join(" ") })),
  ];
}
