/** Beginning a deal from another: the next, or the same cards again. */

import { addressOf } from "../address.js";
import { request } from "../api.js";
import { box, button, div, labelled, linkButton, paragraph, select } from "../dom.js";
import { oneAtATime } from "../notices.js";
import { say } from "../setup.js";

/** @import {PlayedEnding} from "../types.js" */

/**
 * A handler that has the server begin a deal, and goes there.
 * @param {string} path
 * @param {AbortSignal} signal
 * @param {() => object} body
 * @param {(error: unknown) => unknown} [onFailure]
 */
export function beginDeal(path, signal, body = () => ({}), onFailure) {
  return oneAtATime(async () => {
    const { id } = await request(path, signal, body());
    location.hash = addressOf("play", { id });
  }, onFailure);
}

/**
 * @param {string} id
 * @param {PlayedEnding} ending
 * @param {AbortSignal} signal
 */
export function sameCardsAgain(id, { decisions, number, lastTrick }, signal) {
  const decision = select(decisions, undefined);
  const replay = beginDeal(`deals/${id}/replay`, signal, () => ({ moves: decision.value }));
  return box(
    say("web.again"),
    decisions.length > 0 &&
      div("controls", labelled(say("web.from_decision"), decision), button(say("web.replay"), replay)),
    number && paragraph("note number", say("web.number_is", { number })),
    lastTrick && div("controls", linkButton(say("practice.explore"), addressOf("practice", { id }))),
  );
}
