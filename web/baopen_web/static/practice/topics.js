/** Practice: a question, an ending to explore, or else the choice of a topic. */

import { addressOf } from "../address.js";
import { request } from "../api.js";
import { div, element, fill, folded, paragraph, tile } from "../dom.js";
import { say } from "../setup.js";
import { showExplorer } from "./explore.js";
import { showQuestions } from "./question.js";

/** @import {Part, Topic} from "../types.js" */

/** @type {Part} */
export async function showPractice(main, values, signal) {
  if (values.topic) return showQuestions(main, values, signal);
  if (values.id || values.followed || values.pasted) return showExplorer(main, values, signal);
  /** @type {{topics: Topic[], habits: Topic[]}} */
  const { topics, habits } = await request("practice", signal);
  /** @param {Topic} topic */
  const shown = ({ value, label, standing }) =>
    tile(
      addressOf("practice", { topic: value }),
      label ?? say(`practice.topic_${value}`),
      !label && say(`practice.about_${value}`),
      standing,
    );
  const page = div(
    "page stack narrow tiles",
    element("h2", {}, say("practice.tab")),
    paragraph("note", say("practice.intro")),
    ...topics.map(shown),
    folded(
      say("practice.one_habit"),
      div("stack habits", paragraph("note", say("practice.habit_note")), ...habits.map(shown)),
    ),
  );
  fill(main, div("lobby", page));
}
