"""The count that a good player keeps: what is certain, and what the guessed deals add to it."""

from collections.abc import Iterator
from itertools import islice

from baopen.advice.play.evaluator import LENGTH, PAIR, VOID, PlayFigures
from baopen.advice.results import CardCount, Holding, UnseenSuit
from baopen.cards import SEATS, SUITS, Cards
from baopen.engine.planes import SUIT_MASKS, TRUMP_SUIT, Ints
from baopen.game.auction import checked_seat
from baopen.game.view import View

TRUMPS = "trumps"
TOP_CARDS = 4


def _suits(trump: str | None) -> list[tuple[int, str | None]]:
    """Trumps, as None, and then the side suits; each with its number in the engine."""
    return [(TRUMP_SUIT, None), *enumerate(suit for suit in SUITS if suit != trump)]


def count_cards(view: View) -> CardCount:
    table = view.tables[0]
    unseen = view.unseen
    return CardCount(
        declarer_points=5 * int(table["declarer_fives"]),
        declarer_trump_points=5 * int(table["declarer_trump_fives"]),
        defender_points=5 * int(table["defender_fives"]),
        defender_trump_points=5 * int(table["defender_trump_fives"]),
        table_points=5 * int(table["trick_fives"]),
        held_points=view.hand.points,
        buried_points=view.bury.points if view.bury else None,
        buried_trump_points=view.bury.in_suit(None, view.trump).points if view.bury else None,
        unseen_points=unseen.points,
        suits=tuple(_unseen_suit(unseen, suit, view.trump) for _, suit in _suits(view.trump)),
    )


def _unseen_suit(unseen: Cards, suit: str | None, trump: str | None) -> UnseenSuit:
    cards = unseen.in_suit(suit, trump)
    from_the_top = sorted(cards, key=lambda card: card not in ("BJ", "LJ", f"{trump}2"))
    return UnseenSuit(suit or TRUMPS, len(cards), cards.points, Cards.of(islice(from_the_top, TOP_CARDS)))


def holdings_of(view: View, possible: Ints, figures: PlayFigures, group: int) -> Iterator[Holding]:
    """`possible` are the cards that each pile may hold."""
    for step in range(1, SEATS):
        pile = (view.seat - checked_seat(view.declarer) + step) % SEATS
        for number, suit in _suits(view.trump):
            yield Holding(
                seat=step,
                suit=suit or TRUMPS,
                length=figures.holdings.estimate((pile, number, LENGTH)),
                void=figures.holdings.grouped_rate((pile, number, VOID), group),
                pair=figures.holdings.grouped_rate((pile, number, PAIR), group),
                known_void=not possible[pile, 0] & SUIT_MASKS[number],
            )
