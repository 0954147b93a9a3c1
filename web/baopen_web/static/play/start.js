/** Starting a game, or going on with one. A shared deal arrives here with its seed filled in. */

import { addressOf } from "../address.js";
import { request } from "../api.js";
import { houseRules } from "../choices.js";
import { box, button, div, element, fill, labelled, paragraph, select } from "../dom.js";
import { dealList } from "../history.js";
import { say, setup } from "../setup.js";
import { oneAtATime } from "../work.js";

/** @import {Part, Past} from "../types.js" */

const UNFINISHED_SHOWN = 3;

/**
 * A handler that has the server begin a deal, and goes there.
 * @param {string} path
 * @param {AbortSignal} signal
 * @param {() => object} body
 */
export function beginDeal(path, signal, body = () => ({})) {
  return oneAtATime(async () => {
    const { id } = await request(path, signal, body());
    location.hash = addressOf("play", { id });
  });
}

/** @type {Part} */
export async function showStart(main, values, signal) {
  let rules = values.rules ?? setup.rules;
  const strength = select(setup.strengths, values.strength ?? "default");
  const seed = element("input", {
    value: values.seed ?? "",
    inputMode: "numeric",
    placeholder: say("web.any_seed"),
  });
  const start = beginDeal("deals", signal, () => ({
    strength: strength.value,
    seed: seed.value,
    first: seed.value === values.seed ? values.first : "",
    rules,
  }));
  const form = box(
    say("web.new_game"),
    paragraph("note", say("web.new_game_note")),
    div("fields", labelled(say("web.strength"), strength), labelled(say("web.seed"), seed)),
    houseRules(rules, (settings) => (rules = settings)),
    div("controls", button(say("web.deal"), start, { className: "primary" })),
  );
  const page = div("stack narrow", form);
  fill(main, page);

  /** @type {Past} */
  const { deals } = await request("history", signal);
  const unfinished = deals.filter(({ account }) => account === null).slice(0, UNFINISHED_SHOWN);
  if (unfinished.length) page.append(box(say("web.unfinished_deals"), dealList(unfinished)));
}
