"""Random tricks in which the hard rules come up: a fair deal almost never gives two tractors to one hand."""

from collections.abc import Iterator
from dataclasses import dataclass
from random import Random

from tests.oracle.game import DECK, FACES, SUITS, TRUMPS, Game, without
from tests.oracle.random_play import random_follow, random_lead
from tests.oracle.shapes import best_quality, pairs_in, parts_of
from tests.oracle.tricks import Lead, lead_fault, standing_lead, strength

HAND_SIZES = [1, 2, 3, 4, 4, 5, 6, 6, 7, 8, 8, 8, 9, 10, 10, 12, 12, 14, 16, 25]
MISTAKE_RATE = 0.1


@dataclass
class Position:
    hands: list[list[str]]
    plays: list[list[str]]


def random_position(rng: Random, game: Game) -> Position:
    """Four hands and four plays, the leader's first. Some plays are illegal, mostly by a narrow margin."""
    led_suit = rng.choice([TRUMPS, rng.choice([suit for suit in SUITS if suit != game.trump])])
    hands = rich_hands(rng, game, led_suit, rng.choice(HAND_SIZES))
    attempted = _lead(rng, game, hands[0], led_suit)
    if lead_fault(game, hands[0], attempted):
        return Position(hands, [attempted, *(hand[: len(attempted)] for hand in hands[1:])])
    lead = standing_lead(game, attempted, hands[1:])
    return Position(hands, [attempted, *(_follow(rng, game, lead, hand) for hand in hands[1:])])


def rich_hands(rng: Random, game: Game, led_suit: str, size: int) -> list[list[str]]:
    stock = dict.fromkeys(FACES, 2)
    hands: list[list[str]] = [[], [], [], []]
    suits = [led_suit] + [rng.choice([led_suit, led_suit, TRUMPS, TRUMPS, None]) for _ in range(3)]
    ladders = {
        suit: sorted(game.of_suit(FACES, suit), key=game.rank.__getitem__) for suit in (led_suit, TRUMPS)
    }
    pair_rate, top_rate = rng.choice([0.5, 0.8, 1.0]), rng.choice([0.1, 0.6])
    for _ in range(rng.randint(1, 2 + size // 2)):
        for hand, suit in zip(hands, suits, strict=True):
            if suit:
                # A run of neighbours, often from the top, where the 2s and jokers are.
                ladder = ladders[suit][-8:] if rng.random() < top_rate else ladders[suit]
                start = rng.randrange(len(ladder))
                for card in ladder[start : start + rng.randint(1, 5)]:
                    copies = min(2 if rng.random() < pair_rate else 1, stock[card], size - len(hand))
                    hand += [card] * copies
                    stock[card] -= copies
    rest = [card for card, copies in stock.items() for _ in range(copies)]
    rng.shuffle(rest)
    if rng.random() < 0.8:  # fill up from other suits first, which keeps voids and lets throws stand
        rest.sort(key=lambda card: game.suit[card] != led_suit)
    return [hand + [rest.pop() for _ in range(size - len(hand))] for hand in hands]


def _lead(rng: Random, game: Game, hand: list[str], suit: str) -> list[str]:
    held = game.of_suit(hand, suit)
    if rng.random() < MISTAKE_RATE / 3:
        return rng.sample(rng.choice([hand, DECK]), rng.randint(0, len(hand)))
    if not held or rng.random() < 0.2:
        return random_lead(rng, game, hand)
    parts = parts_of(game, held)
    chosen = rng.choice([parts[: rng.randint(1, 3)], rng.sample(parts, rng.randint(1, len(parts)))])
    return [card for part in chosen for card in part]


def _follow(rng: Random, game: Game, lead: Lead, hand: list[str]) -> list[str]:
    play = random_follow(rng, game, lead, hand)
    if (
        not game.of_suit(hand, lead.suit)
        and len(game.of_suit(hand, TRUMPS)) >= len(play)
        and rng.random() < 0.8
    ):
        play = random_follow(rng, game, _as_if_trumps(game, lead), hand)
    left = without(hand, play)
    spare_pairs, played_pairs = pairs_in(game.of_suit(left, lead.suit)), pairs_in(play)
    if lead.tractor_lengths and spare_pairs and played_pairs and rng.random() < 0.4:
        return without(play, [rng.choice(played_pairs)] * 2) + [rng.choice(spare_pairs)] * 2
    if left and rng.random() < MISTAKE_RATE:
        rng.shuffle(play)
        near = rng.choice(game.of_suit(left, lead.suit) or left)
        stranger = rng.choice(without(DECK, play))
        return rng.choice(
            [[*play[1:], card] for card in (near, near, rng.choice(left), stranger)]
            + [play[1:], [*play, near]]
        )
    return play


def _as_if_trumps(game: Game, lead: Lead) -> Lead:
    """Following this gives the trumps that come nearest to the lead's shape."""
    in_trumps = Lead(game, lead.cards)
    in_trumps.suit = TRUMPS
    return in_trumps


def hard_rules_in(game: Game, position: Position, lead: Lead) -> Iterator[str]:
    """The names of the hard rules that a legal trick called on."""
    attempted, *follows = position.plays
    powers = [power for play in follows if (power := strength(game, lead, play))]
    ruffs = [rank for is_ruff, rank in powers if is_ruff]
    due = [best_quality(game, game.of_suit(play, lead.suit), lead.tractor_lengths) for play in follows]
    failed = len(lead.cards) < len(attempted)
    jokers = ["LJ", "BJ"]
    came_up = {
        "throw stands": len(lead.parts) > 1,
        "throw fails": failed,
        "throw fails to a tractor": failed and len(lead.cards) > 2,
        "throw fails to one of equal 2s": failed
        and lead.cards[0][1] == "2"
        and len({card for card in attempted if game.rank[card] == game.rank[lead.cards[0]]}) > 1,
        "tractor led": bool(lead.tractor_lengths),
        "several tractors led": len(lead.tractor_lengths) > 1,
        "2 in a led tractor": any(len(part) > 2 and card[1] == "2" for part in lead.parts for card in part),
        "tractor drawn": any(due),
        "shorter tractor drawn": any(lengths and lengths[0] < lead.tractor_lengths[0] for lengths in due),
        "several tractors drawn": any(len(lengths) > 1 for lengths in due),
        "joker tractor drawn": 2 in lead.tractor_lengths
        and any(pairs_in(play)[-2:] == jokers for play in follows),
        "ruff": bool(ruffs),
        "over-ruff": bool(ruffs) and max(ruffs) > ruffs[0],
        "ruff of a throw with a tractor": bool(ruffs and lead.tractor_lengths) and len(lead.parts) > 1,
        "trumps fail to match": lead.suit != TRUMPS
        and len(ruffs) < sum(game.of_suit(play, TRUMPS) == play for play in follows),
        "tie among followers": len(set(powers)) < len(powers),
    }
    return (name for name, happened in came_up.items() if happened)
