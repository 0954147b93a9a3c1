/** The buttons for a call. */

import { button, div } from "../dom.js";
import { say } from "../setup.js";
import { closeSheet, openSheet } from "../sheet.js";

const BIDS_IN_THE_ROW = 5;

/**
 * @param {number[]} openBids
 * @param {(call: string) => unknown} onCall
 * @param {string | null | undefined} advised
 */
export function callButtons(openBids, onCall, advised) {
  /** @param {string} call */
  const callButton = (call) => {
    const make = () => {
      closeSheet();
      onCall(call);
    };
    const className = call === advised ? "advised" : "";
    return button(call === "pass" ? say("web.pass") : call, make, { className });
  };
  const bids = openBids.map(String);
  const showAll = () => openSheet(say("answers.bid"), div("bids", ...bids.map(callButton)));
  return div(
    "calls",
    ...["pass", ...bids.slice(0, BIDS_IN_THE_ROW)].map(callButton),
    bids.length > BIDS_IN_THE_ROW && button(say("web.higher"), showAll),
  );
}
