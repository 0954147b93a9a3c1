/** Play: the running game, or else the form for a new one. A shared deal arrives with its seed filled in. */

import { replaceAddress } from "../address.js";
import { request } from "../api.js";
import { spreadCards } from "../cards.js";
import { dealList, unfinishedRows } from "../deal_list.js";
import { box, button, div, element, fill, labelled, paragraph, select } from "../dom.js";
import { houseRules } from "../house_rules.js";
import { say, setup } from "../setup.js";
import { TextField } from "../text_field.js";
import { beginDeal } from "./again.js";
import { showDeal } from "./deal.js";

/** @import {Part} from "../types.js" */

const UNFINISHED_SHOWN = 3;

/** @type {Part} */
export async function showPlay(main, values, signal) {
  const id = Object.keys(values).length ? values.id : (await request("deals", signal)).id;
  if (!id) return showStart(main, values, signal);
  replaceAddress("play", { id });
  return showDeal(main, { id }, signal);
}

/** @type {Part} */
async function showStart(main, values, signal) {
  let rules = values.rules ?? setup.rules;
  const strength = select(setup.strengths, values.strength ?? "default");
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
    spreadCards({ groups: [setup.deck[0].map(({ card }) => card)], trumps: [] }),
    element("h2", {}, say("pages.game")),
    paragraph("note", say("web.new_game_note")),
    div("fields", labelled(say("web.strength"), strength), labelled(say("web.seed"), seed.input)),
    seed.problem,
    houseRules(rules, (settings) => (rules = settings)),
    div("controls", button(say("web.deal"), start, { className: "primary" })),
  );
  const page = div("page stack narrow", form);
  fill(main, div("lobby", page));

  const unfinished = unfinishedRows(await request("history", signal)).slice(0, UNFINISHED_SHOWN);
  if (unfinished.length) page.append(box(say("web.unfinished_deals"), dealList(unfinished)));
}
