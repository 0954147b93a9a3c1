/** Advice at the table: its headline and cards on the felt, and the whole answer beside or beneath it. */

import { shownAnswer, withMargins } from "../answer.js";
import { job } from "../api.js";
import { shownCards } from "../cards.js";
import { button, div, element, fill, paragraph } from "../dom.js";
import { withTerms } from "../rules.js";
import { say } from "../setup.js";
import { Latest, progress } from "../work.js";

/** @import {Answer} from "../types.js" */

export class Advice {
  brief = div("");
  whole = div("");
  /** @type {Answer | null} */
  answer = null;

  /** @param {AbortSignal} signal */
  constructor(signal) {
    this.questions = new Latest(signal);
  }

  clear() {
    this.questions.cancel();
    this.answer = null;
    fill(this.brief);
    fill(this.whole);
  }

  /**
   * @param {string} path
   * @param {object} question
   * @returns {Promise<Answer>}
   */
  async ask(path, question) {
    this.clear();
    const signal = this.questions.signal();
    let isBusy = false;
    for (const type of ["pointerdown", "keydown", "input", "wheel"]) {
      addEventListener(type, () => (isBusy = true), { signal, passive: true });
    }
    const { bar, node } = progress(say("web.thinking"));
    fill(this.brief, node);
    /** @param {Answer} draft */
    const showDraft = ({ headline, pick }) => {
      node.classList.add("draft");
      const words = paragraph("", say("web.so_far"), ...withMargins(headline));
      fill(node, div("", words, pick && shownCards(pick, "small")), bar);
    };
    /** @type {Answer} */
    const answer = await job(path, signal, question, bar, showDraft).finally(() => node.remove());
    this.answer = answer;
    fill(this.brief, this.#inBrief(answer));
    fill(this.whole, withTerms(shownAnswer(answer)));
    // The page stays still under someone who has touched it since, or who has a text to mend.
    if (!isBusy && !document.querySelector("[aria-invalid]")) this.brief.scrollIntoView({ block: "nearest" });
    return answer;
  }

  /** @param {Answer} answer */
  #inBrief({ headline, pick, verdicts }) {
    const showWhole = () => this.whole.scrollIntoView({ behavior: "smooth" });
    const words = verdicts.length
      ? verdicts.map((verdict) => paragraph("verdict", ...withMargins(verdict)))
      : [element("b", {}, ...withMargins(headline)), pick && shownCards(pick, "small")];
    return div("advice", div("", ...words), button(say("web.why"), showWhole));
  }
}
