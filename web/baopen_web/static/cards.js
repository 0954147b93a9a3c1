/** Cards to look at, and cards to tap. */

import { div, element, paragraph } from "./dom.js";
import { say, setup } from "./setup.js";

/** @import {Cards, Pile} from "./types.js" */

const FACES = Object.fromEntries(setup.deck.flat().map((face) => [face.card, face]));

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
  // The variation selector keeps phones from drawing the pip as an emoji.
  const node = element(tag, {}, element("b", {}, rank), `${pip}\uFE0E`);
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

/**
 * Buttons that are one stop for Tab, and among which the arrow keys move.
 * @param {HTMLElement} group
 */
export function withArrowKeys(group) {
  const buttons = () => [...group.querySelectorAll("button")];
  group.addEventListener("focusin", ({ target }) => {
    buttons().forEach(
      (node, place) => (node.tabIndex = node === target || (target === group && !place) ? 0 : -1),
    );
  });
  group.addEventListener("keydown", (event) => {
    const all = buttons();
    const at = all.findIndex((node) => node === event.target);
    const [next, previous] = [Math.min(at + 1, all.length - 1), Math.max(at - 1, 0)];
    const moves = { ArrowRight: next, ArrowDown: next, ArrowLeft: previous, ArrowUp: previous };
    const to = { ...moves, Home: 0, End: all.length - 1 }[event.key];
    if (to === undefined) return;
    event.preventDefault();
    all[to]?.focus();
  });
  return group;
}
