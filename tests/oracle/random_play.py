"""Legal plays chosen at random."""

from random import Random

from tests.oracle.game import Game, without
from tests.oracle.shapes import arrangements, pairs_in, quality, tractors_in
from tests.oracle.tricks import Lead


def random_lead(rng: Random, game: Game, hand: list[str]) -> list[str]:
    """A single, a pair, a tractor or a throw."""
    card = rng.choice(hand)
    held = game.of_suit(hand, game.suit[card])
    shape = rng.choice(["single", "pair", "tractor", "throw"])
    if shape == "throw":
        return rng.sample(held, rng.randint(1, len(held)))
    if shape == "tractor" and (tractors := tractors_in(game, pairs_in(held))):
        return rng.choice(tractors) * 2
    if shape != "single" and (pairs := pairs_in(held)):
        return [rng.choice(pairs)] * 2
    return [card]


def random_follow(rng: Random, game: Game, lead: Lead, hand: list[str]) -> list[str]:
    held = game.of_suit(hand, lead.suit)
    if len(held) <= len(lead.cards):
        return held + rng.sample(without(hand, held), len(lead.cards) - len(held))
    pairs, due = pairs_in(held), []
    if lead.tractor_lengths:
        ways = list(arrangements(game, pairs, lead.tractor_lengths))
        best = max(map(quality, ways))
        due = [
            pair for tractor in rng.choice([way for way in ways if quality(way) == best]) for pair in tractor
        ]
    due += rng.sample(without(pairs, due), min(len(pairs), lead.pair_count) - len(due))
    return due * 2 + rng.sample(without(held, due * 2), len(lead.cards) - 2 * len(due))
