/** One question after another. The next is fetched while the user thinks about this one. */

import { addressOf, openShare, replaceAddress, sharedBy } from "../address.js";
import { shownAnswer, shownTable, withMargins } from "../answer.js";
import { job } from "../api.js";
import { button, div, element, fill, linkButton, paragraph, withRole } from "../dom.js";
import { pace } from "../play/settings.js";
import { say } from "../setup.js";
import { callButtons } from "../table/calls.js";
import { Table } from "../table/table.js";
import { isAbort, Latest, progress, wordsOf } from "../work.js";

/** @import {Child} from "../dom.js" */
/** @import {Marked, Part, Position, Question} from "../types.js" */

/** @type {Part} */
export async function showQuestions(main, { topic, by, ...link }, signal) {
  /** @type {string[]} */
  const seen = [];
  const visits = new Latest(signal);
  /** @param {Record<string, string>} values */
  const fetched = (values) => {
    const { bar, node } = progress(say("practice.looking"));
    /** @type {Promise<Question>} */
    const question = job("practice/question", signal, { topic, seen: seen.join(" "), ...values }, bar);
    question.catch(() => {}); // A failure is shown when its turn comes.
    return { question, waiting: node };
  };
  /** @param {Child} words */
  const leaveWith = (words) =>
    fill(main, div("page narrow", words, linkButton(say("practice.topics"), addressOf("practice"))));

  /** @param {ReturnType<typeof fetched>} coming */
  const show = async ({ question, waiting }) => {
    const visit = visits.signal();
    fill(main, div("lobby", div("page narrow", waiting)));
    try {
      const asked = await question;
      if (asked.none) return leaveWith(paragraph("", asked.none));
      seen.push(asked.link.seed);
      replaceAddress("practice", asked.link);
      const next = fetched({});
      if (by !== undefined && seen.length === 1)
        asked.title = `${sharedBy("guide.shared_puzzle", by)} ${asked.title}`;
      fill(main, new QuestionScreen(asked, () => show(next), visit).table.node);
      scrollTo(0, 0);
    } catch (error) {
      if (!isAbort(error)) leaveWith(withRole("alert", paragraph("warning", wordsOf(error))));
    }
  };
  await show(fetched(link));
}

class QuestionScreen {
  /** @type {string[]} A puzzle takes several. */
  #answers = [];
  /** @type {Marked | null} */
  #marked = null;
  #isWaiting = false;
  #task = paragraph("task");

  /**
   * @param {Question} question
   * @param {() => unknown} onNext
   * @param {AbortSignal} signal
   */
  constructor(question, onNext, signal) {
    this.question = question;
    this.onNext = onNext;
    this.signal = signal;
    this.table = new Table(signal, () => this.#showControls());
    const { game, tools, lookUps } = this.table;
    game.dataset.layout = question.position.open ? "open" : "hand";
    const share = () => openShare(say("practice.share"), "practice", question.link);
    fill(
      tools,
      button(say("practice.topics"), () => (location.hash = addressOf("practice"))),
      ...(question.position.open ? [] : lookUps),
      question.link.topic !== "mistakes" && button(say("practice.share"), share),
      button(say("practice.skip"), onNext),
    );
    this.#begin();
  }

  #begin() {
    this.#answers = [];
    this.#marked = null;
    fill(this.table.side, this.question.task && div("beside", paragraph("", this.question.task)));
    this.table.take(null);
    this.#show(this.question.position);
  }

  /** @param {Position} position */
  #show(position) {
    const { title, task } = this.question;
    // Beside open hands, a trick that is over before the puzzle begins would only confuse.
    const isStale = position === this.question.position && position.open && position.trick?.winner !== null;
    const note = position.kitty ? say("web.kitty_taken") : undefined;
    this.table.show(position, { trick: isStale ? null : position.trick, caption: title, note });
    this.table.showHand();
    this.#task.textContent = task;
    this.#showControls();
  }

  #showControls() {
    fill(this.table.turn, ...this.#controls());
  }

  /** @returns {Child[]} */
  #controls() {
    const { table } = this;
    const answer = (/** @type {string[]} */ ...parts) => this.#send(parts.join(" "));
    if (this.#marked) return [this.#verdict(this.#marked)];
    if (this.#isWaiting) return [paragraph("waiting", table.position?.open ? "…" : say("practice.marking"))];
    const { stage, auction } = this.question.position;
    if (stage === "call")
      return [paragraph("prompt", say("practice.ceiling")), callButtons(auction.openBids, answer, null)];
    if (stage === "bury") return table.buryButtons({ label: say("answers.bury"), use: answer });
    if (this.#answers.length) this.#task.textContent = say("practice.go_on");
    return [this.question.task && this.#task, table.playButton(answer)];
  }

  /** @param {Marked} marked */
  #verdict({ isRight, verdict, remarks }) {
    const showWhy = () => this.table.side.scrollIntoView({ behavior: "smooth" });
    return div(
      `ending marked ${isRight ? "won" : "lost"}`,
      withRole(
        "status",
        div("", element("b", {}, ...withMargins(verdict)), remarks[0] && paragraph("", remarks[0])),
      ),
      div(
        "controls",
        button(say("web.why"), showWhy, { className: "why" }),
        !isRight && button(say("practice.again"), () => this.#begin()),
        button(say("practice.next"), this.onNext, { className: "primary" }),
      ),
    );
  }

  /** @param {string} choice */
  async #send(choice) {
    const { table, question, signal } = this;
    const answers = [...this.#answers, choice];
    this.#isWaiting = true;
    this.#showControls();
    try {
      const body = { ...question.link, asking: question.asking, answer: answers.join(",") };
      /** @type {Marked} */
      const marked = await job("practice/answer", signal, body, element("progress"));
      this.#answers = answers;
      for (const [place, step] of marked.steps.entries()) {
        const wasTrickOver = (table.position?.trick?.winner ?? null) !== null;
        if (place)
          await new Promise((wake) =>
            setTimeout(wake, wasTrickOver ? pace().trick * 0.6 : pace().move * 0.6),
          );
        this.#show(step);
      }
      if (marked.isRight !== null) this.#showMarked(marked);
    } catch (error) {
      table.refuse(error);
    }
    this.#isWaiting = false;
    this.#showControls();
  }

  /** @param {Marked} marked */
  #showMarked(marked) {
    const { remarks, tables, advice } = marked;
    this.#marked = marked;
    this.table.hand.advised = advice?.choice?.cards ?? [];
    const later = remarks.slice(1).map((remark) => paragraph("", ...withMargins(remark)));
    fill(this.table.side, ...later, ...tables.map(shownTable), advice && shownAnswer(advice));
  }
}
