"""Making candidate buries, by the player's quick rating alone.

A candidate is a row of three numbers: its trump, and the two planes of its 8 cards. The search tries only
natural buries, which keep the higher of two cards that are otherwise alike.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from baopen.cards import BIT_OF, KITTY_SIZE, POINTS_OF_RANK, RANKS, SUITS, Cards
from baopen.compiler.jit import kernel
from baopen.engine.dealing import deal_keys, uniforms
from baopen.engine.planes import DECK, Floats, Ints, Ints2D, Planes, natural, with_trump
from baopen.players.declaring import Declarer
from baopen.players.false_cards import natural_choice
from baopen.players.player import Player
from baopen.rules import Rules

Candidates = Ints
TRUMP, ONCE, TWICE = range(3)
SUIT_MASKS = tuple(Cards.of(suit + rank for rank in RANKS).once for suit in SUITS)
_POINT_MASKS = [(Cards.of(s + rank for s in SUITS).once, points) for rank, points in POINTS_OF_RANK.items()]

# These are set by hand; benchmarks/bury_challenge.py shows what the candidates miss.
# A trump whose own bury is rated this far behind the best is raced with that bury alone.
HOPELESS_TRUMP = 40
# A plan is a bonus for burying each card, in points of rating.
VOID_BONUS = 20.0
POINTS_BONUSES = (0.0, 1.0, -1.0)
RANDOM_BONUS = 5.0
PROMISING_FALSE_CARD = 0.5  # points of rating


@dataclass(frozen=True)
class BuryCandidates:
    """One player's ideas for one set of 33 cards."""

    player: Player
    cards: Cards
    rules: Rules

    def own(self, trump: int | None) -> Candidates:
        """The one row that the player would choose unaided."""
        declarer = Declarer((self.player.fast,))
        trumps, buries = declarer.choose_buries(np.array([self.cards.planes], np.int64), trump, self.rules)
        return np.column_stack([trumps, buries])

    def rate(self, candidates: Candidates) -> Floats:
        ratings = np.empty(len(candidates))
        for trump in set(candidates[:, TRUMP].tolist()):
            rows = candidates[:, TRUMP] == trump
            buries = np.ascontiguousarray(candidates[rows, ONCE:])
            ratings[rows] = self.player.rate_buries(np.array(self.cards.planes, np.int64), trump, buries)
        return ratings

    def swaps(self, candidates: Candidates) -> Candidates:
        """The natural form of every bury that is one card away from one of these."""
        return self.made_natural(self._swaps(candidates)[0])

    def made_natural(self, candidates: Candidates) -> Candidates:
        changed = candidates.copy()
        _make_natural(*self.cards.planes, changed)
        return changed

    def false_card(self, candidate: Candidates) -> Candidates:
        """The one row for the best rated false card in this bury, or none if the rating prefers none."""
        swaps = self._swaps(candidate)[0]
        variants = np.vstack([candidate, swaps[(self.made_natural(swaps) == candidate).all(axis=1)]])
        gains = self.rate(variants) - self.rate(candidate)
        return variants[[gains.argmax()] * bool(gains.max() >= PROMISING_FALSE_CARD)]

    def seeds(self, trump: int | None, random_starts: int) -> Candidates:
        """The player's own bury under each trump, and the best under each plan and some random ones."""
        own = np.concatenate([self.own(suit) for suit in (range(len(SUITS)) if trump is None else [trump])])
        ratings = self.rate(own)
        hopeful = own[ratings >= ratings.max() - HOPELESS_TRUMP]
        climbs = [
            self._climb(start, np.array(list(self._plans(start[TRUMP], random_starts)))) for start in hopeful
        ]
        return without_repeats(self.made_natural(np.concatenate([own, *climbs])))

    @property
    def _names(self) -> list[str]:
        return list(dict.fromkeys(self.cards))

    @property
    def _bits(self) -> Ints:
        return np.array([1 << BIT_OF[name] for name in self._names], np.int64)

    def _plans(self, trump: int, random_starts: int) -> Iterator[Floats]:
        """Each set of voids that 8 cards can make, with points buried, kept or left to the rating."""
        points = np.array([Cards.of([name]).points for name in self._names])
        sides = [mask for suit, mask in enumerate(SUIT_MASKS) if suit != trump and mask & self.cards.once]
        for count in range(len(sides) + 1):
            for mask in map(sum, combinations(sides, count)):
                if len(Cards(self.cards.once & mask, self.cards.twice & mask)) <= KITTY_SIZE:
                    yield from (
                        VOID_BONUS * ((self._bits & mask) > 0) + bonus * points for bonus in POINTS_BONUSES
                    )
        yield from RANDOM_BONUS * (
            2 * uniforms(deal_keys(0, "whims", 0, random_starts), "bonus", len(points)) - 1
        )

    def _climb(self, start: Candidates, plans: Floats) -> Candidates:
        """Follow each plan from `start` by its best swap while one gains; give every bury on the way."""
        reached = np.tile(start, (len(plans), 1))
        visited = [reached]
        for _ in range(KITTY_SIZE):
            swapped, plan, taken, put = self._swaps(reached)
            gains = np.full((len(plans), plans.shape[1] ** 2), -np.inf)
            gain = self.rate(swapped) - self.rate(reached)[plan] + plans[plan, put] - plans[plan, taken]
            gains[plan, taken * plans.shape[1] + put] = gain
            best = np.flatnonzero((gain > 0) & (taken * plans.shape[1] + put == gains.argmax(axis=1)[plan]))
            if not len(best):
                break
            reached, plans = swapped[best], plans[plan[best]]
            visited.append(reached)
        return np.concatenate(visited)

    def _swaps(self, candidates: Candidates) -> tuple[Ints, ...]:
        """The new candidates; and for each its source row, the card taken back and the card put in."""
        bits = self._bits
        once, twice = candidates[:, ONCE, None], candidates[:, TWICE, None]
        buried = (once & bits) > 0
        spare = (((self.cards.once & ~once) | (self.cards.twice & ~twice)) & bits) > 0
        source, taken, put = np.nonzero(buried[:, :, None] & spare[:, None, :] & (bits[:, None] != bits))
        trump, once, twice = candidates[source].T
        once, twice = once & ~(bits[taken] & ~twice), twice & ~bits[taken]
        return np.column_stack([trump, once | bits[put], twice | (once & bits[put])]), source, taken, put


@kernel
def _make_natural(once: int, twice: int, candidates: Ints2D) -> None:
    for i in range(len(candidates)):
        row = candidates[i]
        trump, buried = row[TRUMP], Planes(row[ONCE], row[TWICE])
        chosen = natural_choice(with_trump(Planes(once, twice), trump), with_trump(buried, trump), DECK)
        row[ONCE], row[TWICE] = natural(chosen, trump)


def without_repeats(*groups: Candidates) -> Candidates:
    """The rows of all the groups, in the order in which they first come."""
    return np.array(list(dict.fromkeys(map(tuple, np.concatenate(groups).tolist()))), np.int64)


def cards_of(candidate: Candidates) -> Cards:
    return Cards.from_planes(candidate[ONCE:])


def count_in(candidates: Candidates, mask: int) -> Ints:
    """How many cards of `mask` each candidate buries."""
    return np.asarray(np.bitwise_count(candidates[:, ONCE:] & mask).sum(axis=1, dtype=np.int64))


def points_in(candidates: Candidates) -> Ints:
    return np.asarray(sum(points * count_in(candidates, mask) for mask, points in _POINT_MASKS), np.int64)
