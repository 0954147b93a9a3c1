/** Ask: the question is in the address, and is answered as soon as it is whole. */

import { addressOf, shareButton } from "../address.js";
import { shownAnswer } from "../answer.js";
import { job, request } from "../api.js";
import { houseRules } from "../choices.js";
import { box, button, div, element, fill, paragraph } from "../dom.js";
import { clearComplaint, complain } from "../notices.js";
import { say, setup } from "../setup.js";
import { Latest, oneAtATime, progress } from "../work.js";
import { callEntry } from "./calls.js";
import { ownBury } from "./own_bury.js";
import { Picker } from "./picker.js";

/** @import {Answer, Part, Question} from "../types.js" */

/** @type {Part} */
export async function showAsk(main, values, signal) {
  const questions = new Latest(signal);
  const picker = new Picker((piles) => change(cardChanges(piles)));
  const [calls, result] = [div(""), div("result")];
  const share = shareButton(say("web.share_question"), () => addressOf("ask", values));
  const pasted = element("input", { placeholder: say("web.paste_cards"), ariaLabel: say("web.paste_cards") });

  const paste = oneAtATime(async () => {
    const { cards } = await request("cards", signal, { text: pasted.value });
    const changes = cardChanges(picker.withPasted(cards));
    await request("question", signal, { ...values, ...changes });
    pasted.value = "";
    change(changes);
  });
  pasted.onkeydown = ({ key, isComposing }) => {
    if (key === "Enter" && !isComposing) paste();
  };

  /** @param {Record<string, string>} changes */
  function change(changes) {
    const entries = Object.entries({ ...values, bury: "", trump: "", ...changes });
    // Empty rules are the standard ones, which need not be the server's.
    values = Object.fromEntries(entries.filter(([name, value]) => value || name === "rules"));
    history.replaceState(null, "", addressOf("ask", values));
    clearComplaint();
    fill(share.shown);
    refresh();
  }

  function refresh() {
    ask(questions.signal()).catch((error) => {
      if (error.name !== "AbortError") fill(result);
      complain(error, refresh);
    });
  }

  /** @param {AbortSignal} latest */
  async function ask(latest) {
    /** @type {Question} */
    const question = await request("question", latest, values);
    picker.show(question);
    fill(calls, ...callEntry(question.auction, values, change));
    if (question.lack) return fill(result, paragraph("box lack", question.lack));
    const { bar, node } = progress(say("web.thinking"));
    fill(result, node);
    /** @type {Answer} */
    const answer = await job("answer", latest, values, bar);
    const own = answer.choice ? [ownBury(answer.choice, values, change)] : [];
    fill(result, shownAnswer({ ...answer, hands: answer.choice ? answer.hands : [] }, ...own));
    result.querySelector("h2")?.scrollIntoView({ block: "nearest", behavior: "smooth" });
  }

  const clear = () => change({ hand: "", kitty: "", calls: "", first: "", deals: "", seed: "" });
  const cardsBox = box(
    say("web.your_cards"),
    div("controls", pasted, button(say("web.add"), paste), button(say("web.clear"), clear)),
    picker.node,
  );
  const rules = houseRules(values.rules ?? setup.rules, (settings) => change({ rules: settings }));
  const answerSide = div(
    "stack",
    box(say("replay.auction"), calls, rules),
    result,
    div("", share.button, share.shown),
  );
  fill(main, div("columns", cardsBox, answerSide));
  refresh();
}

/** @param {{hand: string[], kitty: string[]}} piles */
function cardChanges({ hand, kitty }) {
  return { hand: hand.join(" "), kitty: kitty.join(" ") };
}
