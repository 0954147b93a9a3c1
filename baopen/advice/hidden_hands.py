"""Dealing the cards that the user cannot see, as the auction makes them likely and any facts allow."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import permutations
from math import ceil, inf
from typing import TYPE_CHECKING, ClassVar, NamedTuple, Self

import numpy as np

from baopen.cards import SEATS, Cards
from baopen.engine.dealing import KITTY, deal_cards, deal_keys, uniforms
from baopen.engine.planes import Floats, Ints, in_trump_layout
from baopen.game.auction import USER, Auction, seat_name
from baopen.game.record import DealRecord
from baopen.messages import Message, message
from baopen.notation.facts import Fact
from baopen.players.bidding.reading import RIVAL_SEATS, Rival, read_rivals, survey_keys
from baopen.simulation.intervals import Estimate
from baopen.simulation.playout import play_out
from baopen.simulation.runner import Chunk
from baopen.simulation.settings import Settings

if TYPE_CHECKING:
    from baopen.simulation.shuffles import FittingShuffles

# These are set by hand; benchmarks/bid_calibration.py and advice_coverage.py check the result.
# Shuffling is cheaper than a playout, but not free: these bound the work on an unlikely auction.
SHUFFLES_PER_PLAYOUT = 8
MOST_SHUFFLES = 64
# No shuffle counts for more than this many average ones, or a handful would decide a wild auction.
HEAVIEST_SHUFFLE = 600
_SEATINGS = np.array(list(permutations(range(len(RIVAL_SEATS)))))

Dealt = tuple[Ints, int]  # the cards and the key of one deal


class WeightedDeals(NamedTuple):
    """Deals with their random keys, the rivals' strengths [n, 3], and their weights in any mean."""

    cards: Ints
    keys: Ints
    strengths: Floats
    weights: Floats


@dataclass(frozen=True)
class HiddenHands:
    """Deals around the user's `known` cards: the hand, or the hand and the kitty."""

    settings: Settings
    known: Cards
    auction: Auction
    rivals: tuple[Rival, ...]
    facts: tuple[Fact, ...]
    shuffles: int = 1  # for each deal kept, so that the kept deals have about equal weights
    heaviest: float = inf
    fitting: "FittingShuffles | None" = None  # where facts are given

    @classmethod
    def after(cls, auction: Auction, known: Cards, settings: Settings, facts: Sequence[Fact] = ()) -> Self:
        keys, bidder = survey_keys(), settings.opponents.bidder
        strengths = bidder.strength(deal_cards(keys, known.planes)[:, 1:SEATS])
        rivals = read_rivals(auction, bidder.strategy, settings.boldness, strengths.ravel())
        hidden = cls(settings, known, auction, rivals, tuple(facts))
        if facts:
            from baopen.simulation.shuffles import FittingShuffles  # It is slow to load, and seldom needed.

            # The rivals are read without the facts, which only rule deals out.
            hidden = replace(hidden, fitting=FittingShuffles.of(known, facts, settings))
            strengths = bidder.strength(hidden._shuffle(keys)[:, 1:SEATS])
        weights = hidden._likelihood_of_seatings(strengths).mean(axis=0)
        # Capping lowers the average and so the cap, which settles within a few passes.
        for _ in range(10):
            weights = np.minimum(weights, heaviest := HEAVIEST_SHUFFLE * float(weights.mean()))
        unevenness = float((weights**2).mean() / weights.mean() ** 2)
        return replace(hidden, shuffles=ceil(2 * unevenness - 1.2), heaviest=heaviest)

    @property
    def occurs(self) -> Estimate | None:
        """How often the facts are true of a shuffle, if any were given."""
        return self.fitting.occurs if self.fitting else None

    def cautions(self) -> Iterator[Message]:
        """Warns of each rival whose calls are out of character."""
        for seat, rival in zip(RIVAL_SEATS, self.rivals, strict=True):
            if rival.out_of_character:
                bolder, name = rival.boldness > self.settings.boldness, seat_name(seat)
                yield message("advice.unlikely_bid" if bolder else "advice.unlikely_pass", seat=name)

    def draw(self, stream: str, chunk: Chunk, kitty: Cards | None = None) -> WeightedDeals:
        """The chunk's deals. They depend on the seed, the stream and the chunk, and on nothing else.

        `kitty` says which of 33 known cards to put in the kitty's place.
        """
        shuffles = min(self.shuffles, SHUFFLES_PER_PLAYOUT * chunk.replays, MOST_SHUFFLES)
        keys = deal_keys(self.settings.seed, stream, chunk.first * MOST_SHUFFLES, chunk.count * shuffles)
        cards = self._shuffle(keys)
        if kitty:
            cards[:, USER], cards[:, KITTY] = (self.known - kitty).planes, kitty.planes
        strengths = self.settings.opponents.bidder.strength(cards[:, 1:SEATS])
        if not chunk.count or all(rival.silent for rival in self.rivals):
            return WeightedDeals(cards, keys, strengths, np.ones(chunk.count))

        # One shuffle gives a deal for each seating of its three hands; at most one is kept.
        cumulative = self._likelihood_of_seatings(strengths).cumsum(axis=0)
        draws = uniforms(keys, "keep", 2)
        likelihood = np.minimum(cumulative[-1] / len(cumulative), self.heaviest)
        kept, weights = _keep_likeliest(likelihood, draws[:, 0], chunk.count)
        seating = self._seatings[(cumulative[:, kept] < draws[kept, 1] * cumulative[-1, kept]).sum(axis=0)]
        seated = cards[kept]
        seated[:, 1:SEATS] = cards[kept[:, None], 1 + seating]
        return WeightedDeals(seated, keys[kept], strengths[kept[:, None], seating], weights / shuffles)

    def record(
        self, deal: Dealt, auction: Auction, trump: int | None = None, bury: Ints | None = None
    ) -> DealRecord:
        """Plays one deal after a finished auction. By default, the declarer chooses the trump and bury."""
        (cards, key), seats, rules = deal, self.settings.seats, self.settings.rules
        *hands, kitty = map(Cards.from_planes, cards)
        dealt = rules, tuple(hands), kitty, auction.first_bidder, auction.calls
        if auction.declarer is None or auction.high is None:
            return DealRecord(*dealt)
        outcomes = play_out(cards, np.array([key]), seats, rules, auction.declarer, trump, bury, record=True)
        [contract], score = outcomes.contracts(), outcomes.score(auction.high).item()
        return DealRecord(*dealt, auction.declarer, auction.high, *contract, score)

    def each_deal(self, stream: str, chunks: Iterable[Chunk], kitty: Cards | None = None) -> Iterator[Dealt]:
        for chunk in chunks:
            deals = self.draw(stream, chunk, kitty)
            yield from zip(deals.cards, deals.keys, strict=True)

    @property
    def _seatings(self) -> Ints:
        """The orders in which a shuffle's three hands may be seated. Facts tie each hand to its seat."""
        return _SEATINGS[:1] if self.fitting else _SEATINGS

    def _shuffle(self, keys: Ints) -> Ints:
        return self.fitting(keys) if self.fitting else deal_cards(keys, self.known.planes)

    def _likelihood_of_seatings(self, strengths: Floats) -> Floats:
        by_hand = np.ascontiguousarray(strengths.T)
        likelihood = np.ones((len(self._seatings), len(strengths)))
        for rival, hands in zip(self.rivals, self._seatings.T, strict=True):
            if not rival.silent:
                likelihood *= rival.likelihood(by_hand)[hands]
        return likelihood


class Sample(NamedTuple):
    """Deals as planes [deal, pile, 2] in the trump's layout, declarer first, with keys and weights."""

    deals: Ints
    keys: Ints
    weights: Floats


@dataclass(frozen=True)
class HandsAfterBury:
    """The deals behind advice on the bury, as they stand at the opening lead after this trump and bury."""

    hidden: HiddenHands
    trump: int
    bury: Cards
    group: ClassVar[int] = 1

    def draw(self, stream: str, chunk: Chunk) -> Sample:
        cards, keys, _, weights = self.hidden.draw(stream, chunk, kitty=self.bury)
        return Sample(in_trump_layout(cards, self.trump), keys, weights)


def _keep_likeliest(weights: Floats, draws: Floats, count: int) -> tuple[Ints, Floats]:
    """Priority sampling: exactly `count` different items, with new weights that leave every sum unbiased."""
    if count == len(weights):
        return np.arange(count), weights
    priority = weights / draws
    order = np.argpartition(-priority, count)
    kept = np.sort(order[:count])
    return kept, np.maximum(weights[kept], priority[order[count]])
