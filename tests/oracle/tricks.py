"""Leading, following and winning."""

from tests.oracle.game import TRUMPS, Game, holds
from tests.oracle.shapes import (
    Tractor,
    best_quality,
    exact_matches,
    pairs_in,
    parts_of,
    tractor_lengths,
    tractors_in,
)

BELOW_EVERY_RANK = -1


class Illegal(Exception):
    def __init__(self, seat: int, fault: str) -> None:
        super().__init__(seat, fault)
        self.seat = seat
        self.fault = fault


class Lead:
    """A lead that stands."""

    def __init__(self, game: Game, cards: list[str]) -> None:
        self.cards = cards
        self.suit = game.suit[cards[0]]
        self.parts = parts_of(game, cards)
        self.tractor_lengths = tractor_lengths(self.parts)
        self.pair_count = len(pairs_in(cards))


def judge(game: Game, hands: list[list[str]], plays: list[list[str]]) -> tuple[Lead, int]:
    """The lead that stood and the winner's place; the leader comes first in `hands` and `plays`."""
    if fault := lead_fault(game, hands[0], plays[0]):
        raise Illegal(0, fault)
    lead = standing_lead(game, plays[0], hands[1:])
    for seat in (1, 2, 3):
        if fault := follow_fault(game, lead, hands[seat], plays[seat]):
            raise Illegal(seat, fault)
    return lead, winner(game, lead, plays[1:])


def lead_fault(game: Game, hand: list[str], cards: list[str]) -> str | None:
    if not holds(hand, cards):
        return "cards not held"
    if len({game.suit[card] for card in cards}) != 1:
        return "lead not of one suit"
    return None


def standing_lead(game: Game, cards: list[str], other_hands: list[list[str]]) -> Lead:
    lead = Lead(game, cards)
    if len(lead.parts) == 1:
        return lead
    rivals = [game.of_suit(hand, lead.suit) for hand in other_hands]
    beaten = [part for part in lead.parts if any(beats(game, rival, part) for rival in rivals)]
    if not beaten:
        return lead
    return Lead(game, min(beaten, key=lambda part: (len(part), game.rank[part[-1]])))  # the first of equals


def beats(game: Game, held: list[str], part: list[str]) -> bool:
    """Whether cards of the suit hold something of the part's shape, and strictly higher."""
    if len(part) == 1:
        ranks = [game.rank[card] for card in held]
    elif len(part) == 2:
        ranks = [game.rank[pair] for pair in pairs_in(held)]
    else:
        as_long = [tractor for tractor in tractors_in(game, pairs_in(held)) if 2 * len(tractor) == len(part)]
        ranks = [drawn_rank(game, tractor) for tractor in as_long]
    return any(rank > game.rank[part[-1]] for rank in ranks)


def drawn_rank(game: Game, tractor: Tractor) -> int:
    """The rank of a tractor that was not led."""
    if tractor == ["LJ", "BJ"] and game.options.drawn_joker_tractor == "lowest":
        return BELOW_EVERY_RANK
    return game.rank[tractor[-1]]


def follow_fault(game: Game, lead: Lead, hand: list[str], play: list[str]) -> str | None:
    if not holds(hand, play):
        return "cards not held"
    if len(play) != len(lead.cards):
        return "wrong number of cards"
    held, played = game.of_suit(hand, lead.suit), game.of_suit(play, lead.suit)
    if len(played) < min(len(held), len(lead.cards)):
        return "suit withheld"
    if lead.pair_count and len(pairs_in(played)) < min(len(pairs_in(held)), lead.pair_count):
        return "pair withheld"
    if best_quality(game, played, lead.tractor_lengths) < best_quality(game, held, lead.tractor_lengths):
        return "tractor withheld"
    return None


def winner(game: Game, lead: Lead, follows: list[list[str]]) -> int:
    led_top = max(game.rank[part[-1]] for part in lead.parts if len(part) == len(lead.parts[0]))
    best, place = (False, led_top), 0
    for seat, play in enumerate(follows, 1):
        power = strength(game, lead, play)
        if power is not None and power > best:
            best, place = power, seat
    return place


def strength(game: Game, lead: Lead, play: list[str]) -> tuple[bool, int] | None:
    """Whether a play ruffs, and its rank; None if it does not compete."""
    suits = {game.suit[card] for card in play}
    pairs = pairs_in(play)
    if suits not in ({lead.suit}, {TRUMPS}) or len(pairs) < lead.pair_count:
        return None
    if lead.tractor_lengths:
        ranks = [drawn_rank(game, split[0]) for split in exact_matches(game, pairs, lead.tractor_lengths)]
    else:
        ranks = [game.rank[card] for card in (pairs if lead.pair_count else play)]
    return (suits != {lead.suit}, max(ranks)) if ranks else None
