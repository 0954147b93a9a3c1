"""Counting the cards that plays show each seat to have held."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from baopen.cards import HAND_SIZE, SEATS, Cards
from baopen.errors import InputError
from baopen.game.auction import USER
from baopen.game.play import Turn
from baopen.game.seen_plays import SeenPlays, seat_in_prose, trick_of
from baopen.messages import Message, message

COPIES = 2


def played_by(seat: int, history: Iterable[Turn]) -> Cards:
    return Cards.of(card for turn in history if turn.seat == seat for card in turn.stood)


def hand_at_start(hand: Cards, seen: SeenPlays) -> Cards:
    """The 25 cards that the user began play with, from those or from the ones held now."""
    if len(hand) == HAND_SIZE:
        return hand
    own = {index: turn.stood for index, turn in enumerate(seen.history) if turn.seat == USER}
    left = HAND_SIZE - sum(map(len, own.values()))
    if len(hand) != left:
        key = "history.hand_size" if left == HAND_SIZE else "history.hand_size_now"
        raise InputError(key, left=left, count=len(hand), cards=str(hand))
    for index, stood in own.items():
        if card := next((card for card in stood if hand.count(card) + stood.count(card) > COPIES), None):
            raise seen.error(index, message("history.third_own_copy", card=card))
        hand += stood
    return hand


def cards_shown(seen: SeenPlays, hands: Mapping[int, Cards], bury: Cards) -> list[Cards]:
    """All that each seat is known to have begun play with: its entry in `hands`, or else what it has shown.

    Refuses a third copy of a card, a card that a given hand lacks, and more cards than a hand holds.
    """
    places: defaultdict[str, list[Message]] = defaultdict(list)
    piles = [(hand, message("history.hand_of", seat=seat_in_prose(seat))) for seat, hand in hands.items()]
    for pile, place in (*piles, (bury, message("play.the_bury"))):
        if problem := _note_place(places, pile, place):
            raise InputError("notation.within", what=place, problem=problem)
    begun = [hands.get(seat, Cards()) for seat in range(SEATS)]
    held = list(begun)
    for index, (seat, attempted, stood) in enumerate(seen.history):
        new, who = attempted - held[seat], seat_in_prose(seat)
        if new and seat in hands:
            raise seen.error(index, _not_held(seen.history[:index], seat, next(iter(new)), hands[seat]))
        if problem := _note_place(places, new, message("history.play_of", seat=who, trick=trick_of(index))):
            raise seen.error(index, problem)
        begun[seat] += new
        if len(begun[seat]) > HAND_SIZE:
            raise seen.error(index, message("history.too_many_shown", seat=who, count=len(begun[seat])))
        held[seat] = held[seat] + new - stood
    return begun


def _note_place(places: defaultdict[str, list[Message]], cards: Cards, place: Message) -> Message | None:
    """Notes where `cards` were seen. Returns the problem if one of them is a third copy."""
    for card in cards:
        if len(places[card]) == COPIES:
            first, second = places[card]
            others = (first,) if first == second else (first, second)
            return message("history.third_copy", card=card, places=others)
        places[card].append(place)
    return None


def _not_held(earlier: list[Turn], seat: int, card: str, hand: Cards) -> Message:
    who = seat_in_prose(seat)
    gone = [index for index, turn in enumerate(earlier) if turn.seat == seat and turn.stood.count(card)]
    if gone:
        return message("history.already_played", seat=who, card=card, trick=trick_of(gone[-1]))
    return message("history.held_one" if hand.count(card) else "history.never_held", seat=who, card=card)
