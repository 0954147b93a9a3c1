"""The cards, and what a trump suit and the options make of them."""

from dataclasses import dataclass
from itertools import product

SUITS = ["S", "H", "C", "D"]
RANKS = ["3", "4", "5", "6", "7", "8", "9", "T", "J", "Q", "K", "A"]
FACES = [suit + rank for suit in SUITS for rank in ["2", *RANKS]] + ["LJ", "BJ"]
DECK = FACES * 2
TRUMPS = "trumps"


@dataclass(frozen=True)
class Options:
    twos_in_tractors: bool = True
    drawn_joker_tractor: str = "highest"
    buried_trump_points_count: bool = True
    half_slam_needs_last_trick: bool = False
    special_scores_subtract_bid: bool = False


USUAL_OPTIONS = Options()
YES_NO = (True, False)
ALL_OPTIONS = [Options(*values) for values in product(YES_NO, ("highest", "lowest"), YES_NO, YES_NO, YES_NO)]


class Game:
    """The suit and rank of every card. Consecutive cards differ by one in rank."""

    def __init__(self, trump: str, options: Options) -> None:
        self.trump = trump
        self.options = options
        self.suit = {
            card: TRUMPS if card[0] in (trump, "L", "B") or card[1] == "2" else card[0] for card in FACES
        }
        self.rank = {suit + rank: index for suit in SUITS for index, rank in enumerate(RANKS)}
        ace = self.rank["SA"]
        self.rank |= {suit + "2": ace + 1 for suit in SUITS}
        self.rank |= {trump + "2": ace + 2, "LJ": ace + 3, "BJ": ace + 4}

    def of_suit(self, cards: list[str], suit: str) -> list[str]:
        return [card for card in cards if self.suit[card] == suit]

    def joins_tractors(self, card: str) -> bool:
        return card[1] != "2" or self.options.twos_in_tractors

    def trump_points(self, cards: list[str]) -> int:
        return points(self.of_suit(cards, TRUMPS))


def points(cards: list[str]) -> int:
    return sum({"5": 5, "T": 10, "K": 10}.get(card[1], 0) for card in cards)


def holds(hand: list[str], cards: list[str]) -> bool:
    return all(cards.count(card) <= hand.count(card) for card in cards)


def without(cards: list[str], removed: list[str]) -> list[str]:
    left = list(cards)
    for card in removed:
        left.remove(card)
    return left
