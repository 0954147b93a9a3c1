/** The strip that tells of a problem, or of a wait. */

import { button, div, element, fill, paragraph } from "./dom.js";
import { say } from "./setup.js";

const problem = element("div", { role: "alert" });
const wait = element("div", { role: "status" });

export const notices = div("notices", wait, problem);

/**
 * @param {unknown} error
 * @param {() => unknown} [retry]
 */
export function complain(error, retry) {
  if (error instanceof DOMException && error.name === "AbortError") return;
  const action = button(retry ? say("web.retry") : say("web.close"), () => {
    clearComplaint();
    retry?.();
  });
  const words = error instanceof Error ? error.message : String(error);
  fill(problem, paragraph("warning", element("span", {}, words), action));
}

export function clearComplaint() {
  fill(problem);
}

/** @param {string} words */
export function showWait(words) {
  if (wait.textContent !== words) fill(wait, words && paragraph("warning", words));
}
