/** The sheet behind Ask's last button: the levels, the house rules, mending a card, and the link. */

import { addressOf, shareButton } from "../address.js";
import { labelOf } from "../cards.js";
import { button, div, folded, labelled, paragraph, select } from "../dom.js";
import { houseRules } from "../house_rules.js";
import { levelChoices } from "../levels.js";
import { say, setup } from "../setup.js";
import { closeSheet, openSheet } from "../sheet.js";

/** @import {Followed} from "../types.js" */

/**
 * @param {() => Followed} current
 * @param {() => Record<string, string>} options Those of the question, for the link.
 * @param {{enter: (kind: string, text: string) => unknown, onLevels: () => unknown}} actions
 */
export function openSettings(current, options, { enter, onLevels }) {
  const { link, held } = current();
  const share = shareButton(say("web.share_question"), () =>
    addressOf("ask", { ...current().link, ...options() }),
  );
  openSheet(
    say("web.settings"),
    levelChoices(onLevels),
    houseRules(link.rules, (settings) => enter("rules", settings)),
    held.groups.length > 0 && mending(held.groups.flat(), (cards) => enter("swap", cards)),
    div("controls", share.button),
    share.shown,
  );
}

/**
 * @param {string[]} held
 * @param {(cards: string) => unknown} onSwap
 */
function mending(held, onSwap) {
  /** @param {string[]} cards */
  const oneOf = (cards) =>
    select(
      cards.map((card) => ({ value: card, label: labelOf(card) })),
      undefined,
    );
  const [wrong, right] = [oneOf([...new Set(held)]), oneOf(setup.deck.flat().map(({ card }) => card))];
  const swap = () => {
    closeSheet();
    onSwap(`${wrong.value} ${right.value}`);
  };
  return folded(
    say("web.mend_card"),
    paragraph("note", say("web.mend_card_note")),
    div(
      "controls",
      labelled(say("web.wrong_card"), wrong),
      labelled(say("web.right_card"), right),
      button(say("web.swap"), swap),
    ),
  );
}
