/** The felt: the four seats, each with its last call or its cards in a trick. */

import { spreadCards } from "../cards.js";
import { div, element, fill, paragraph } from "../dom.js";
import { ME, say, setup } from "../setup.js";

/** @import {Cards, Position, Trick} from "../types.js" */

/**
 * @typedef {object} Scene
 * @property {Trick | null} trick
 * @property {string} [note]
 * @property {string} [caption]
 * @property {string[]} [accounts]
 * @property {Cards | null} [picked] What is being tapped in for the seat on turn.
 * @property {string | null} [stamp] The words that end a deal.
 */

export class Felt {
  #seats = setup.seats.map(() => ({
    plate: div("plate"),
    open: div("open"),
    played: div("played"),
    shown: "",
  }));
  #caption = paragraph("caption");
  #note = element("p", { className: "remark", ariaLive: "polite" });
  #centre = div("centre");
  node = div(
    "felt",
    this.#caption,
    ...this.#seats.map(({ plate, open, played }, seat) => div(`seat seat-${seat}`, plate, open, played)),
    this.#centre,
    this.#note,
  );

  /**
   * Only what has changed is drawn anew, so only a new play moves.
   * @param {Position} position
   * @param {Scene} scene
   */
  show(position, { trick, note = trick?.outcome, caption = "", accounts = [], picked, stamp }) {
    this.#caption.textContent = caption;
    this.#note.textContent = note ?? "";
    fill(this.#centre, position.kitty && spreadCards(position.kitty), stamp && paragraph("stamp", stamp));
    this.node.classList.toggle("burying", Boolean(position.kitty));
    this.#seats.forEach((place, seat) => {
      const isOnTurn = seat === position.turn;
      const play = trick?.plays.find((made) => made.seat === seat);
      const call = position.trump ? null : position.auction.calls.filter((made) => made.seat === seat).at(-1);
      const cards = isOnTurn && picked ? picked : play?.cards;
      fill(place.plate, ...plate(position, seat, accounts[seat]));
      fill(
        place.open,
        seat !== ME && position.cardsLeft[seat] > 0 && position.open && spreadCards(position.open[seat]),
      );
      place.plate.classList.toggle("on-turn", isOnTurn);
      place.played.classList.toggle("picked", cards === picked);
      place.played.classList.toggle("winning", Boolean(play) && seat === trick?.winning);
      const shown = JSON.stringify([trick?.number, cards, call]);
      if (shown === place.shown) return;
      place.shown = shown;
      fill(
        place.played,
        cards && spreadCards(cards),
        play && marks(play.mark),
        call && paragraph("call", call.words),
      );
    });
  }
}

/**
 * @param {Position} position
 * @param {number} seat
 * @param {string | undefined} account
 */
function plate({ declarer, trump, cardsLeft }, seat, account) {
  return [
    seat === declarer && element("i", { className: "declarer" }, say("web.declarer_badge")),
    element("b", {}, setup.seats[seat].label),
    trump &&
      seat !== ME &&
      cardsLeft[seat] > 0 &&
      element("span", { className: "left" }, say("web.cards_left", { count: cardsLeft[seat] })),
    account && element("span", { className: "account" }, account),
  ];
}

/**
 * The styles show the last only while the play is winning.
 * @param {string} mark
 */
function marks(mark) {
  return div(
    "marks",
    mark && element("i", {}, mark),
    element("i", { className: "highest" }, say("web.winning")),
  );
}
