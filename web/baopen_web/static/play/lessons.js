/** A newcomer's deal explains each stage when it first comes up. */

import { button, div, paragraph, withRole } from "../dom.js";
import { recall, remember } from "../preferences.js";
import { withTerms } from "../rules.js";
import { ME, say } from "../setup.js";

/** @import {Played} from "../types.js" */

const LESSONS = ["call", "bury", "declare", "defend", "lead", "follow", "ending"];

const unread = () => (recall("lessons") ?? "").split(" ").filter(Boolean);

export const explainsDeals = () => unread().length > 0;

/** @param {boolean} isWanted */
export const explainDeals = (isWanted) => remember("lessons", isWanted ? LESSONS.join(" ") : "");

/** @param {Played} deal */
function lessonsFor({ stage, turn, declarer, trick, ending }) {
  if (ending) return ending.scoring.length ? ["ending"] : [];
  if (turn !== ME) return [];
  if (stage !== "play") return [stage];
  return [declarer === ME ? "declare" : "defend", trick?.winner === null ? "follow" : "lead"];
}

/**
 * The next lesson that this position calls for, if any. It counts as read once the user has moved on from it.
 * @param {Played} deal
 * @param {(done: void) => void} onRead
 */
export function lesson(deal, onRead) {
  const name = lessonsFor(deal).find((each) => unread().includes(each));
  if (!name) return null;
  const markRead = () =>
    remember(
      "lessons",
      unread()
        .filter((each) => each !== name)
        .join(" "),
    );
  const buttons = div(
    "controls",
    button(say("guide.skip"), () => onRead(explainDeals(false))),
    button(say("web.close"), () => onRead(markRead())),
  );
  return {
    markRead,
    node: withRole("status", div("lesson", withTerms(paragraph("", say(`guide.lesson_${name}`))), buttons)),
  };
}
