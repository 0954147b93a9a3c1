/** The strip at the top, which tells of a lost server, a wait, or a problem that belongs to no field. */

import { connection } from "./api.js";
import { button, div, element, fill, paragraph, withRole } from "./dom.js";
import { say } from "./setup.js";
import { isAbort, wordsOf } from "./work.js";

const problem = withRole("alert", div(""));
const lost = withRole("alert", div("passing"));
const wait = withRole("status", div("passing"));

export const notices = div("notices", lost, wait, problem);

connection.onLost = (isLost) => showIn(lost, isLost ? say("web.lost") : "");
connection.onWait = (words) => showIn(wait, words);

/** @param {unknown} error */
export function complain(error) {
  if (isAbort(error)) return;
  const close = button(say("web.close"), clearComplaint);
  fill(problem, paragraph("warning", element("span", {}, wordsOf(error)), close));
}

export function clearComplaint() {
  fill(problem);
}

/**
 * A handler that reports its failure, and ignores another tap while it runs.
 * @template {unknown[]} Given
 * @param {(...given: Given) => Promise<unknown>} action
 * @param {(error: unknown) => unknown} onFailure
 */
export function oneAtATime(action, onFailure = complain) {
  let running = false;
  return async (/** @type {Given} */ ...given) => {
    if (running) return;
    running = true;
    await action(...given).catch(onFailure);
    running = false;
  };
}

/**
 * @param {HTMLElement} place
 * @param {string} words
 */
function showIn(place, words) {
  if (place.textContent !== words) fill(place, words && paragraph("warning", words));
}
