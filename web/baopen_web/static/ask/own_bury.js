/** The advised bury marked on the hand, where the user can change it and have it scored. */

import { box, button, div, labelled, paragraph, select } from "../dom.js";
import { Hand } from "../hand.js";
import { say, setup } from "../setup.js";

/** @import {Answer} from "../types.js" */

/**
 * @param {NonNullable<Answer["choice"]>} advised
 * @param {Record<string, string>} values
 * @param {(changes: Record<string, string>) => unknown} onTry
 */
export function ownBury(advised, values, onTry) {
  const trump = select(setup.suits, values.trump || advised.trump);
  const hand = new Hand(count);
  const score = button("", () => onTry({ bury: hand.chosen.join(" "), trump: trump.value }), {
    className: "primary",
  });

  function count() {
    score.textContent = say("web.try_bury", { count: hand.chosen.length, size: setup.kittySize });
    score.disabled = hand.chosen.length !== setup.kittySize;
  }

  hand.show(advised.hand);
  hand.chosen = values.bury ? values.bury.split(" ") : advised.cards;
  count();
  return box(
    say("web.own_bury"),
    paragraph("note", values.bury ? say("web.marked_yours") : say("web.marked_advice")),
    hand.node,
    div("controls", labelled(say("answers.trump"), trump), score),
  );
}
