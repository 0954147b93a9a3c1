/** The user's hand. A tap chooses a card and a swipe several. A card's place stays empty until its trick is over. */

import { withArrowKeys } from "../arrow_keys.js";
import { cardElement, nameOf } from "../cards.js";
import { div, fill, withRole } from "../dom.js";
import { ignoreSecondTap } from "../double_taps.js";
import { say, setup } from "../setup.js";
import { inRows, longest } from "./rows.js";

/** @import {Cards} from "../types.js" */

const FINGER_PIXELS = 27; // the least of a card that should show

export class Hand {
  node = withArrowKeys(withRole("group", div("held")));
  /** @type {((card: string) => unknown) | null} While this is set, a tap removes a card and chooses none. */
  #onRemove = null;
  /** @type {Cards} */
  #places = { groups: [], trumps: [] };
  /** @type {HTMLButtonElement[]} */
  #cards = [];
  #shape = "";
  #wasSwiped = false;

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.onChange = onChange;
    this.node.ariaLabel = say("answers.hand");
    this.node.onpointerdown = (event) => this.#followSwipe(event);
    new ResizeObserver(() => requestAnimationFrame(() => this.#arrange())).observe(this.node);
  }

  get chosen() {
    return this.#cards.filter(isChosen).map(cardOf);
  }

  set chosen(cards) {
    const marked = copiesOf(cards, this.#held);
    for (const node of this.#cards) choose(node, marked.includes(node));
  }

  /** @param {string[]} cards */
  set advised(cards) {
    const marked = copiesOf(cards, this.#held);
    for (const node of this.#cards) node.classList.toggle("advised", marked.includes(node));
  }

  /**
   * The cards that stay are left alone, so that no tap is lost while the others play.
   * @param {Cards} places Those held, and those that have left a gap.
   * @param {Cards} held
   * @param {((card: string) => unknown) | null} onRemove
   */
  show(places, held = places, onRemove = null) {
    if (JSON.stringify(places) !== JSON.stringify(this.#places)) this.#deal(places);
    this.#onRemove = onRemove;
    // Of a pair, the card that was chosen is the one that has gone.
    const likelihoodOfGoing = (/** @type {HTMLButtonElement} */ node) => (node.hidden ? 2 : +isChosen(node));
    const inOrder = [...this.#cards].sort((one, other) => likelihoodOfGoing(one) - likelihoodOfGoing(other));
    const staying = copiesOf(held.groups.flat(), inOrder);
    for (const node of this.#cards) {
      const name = nameOf(cardOf(node));
      node.hidden = !staying.includes(node);
      node.ariaLabel = onRemove ? say("web.remove", { name }) : name;
      if (node.hidden || onRemove) choose(node, false);
    }
    this.#arrange();
  }

  get #held() {
    return this.#cards.filter((node) => !node.hidden);
  }

  /** @param {Cards} places */
  #deal(places) {
    const copies = (/** @type {string[]} */ cards, /** @type {string} */ card) =>
      cards.filter((each) => each === card).length;
    // Once one of a pair has been played, the other must not stay raised in its place.
    const chosen = this.chosen.filter(
      (card) => copies(places.groups.flat(), card) >= copies(this.#held.map(cardOf), card),
    );
    const isDealt = !this.#cards.length && places.groups.flat().length === setup.handSize;
    this.node.classList.toggle("dealt", isDealt);
    this.#places = places;
    this.#shape = "";
    this.#cards = places.groups.flat().map((card, place) => {
      const node = cardElement("button", card, places.trumps.includes(card));
      node.style.setProperty("--place", String(place));
      node.onclick = ({ detail }) => (this.#wasSwiped && detail) || this.#tap(node);
      return node;
    });
    this.chosen = chosen;
  }

  #arrange() {
    const mostRows = Number(getComputedStyle(this.node).getPropertyValue("--most-rows")) || 1;
    const rows = inRows(this.#places.groups, this.node.clientWidth / FINGER_PIXELS - 1, mostRows);
    this.node.style.setProperty("--step", `${this.node.clientWidth / (longest(rows) + 2)}px`);
    if (JSON.stringify(rows) === this.#shape) return;
    this.#shape = JSON.stringify(rows);
    const cards = [...this.#cards];
    /** @param {string[]} group */
    const slots = (group) =>
      cards
        .splice(0, group.length)
        .map((card, at) => div(at + 1 < group.length ? "slot" : "slot last", card));
    fill(this.node, ...rows.map((row) => div("spread", ...row.flatMap(slots))));
  }

  /** @param {HTMLButtonElement} node */
  #tap(node) {
    if (this.#onRemove) {
      ignoreSecondTap();
      return this.#onRemove(cardOf(node));
    }
    choose(node, !isChosen(node));
    this.onChange();
  }

  /**
   * Every card from the first to the one under the finger takes the state that a tap would give the first.
   * @param {PointerEvent} start
   */
  #followSwipe(start) {
    const cards = this.#held;
    const before = cards.map(isChosen);
    const placeUnder = (/** @type {PointerEvent} */ { clientX, clientY }) =>
      cards.findIndex((node) => node.contains(document.elementFromPoint(clientX, clientY)));
    const first = placeUnder(start);
    this.#wasSwiped = false;
    if (first < 0 || this.#onRemove) return;
    const swipe = new AbortController();
    /** @param {PointerEvent} event */
    const extend = (event) => {
      const last = placeUnder(event);
      // A finger that only rolls on to the next card is tapping.
      const hasMoved =
        Math.hypot(event.clientX - start.clientX, event.clientY - start.clientY) > FINGER_PIXELS / 2;
      if (last < 0 || !(this.#wasSwiped || (hasMoved && last !== first))) return;
      this.#wasSwiped = true;
      cards.forEach((node, at) =>
        choose(node, (at - first) * (at - last) <= 0 ? !before[first] : before[at]),
      );
      this.onChange();
    };
    addEventListener("pointermove", extend, { signal: swipe.signal });
    for (const end of ["pointerup", "pointercancel"]) {
      addEventListener(end, () => swipe.abort(), { signal: swipe.signal });
    }
  }
}

/** @param {HTMLElement} node */
const cardOf = (node) => node.dataset.card ?? "";

/** @param {HTMLElement} node */
const isChosen = (node) => node.ariaPressed === "true";

/**
 * @param {HTMLElement} node
 * @param {boolean} chosen
 */
function choose(node, chosen) {
  node.ariaPressed = String(chosen);
}

/**
 * One element for each of the cards, the earliest first.
 * @param {string[]} cards
 * @param {HTMLButtonElement[]} nodes
 */
function copiesOf(cards, nodes) {
  const wanted = [...cards];
  return nodes.filter(
    (node) => wanted.includes(cardOf(node)) && wanted.splice(wanted.indexOf(cardOf(node)), 1),
  );
}
