/** A field for cards or a deal. Its draft outlasts a reload, and its error stands beneath it. */

import { Refusal } from "./api.js";
import { withPips } from "./cards.js";
import { div, fill, paragraph, withRole } from "./dom.js";
import { recall, remember } from "./preferences.js";
import { isAbort, wordsOf } from "./work.js";

/** @import {Place} from "./types.js" */

export class TextField {
  problem = withRole("alert", div("field-problem"));

  /**
   * @param {HTMLInputElement | HTMLTextAreaElement} input
   * @param {string} [draftName] Under this, the browser remembers the text.
   */
  constructor(input, draftName) {
    this.input = input;
    this.draftName = draftName;
    Object.assign(input, { spellcheck: false, autocapitalize: "off", autocomplete: "off" });
    if (draftName) input.value = recall(draftName) ?? "";
    input.addEventListener("input", () => this.#changed());
  }

  get text() {
    return this.input.value;
  }

  set text(text) {
    this.input.value = text;
    this.#changed();
  }

  /**
   * Shows the error, and selects the place that it is about.
   * @param {unknown} error
   */
  refuse(error) {
    if (isAbort(error)) return;
    const [start, end] = spanOf(error instanceof Refusal ? error.place : undefined, this.text);
    fill(this.problem, paragraph("warning", withPips(wordsOf(error))));
    this.input.setAttribute("aria-invalid", "true");
    // A field scrolls to its caret when it gets the focus, but not to a selection.
    this.input.blur();
    this.input.setSelectionRange(start, start);
    this.input.focus();
    this.input.setSelectionRange(start, end);
    this.problem.scrollIntoView({ block: "nearest" });
  }

  #changed() {
    if (this.draftName) remember(this.draftName, this.text);
    this.input.removeAttribute("aria-invalid");
    fill(this.problem);
  }
}

/**
 * What was found, within its line. Failing that the line, or else all of the text.
 * @param {Place | undefined} place
 * @param {string} text
 */
function spanOf({ line, position = 1, found = "" } = {}, text) {
  const lines = text.split("\n");
  const start = line ? lines.slice(0, line - 1).reduce((sum, { length }) => sum + length + 1, 0) : 0;
  const searched = line ? (lines[line - 1] ?? "") : text;
  const word = String(found);
  const at = word ? searched.indexOf(word, position - 1) : -1;
  return at < 0 ? [start, start + searched.length] : [start + at, start + at + word.length];
}
