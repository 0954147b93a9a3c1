"""Constructing one deal that fits all that is known, or showing that there is none.

Bounds on single cards make a flow problem. A turn that binds several cards is mended only when a deal breaks
it, by trying each tighter bound that could mend it. So the search is complete, and nearly always one step.
"""

from collections.abc import Iterator
from itertools import combinations, islice
from random import Random
from typing import NamedTuple

import numpy as np

from baopen.cards import SEATS
from baopen.engine.planes import Ints, Planes, add, one_card, remove
from baopen.players.guessing.certain import FITS, TOO_STRONG, judge_turns, suit_of_turn, verdict_on
from baopen.players.guessing.history import PILES, History

MOST_ATTEMPTS = 20_000  # some seconds; only a history that is impossible in a tangled way comes near


class Bounds(NamedTuple):
    least: tuple[Planes, ...]
    most: tuple[Planes, ...]


def _each_card(plane: int) -> Iterator[int]:
    while plane:
        yield plane & -plane
        plane &= plane - 1


def _size(cards: Planes) -> int:
    return cards.once.bit_count() + cards.twice.bit_count()


def _holds(cards: Planes, part: Planes) -> bool:
    return not remove(part, cards).once


def _changed(piles: tuple[Planes, ...], pile: int, cards: Planes) -> tuple[Planes, ...]:
    return (*piles[:pile], cards, *piles[pile + 1 :])


class Dealer:
    """Deals the `unplayed` cards into piles of the given `sizes`."""

    def __init__(self, history: History, unplayed: Planes, sizes: list[int], luck: Random) -> None:
        self.history, self.unplayed, self.sizes, self.luck = history, unplayed, sizes, luck

    def deal(self, bounds: Bounds) -> Ints | None:
        attempts = islice(self._attempts(bounds), MOST_ATTEMPTS)
        return next((piles for piles in attempts if piles is not None), None)

    def _attempts(self, bounds: Bounds) -> Iterator[Ints | None]:
        piles = self._within(bounds)
        if piles is None:
            yield None
            return
        verdicts = np.empty(len(self.history.stood), np.int64)
        judge_turns(self.history, np.array(piles, np.int64), verdicts)
        remedies = [
            list(self._weaker(turn, bounds, piles) if verdict == TOO_STRONG else self._stronger(turn, bounds))
            for turn, verdict in enumerate(verdicts.tolist())
            if verdict != FITS
        ]
        yield None if remedies else np.array(piles, np.int64)
        fewest = min(remedies, key=len, default=[])
        for tighter in self.luck.sample(fewest, len(fewest)):
            yield from self._attempts(tighter)

    def _within(self, bounds: Bounds) -> tuple[Planes, ...] | None:
        piles, left = list(bounds.least), self.unplayed
        for least, most, size in zip(*bounds, self.sizes, strict=True):
            if not (_holds(left, least) and _holds(most, least) and _size(least) <= size):
                return None
            left = remove(left, least)
        room = [size - _size(cards) for size, cards in zip(self.sizes, piles, strict=True)]
        cards = [*_each_card(left.once), *_each_card(left.twice)]
        self.luck.shuffle(cards)
        order = self.luck.sample(range(PILES), PILES)
        for card in cards:
            if not _place(card, piles, room, bounds, order):
                return None
        return tuple(piles)

    def _verdict(self, turn: int, piles: tuple[Planes, ...]) -> int:
        return verdict_on(self.history, turn, np.array(piles, np.int64))

    def _weaker(self, turn: int, bounds: Bounds, piles: tuple[Planes, ...]) -> Iterator[Bounds]:
        """Strips the deal to the few cards that break the turn. Any deal that fits lacks one of them."""
        suit = suit_of_turn(self.history, turn)
        for seat in range(SEATS):
            spare = remove(piles[seat], bounds.least[seat])
            for card in *_each_card(spare.twice & suit), *_each_card(spare.once & suit):
                without = _changed(piles, seat, remove(piles[seat], one_card(card)))
                if self._verdict(turn, without) == TOO_STRONG:
                    piles = without
        for seat, most in enumerate(bounds.most[:SEATS]):
            for card in _each_card(remove(piles[seat], bounds.least[seat]).once & suit):
                fewer = Planes(most.once & ~(card & ~piles[seat].twice), most.twice & ~card)
                yield bounds._replace(most=_changed(bounds.most, seat, fewer))

    def _stronger(self, turn: int, bounds: Bounds) -> Iterator[Bounds]:
        """Each way for a seat to have held something that beats the failed part of a throw."""
        failed, suit = Planes(*self.history.stood[turn].tolist()), suit_of_turn(self.history, turn)
        for seat, least in enumerate(bounds.least[:SEATS]):
            played = Planes(*self.history.later[turn, seat].tolist())
            possible = add(bounds.most[seat], played)
            ranks = _each_card((possible.twice if failed.twice else possible.once) & suit)
            for plane in map(sum, combinations(ranks, failed.once.bit_count())):
                held = remove(Planes(plane, plane if failed.twice else 0), played)
                more = _changed(bounds.least, seat, Planes(least.once | held.once, least.twice | held.twice))
                if self._verdict(turn, more) == FITS:
                    yield bounds._replace(least=more)


def _place(card: int, piles: list[Planes], room: list[int], bounds: Bounds, order: list[int]) -> bool:
    """Gives a card to a pile with room. A full pile may take it too, if it can pass one on in turn."""
    paths: list[tuple[int, list[tuple[int, int]]]] = [(card, [])]
    unreached = list(order)
    for offered, path in paths:  # grows as it goes, breadth first
        for pile in unreached[:]:
            if taken := offered & remove(bounds.most[pile], piles[pile]).once:
                longer = [*path, (taken & -taken, pile)]
                if room[pile]:
                    room[pile] -= 1
                    _pass_along(longer, piles)
                    return True
                unreached.remove(pile)
                paths.append((remove(piles[pile], bounds.least[pile]).once, longer))
    return False


def _pass_along(path: list[tuple[int, int]], piles: list[Planes]) -> None:
    giver = None
    for card, taker in path:
        if giver is not None:
            piles[giver] = remove(piles[giver], one_card(card))
        piles[taker] = add(piles[taker], one_card(card))
        giver = taker
