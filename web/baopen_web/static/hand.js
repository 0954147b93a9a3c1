/** A hand from which cards are chosen. */

import { withArrowKeys } from "./arrow_keys.js";
import { cardElement } from "./cards.js";
import { element, fill } from "./dom.js";
import { say } from "./setup.js";

/** @import {Cards} from "./types.js" */

export class Hand {
  node = withArrowKeys(element("div", { className: "held", role: "group", ariaLabel: say("answers.hand") }));
  #shown = "";

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.onChange = onChange;
  }

  get chosen() {
    return this.#cards.filter((node) => node.ariaPressed === "true").map((node) => node.dataset.card ?? "");
  }

  set chosen(cards) {
    const wanted = [...cards];
    for (const node of this.#cards) {
      const place = wanted.indexOf(node.dataset.card ?? "");
      node.ariaPressed = String(place >= 0);
      if (place >= 0) wanted.splice(place, 1);
    }
  }

  /**
   * An unchanged hand is left alone, so that a tap is not lost while the others play.
   * @param {Cards} cards
   */
  show(cards) {
    if (JSON.stringify(cards) === this.#shown) return;
    this.#shown = JSON.stringify(cards);
    const chosen = this.chosen;
    const nodes = cards.groups.flatMap((group) =>
      group.map((card, place) => {
        const node = cardElement("button", card, cards.trumps.includes(card));
        node.classList.toggle("ends-group", place === group.length - 1);
        node.onclick = () => {
          node.ariaPressed = String(node.ariaPressed !== "true");
          this.onChange();
        };
        return node;
      }),
    );
    fill(this.node, ...nodes);
    this.chosen = chosen;
  }

  get #cards() {
    return [...this.node.querySelectorAll("button")];
  }
}
