/** Play: the running game, or else the form for a new one. A shared deal arrives with its seed filled in. */

import { replaceAddress, sharedBy } from "../address.js";
import { NotHere, request } from "../api.js";
import { dealList, unfinishedRows } from "../deal_list.js";
import { box, button, div, element, fill, labelled, paragraph } from "../dom.js";
import { houseRules } from "../house_rules.js";
import { explainedChoice } from "../levels.js";
import { recall, remember } from "../preferences.js";
import { say, setup } from "../setup.js";
import { TextField } from "../text_field.js";
import { title } from "../welcome.js";
import { beginDeal } from "./again.js";
import { showDeal } from "./deal.js";
import { explainsDeals } from "./lessons.js";

/** @import {Part} from "../types.js" */

const UNFINISHED_SHOWN = 3;
const FIRST_STRENGTH = "level2";

/** @type {Part} */
export async function showPlay(main, values, signal) {
  const id = Object.keys(values).length ? values.id : (await request("deals", signal)).id;
  if (!id) return showStart(main, values, signal);
  if (!values.id) replaceAddress("play", { id });
  // The address of a finished deal also has its seed, with which another device can deal it.
  return showDeal(main, { id }, signal).catch((error) =>
    error instanceof NotHere ? showStart(main, values, signal) : Promise.reject(error),
  );
}

/** @type {Part} */
async function showStart(main, values, signal) {
  let rules = values.rules ?? recall("table rules") ?? setup.rules;
  const usual = recall("strength") ?? (explainsDeals() ? FIRST_STRENGTH : "default");
  const { choice: strength, about } = explainedChoice(setup.strengths, values.strength ?? usual, (level) =>
    remember("strength", level),
  );
  const isShared = values.seed && (values.id || "by" in values);
  const note = isShared
    ? sharedBy("guide.shared_deal", values.by)
    : say(values.id ? "guide.elsewhere" : "web.new_game_note");
  const seed = new TextField(
    element("input", { value: values.seed ?? "", placeholder: say("web.any_seed") }),
  );
  const choices = () => ({
    strength: strength.value,
    seed: seed.text,
    first: seed.text === values.seed ? values.first : "",
    rules,
  });
  const start = beginDeal("deals", signal, choices, (error) => seed.refuse(error));
  const form = div(
    "new-game",
    ...title(),
    paragraph(isShared || values.id ? "warning" : "note", note),
    div("fields", labelled(say("web.strength"), strength), about, labelled(say("web.seed"), seed.input)),
    seed.problem,
    houseRules(rules, (settings) => remember("table rules", (rules = settings))),
    div("controls", button(say("web.deal"), start, { className: "primary" })),
  );
  const page = div("page stack narrow", form);
  fill(main, div("lobby", page));

  const unfinished = unfinishedRows(await request("history", signal)).slice(0, UNFINISHED_SHOWN);
  if (unfinished.length) page.append(box(say("web.unfinished_deals"), dealList(unfinished)));
}
