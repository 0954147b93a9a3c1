/** The felt: the four seats, each with its last call or its cards in a trick. */

import { asText, spreadCards } from "../cards.js";
import { div, element, fill, paragraph, withRole } from "../dom.js";
import { withTerms } from "../rules.js";
import { ME, say, setup } from "../setup.js";
import { sound } from "./sounds.js";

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

const GATHER_MS = 350;
const ANNOUNCE_MS = 1600;
const CARDS_A_BACK = 5;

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
  /** @type {{position: Position, trick: Trick | null} | null} */
  #before = null;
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
    const before = this.#before;
    this.#before = { position, trick };
    const winner = before?.trick?.winner ?? null;
    if (winner !== null && before?.trick?.number !== trick?.number) this.#gather(winner);
    if (before && position.log.length > before.position.log.length)
      sound(trick?.winner === null ? "play" : "trick");
    if (before && position.trump && !before.position.trump && !position.log.length)
      this.#announce(position.trump);
    this.#caption.textContent = caption;
    this.#note.textContent = note ?? "";
    fill(
      this.#centre,
      position.kitty && spreadCards(position.kitty),
      stamp && withTerms(paragraph("stamp", stamp)),
    );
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

  /**
   * Slides copies of the cards on the felt to the seat that won them.
   * @param {number} winner
   */
  #gather(winner) {
    if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
    const [felt, goal] = [this.node, this.#seats[winner].plate].map((node) => node.getBoundingClientRect());
    for (const spread of this.node.querySelectorAll(".played > .spread")) {
      const { left, top, width } = spread.getBoundingClientRect();
      const copy = div("gathered");
      copy.append(spread.cloneNode(true));
      copy.ariaHidden = "true";
      Object.assign(copy.style, {
        left: `${left - felt.left}px`,
        top: `${top - felt.top}px`,
        width: `${width}px`,
      });
      this.node.append(copy);
      const end = {
        transform: `translate(${goal.left - left}px, ${goal.top - top}px) scale(0.4)`,
        opacity: 0,
      };
      copy.animate([{}, end], { duration: GATHER_MS, easing: "ease-in" }).onfinish = () => copy.remove();
    }
  }

  /** @param {string} trump */
  #announce(trump) {
    const suit = setup.suits.find(({ value }) => value === trump);
    const pip = element("b", { className: `suit-${trump}` }, asText(suit?.pip ?? ""));
    const banner = withRole(
      "status",
      div("announced", pip, say("web.trump_is", { suit: suit?.label ?? "" })),
    );
    this.node.append(banner);
    setTimeout(() => banner.remove(), ANNOUNCE_MS);
    sound("trump");
  }
}

/**
 * @param {Position} position
 * @param {number} seat
 * @param {string | undefined} account
 */
function plate({ declarer, trump, cardsLeft, names, open }, seat, account) {
  const held = seat === ME || open ? 0 : cardsLeft[seat];
  const backs = Array.from({ length: Math.ceil(held / CARDS_A_BACK) }, () => element("i"));
  return [
    div("face", seat === declarer && element("i", { className: "declarer" }, say("web.declarer_badge"))),
    div("who", element("b", {}, names[seat]), account && element("span", { className: "account" }, account)),
    held > 0 &&
      div(
        "backs",
        ...backs,
        trump && element("span", { className: "left" }, say("web.cards_left", { count: held })),
      ),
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
