/** Cards to look at, and cards to tap. */

import { div, element, paragraph } from "./dom.js";
import { say, setup } from "./setup.js";

/** @import {Cards, Pile} from "./types.js" */

const FACES = Object.fromEntries(setup.deck.flat().map((face) => [face.card, face]));

/**
 * The variation selector keeps phones from drawing a pip as an emoji.
 * @param {string} pip
 */
export const asText = (pip) => `${pip}\uFE0E`;

/**
 * English messages name cards as they are typed, such as `DT`; here they become ♦10.
 * @param {string} words
 */
export function withPips(words) {
  return words.replace(/\b[SHCD]\w\b/g, (name) =>
    name in FACES ? asText(FACES[name].pip) + FACES[name].rank : name,
  );
}

/**
 * What a screen reader says.
 * @param {string} card
 */
export function nameOf(card) {
  const suit = setup.suits.find(({ pip }) => pip === FACES[card].pip);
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
  const node = element(tag, {}, element("b", {}, rank), asText(pip));
  node.className = ["card", red && "red", isTrump && "trump"].filter(Boolean).join(" ");
  node.ariaLabel = nameOf(card);
  node.role = tag === "span" ? "img" : null;
  node.setAttribute("data-card", card);
  return node;
}

/** @param {Cards} cards */
export function shownCards({ groups, trumps }, size = "") {
  const fans = groups.map((group) =>
    div("fan", ...group.map((card) => cardElement("span", card, trumps.includes(card)))),
  );
  return div(`hand ${size}`, ...fans);
}

/** @param {Pile} pile */
export function shownPile({ label, cards }) {
  return div("", paragraph("eyebrow", label), shownCards(cards));
}
