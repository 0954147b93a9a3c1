"""Shuffles before the play in which some facts are true, each exactly as likely as it is among all shuffles.

A *source* deals so that as many of the facts as it can are true. Deals that break any other are thrown away.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import perm, prod
from typing import Self

import numpy as np
from numpy.typing import NDArray

from baopen.cards import DECK, HAND_SIZE, KITTY_SIZE, SEATS, Cards
from baopen.engine.dealing import deal_around, deal_cards, deal_keys, later_keys, uniforms
from baopen.engine.planes import Ints
from baopen.errors import InputError
from baopen.game.auction import USER
from baopen.messages import message
from baopen.notation.facts import ANY, KITTY, TRUMPS, Counts, Fact, Holds, Lacks, Length
from baopen.players.counts import MOST_OF_FEATURE
from baopen.rules import Rules
from baopen.simulation.count import Count, count_for
from baopen.simulation.given import HOLDERS, Ways, conflict_among, culprits, name_of, ways_around
from baopen.simulation.intervals import Estimate, rate_interval
from baopen.simulation.runner import CHUNK_DEALS
from baopen.simulation.settings import Settings

PILE_SIZES = (HAND_SIZE,) * SEATS + (KITTY_SIZE,)
# The most tries for each deal kept. Advice shuffles many times for each playout, so it allows fewer.
MOST_TRIES, MOST_TRIES_FOR_ADVICE = 5000, 200
SURVEY_DEALS = 40 * MOST_TRIES
TRIES_AT_ONCE = 50_000
TRIES_A_PLAYOUT, SMALLEST_CHUNK = 20, 60  # So many tries take as long as a playout.


@dataclass(frozen=True)
class _AroundKnown:
    """A source of the unseen cards, which meets every fact about one holder's cards or suits."""

    known: Cards
    ways: Ways

    @property
    def share(self) -> float:
        return self.ways.count / ways_around(self.known, ()).count

    def deal(self, keys: Ints) -> tuple[Ints, NDArray[np.bool_]]:
        deals = np.repeat(deal_cards(keys[:1], np.array(self.known.planes, np.int64)), len(keys), axis=0)
        unseen = np.flatnonzero(self.ways.sizes)
        deals[:, np.take(HOLDERS, unseen)] = self.ways.draw(keys)[:, unseen]
        return deals, np.ones(len(keys), np.bool_)


@dataclass(frozen=True)
class _AroundHeld:
    """A source of whole deals. It gives each pile the cards that it is said to hold, and shuffles the rest.

    If a pile gets both copies of a card of which it was given one, either could have been that one. Such a
    deal comes up twice too often, so it is kept half the time.
    """

    held: tuple[Cards, ...]

    @classmethod
    def of(cls, facts: Sequence[Fact]) -> Self | None:
        """None if the decks, or the piles, have no room for those cards."""
        held = [Cards()] * len(PILE_SIZES)
        for fact in facts:
            if isinstance(fact, Holds) and fact.holder != ANY:
                held[fact.holder] += fact.cards - held[fact.holder]
        has_third = any(sum(cards.count(card) for cards in held) > 2 for pile in held for card in pile)
        return None if has_third or any(map(int.__gt__, map(len, held), PILE_SIZES)) else cls(tuple(held))

    @property
    def share(self) -> float:
        placed = prod(map(perm, PILE_SIZES, map(len, self.held))) / perm(len(DECK), sum(map(len, self.held)))
        singly = {card for cards in self.held for card in cards if cards.count(card) == 1}
        return float(placed * 2 ** len(singly))

    def deal(self, keys: Ints) -> tuple[Ints, NDArray[np.bool_]]:
        held = np.array([cards.planes for cards in self.held], np.int64)
        deals = deal_around(keys, held)
        doubled = np.bitwise_count(deals[..., 1] & held[:, 0] & ~held[:, 1]).sum(axis=1)
        return deals, uniforms(keys, "doubled", 1)[:, 0] < 0.5**doubled


@dataclass(frozen=True)
class FittingShuffles:
    """`kept` is the share of the source's deals that fit."""

    source: _AroundKnown | _AroundHeld
    facts: tuple[Fact, ...]
    count: Count
    rules: Rules
    kept: Estimate

    @classmethod
    def of(cls, known: Cards, facts: Sequence[Fact], settings: Settings) -> Self:
        """`known` is the hand, the hand and kitty, or nothing. Facts that too few deals fit are refused."""
        for fact in facts:
            if known and (fact.holder == USER or (fact.holder == KITTY and len(known) > HAND_SIZE)):
                raise InputError("given.in_sight", fact=name_of(fact))
            if isinstance(fact, Counts) and fact.fewest > (most := MOST_OF_FEATURE[fact.feature]):
                raise InputError("given.beyond_any_hand", fact=name_of(fact), most=most)
        needs_count = any(isinstance(fact, Counts) and fact.feature == "count" for fact in facts)
        count = count_for(settings) if needs_count else Count({})
        most_tries = MOST_TRIES_FOR_ADVICE if known else MOST_TRIES

        def surveyed(some: Sequence[Fact]) -> Self | None:
            if not (source := _source(known, some)):
                return None
            left = tuple(fact for fact in some if not (known and _is_plain(fact)))
            shuffles = cls(source, left, count, settings.rules, Estimate(1.0, 1.0, 1.0))
            if not left:
                return shuffles
            _, fit = shuffles._try(deal_keys(0, "facts", 0, SURVEY_DEALS))
            kept = rate_interval(int(fit.sum()), SURVEY_DEALS)
            return replace(shuffles, kept=kept) if kept.mean * most_tries >= 1 else None

        if found := surveyed(facts):
            return found
        if not _source(known, facts):
            beside = message("given.your_cards" if known else "given.two_decks")
            raise conflict_among(facts, lambda some: bool(_source(known, some)), beside)
        too_rare = culprits(facts, lambda some: bool(surveyed(some)))
        raise InputError("given.too_rare", facts=too_rare, tries=most_tries)

    @property
    def occurs(self) -> Estimate:
        """The share of all shuffles that fit, or of all those with the known cards."""
        return self.kept.times(self.source.share)

    @property
    def chunk_size(self) -> int:
        """A number of deals that takes about as long as a usual chunk."""
        return max(SMALLEST_CHUNK, round(CHUNK_DEALS * min(1, TRIES_A_PLAYOUT * self.kept.mean)))

    def __call__(self, keys: Ints) -> Ints:
        """Deals in the form that `deal_cards` gives. Each is the first that fits of its own key's tries."""
        deals, fit = self._try(keys)
        waiting, tried = np.flatnonzero(~fit), 1
        while len(waiting):
            tries = max(1, min(round(0.5 / self.kept.mean), TRIES_AT_ONCE // len(waiting)))
            more, fit = self._try(later_keys(keys[waiting], tried, tries).ravel())
            fit = fit.reshape(-1, tries)
            deals[waiting] = more[np.arange(len(waiting)) * tries + fit.argmax(axis=1)]
            waiting, tried = waiting[~fit.any(axis=1)], tried + tries
        return deals

    def _try(self, keys: Ints) -> tuple[Ints, NDArray[np.bool_]]:
        deals, fit = self.source.deal(keys)
        for fact in self.facts:
            holders = slice(1, SEATS) if fact.holder == ANY else slice(fact.holder, fact.holder + 1)
            fit[fit] = self._is_true(fact, deals[fit, holders]).any(axis=1)
        return deals, fit

    def _is_true(self, fact: Fact, piles: Ints) -> NDArray[np.bool_]:
        if isinstance(fact, Holds):
            return np.asarray((piles & fact.cards.planes == fact.cards.planes).all(axis=-1))
        if isinstance(fact, Lacks):
            once, twice = fact.cards.planes
            return np.asarray((piles[..., 0] & once & ~twice) | (piles[..., 1] & twice) == 0)
        if isinstance(fact, Length) and fact.suit != TRUMPS:
            amounts = np.bitwise_count(piles & DECK.in_suit(fact.suit, None).once).sum(axis=-1)
        else:
            feature = fact.feature if isinstance(fact, Counts) else TRUMPS
            amounts = self.count.with_features(piles, self.rules)[feature]
        return np.asarray((fact.fewest <= amounts) & (amounts <= fact.most))


def _is_plain(fact: Fact) -> bool:
    """Whether it is about the cards or the suits of one holder."""
    counts_trumps = isinstance(fact, Length) and fact.suit == TRUMPS
    return not (fact.holder == ANY or isinstance(fact, Counts) or counts_trumps)


def _source(known: Cards, facts: Sequence[Fact]) -> _AroundKnown | _AroundHeld | None:
    if not known:
        return _AroundHeld.of(facts)
    ways = ways_around(known, [*filter(_is_plain, facts)])
    return _AroundKnown(known, ways) if ways.count else None


def under_facts(settings: Settings, facts: Sequence[Fact]) -> tuple[Settings, FittingShuffles | None]:
    """Settings whose whole deals fit the facts, and the shuffles that they use if there are any facts."""
    fitting = FittingShuffles.of(Cards(), facts, settings) if facts else None
    return replace(settings, shuffle=fitting or deal_cards), fitting
