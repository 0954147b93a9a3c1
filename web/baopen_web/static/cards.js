/** Cards to look at, and cards to tap. */

import { button, div, element, paragraph, withRole } from "./dom.js";
import { say, setup } from "./setup.js";

/** @import {Cards, Pile} from "./types.js" */

const FACES = Object.fromEntries(
  [...setup.deck.flat(), ...setup.smallCards].map((face) => [face.card, face]),
);

/**
 * The variation selector keeps phones from drawing a pip as an emoji.
 * @param {string} pip
 */
export const asText = (pip) => `${pip}\uFE0E`;

/** @param {string} card */
const suitOf = (card) => setup.suits.find(({ pip }) => pip === FACES[card].pip);

/**
 * A card in a line of text, such as ♦10.
 * @param {string} card
 */
export const labelOf = (card) => (suitOf(card) ? asText(FACES[card].pip) + FACES[card].rank : nameOf(card));

/**
 * English messages name cards as they are typed, such as `DT`; here they become ♦10.
 * @param {string} words
 */
export const withPips = (words) =>
  words.replace(/\b[SHCD]\w\b/g, (name) => (name in FACES ? labelOf(name) : name));

/**
 * What a screen reader says.
 * @param {string} card
 */
export function nameOf(card) {
  const suit = suitOf(card);
  if (suit) return `${suit.label} ${FACES[card].rank}`;
  return FACES[card].red ? say("web.big_joker") : say("web.little_joker");
}

/**
 * @template {"span" | "button"} Tag
 * @param {Tag} tag
 * @param {string} card
 */
export function cardElement(tag, card, isTrump = false) {
  const { rank, pip, red } = FACES[card];
  const node = element(tag, {}, element("b", {}, rank), element("span", {}, asText(pip)));
  node.className = ["card", red && "red", isTrump && "trump", !suitOf(card) && "joker"]
    .filter(Boolean)
    .join(" ");
  node.ariaLabel = nameOf(card);
  node.setAttribute("data-card", card);
  node.setAttribute("data-pip", asText(suitOf(card) ? pip : "♛"));
  return tag === "span" ? withRole("img", node) : node;
}

/**
 * Cards that the server has yet to hear of, in the order of the keys.
 * @param {string[]} cards
 * @returns {Cards}
 */
export function inGroups(cards) {
  const groups = [...setup.deck, setup.smallCards].map((fan) =>
    fan.flatMap(({ card }) => cards.filter((other) => other === card)),
  );
  return { groups: groups.filter((group) => group.length), trumps: [] };
}

/**
 * Cards that overlap, as they lie on the felt.
 * @param {Cards} cards
 */
export function spreadCards({ groups, trumps }) {
  return div(
    "spread",
    ...groups.flat().map((card) => div("slot", cardElement("span", card, trumps.includes(card)))),
  );
}

/**
 * @param {(suit: string) => unknown} onChoose
 * @param {string} [chosen]
 */
export function suitButtons(onChoose, chosen) {
  return setup.suits.map(({ value, label, pip }) =>
    button(asText(pip), () => onChoose(value), {
      className: `suit suit-${value}`,
      ariaLabel: label,
      ariaPressed: String(value === chosen),
    }),
  );
}

/** @param {Cards} cards */
export function shownCards({ groups, trumps, guessed = [] }, size = "") {
  /** @param {string} card */
  const shown = (card) => {
    const node = cardElement("span", card, trumps.includes(card));
    if (guessed.includes(card))
      Object.assign(node, { ariaLabel: `${node.ariaLabel}?` }).classList.add("guessed");
    return node;
  };
  const fans = groups.map((group) => div("fan", ...group.map(shown)));
  return div(`hand ${size}`, ...fans);
}

/** @param {Pile} pile */
export function shownPile({ label, cards }) {
  return div("", paragraph("eyebrow", label), shownCards(cards));
}
