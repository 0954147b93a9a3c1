"""What an auction says about the hands of the user's three rivals.

A seat bids while its strength reaches the threshold, so a bid is a lower bound on that strength and a pass is
an upper bound. People do not all bid by the strategy, so three allowances keep any legal auction plausible.
"""

from dataclasses import dataclass, replace
from functools import lru_cache
from math import inf
from typing import NamedTuple

import numpy as np

from baopen.cards import SEATS, Cards
from baopen.engine.dealing import deal_cards, deal_keys
from baopen.engine.planes import Floats, Ints
from baopen.game.auction import Auction
from baopen.game.bulk_auctions import situation_of, standings_of
from baopen.notation import PASS
from baopen.players.bidding.bidder import NOISE_SCALE, STRENGTH_A_POINT, Bidder, chance_of_reaching
from baopen.players.bidding.strategy import STEADY, Strategy
from baopen.rules import BID_STEP, BIDS

RIVAL_SEATS = range(1, SEATS)
# The allowances are guesses: no auctions between people have been measured.
# The share of the time in which a seat is assumed to keep one ceiling, whatever it hears.
STEADY_SHARE = 0.1
# The share of the time in which a seat's calls are assumed to say nothing about its hand.
BLUFF = 0.02
# If a smaller share of hands would make a seat's calls, the seat's boldness is shifted until this many would.
RAREST_CALLS = 1 / 500
SURVEY_DEALS = 4096
_SHIFTS = sorted(range(-500, 501, BID_STEP), key=abs)
_TINY = 1e-300


class Band(NamedTuple):
    """The strengths that would make a seat's calls."""

    lowest: float = -inf
    below: float = inf

    def after(self, threshold: float, has_bid: bool) -> "Band":
        if has_bid:
            return self._replace(lowest=max(self.lowest, threshold))
        return self._replace(below=threshold)

    def chance(self, strengths: Floats) -> Floats:
        inside = chance_of_reaching(strengths, self.lowest) - chance_of_reaching(strengths, self.below)
        return np.maximum(0.0, inside)


ANY_STRENGTH = Band()


@dataclass(frozen=True)
class Rival:
    """One seat's calls, as read by the strategy and as those of a steady bidder."""

    boldness: int
    by_strategy: Band = ANY_STRENGTH
    if_steady: Band = ANY_STRENGTH
    chance: float = 1.0  # of these calls, among the hands that the seat may hold
    out_of_character: bool = False

    @property
    def silent(self) -> bool:
        return self.by_strategy == ANY_STRENGTH

    def chance_of_calls(self, strengths: Floats) -> Floats:
        felt = self._felt(strengths)
        return (1 - STEADY_SHARE) * self.by_strategy.chance(felt) + STEADY_SHARE * self.if_steady.chance(felt)

    def likelihood(self, strengths: Floats) -> Floats:
        """The likelihood of the calls for hands with these strengths, scaled to average 1.

        The floor for a bluff is a share of the calls' overall chance. A fixed floor would outweigh a rare
        bid, and so read the highest bids as the weakest evidence.
        """
        return BLUFF + (1 - BLUFF) / self.chance * self.chance_of_calls(strengths)

    def chance_of_going_on(self, strengths: Floats, by_strategy: Floats, if_steady: Floats) -> Floats:
        """The chance that the seat bids again, as [bid, hand], given each bid's two thresholds."""
        own_bids, felt = self._chance_of_own_bids(strengths), self._felt(strengths)
        usual, steady = (
            np.minimum(1, chance_of_reaching(felt, line[:, None]) / own_bids)
            for line in (by_strategy, if_steady)
        )
        return np.asarray((1 - STEADY_SHARE) * usual + STEADY_SHARE * steady)

    def with_noise(self, strengths: Floats, uniforms: Floats) -> Floats:
        """Draws the strengths by which the seat bids on, which are high enough for its bids so far."""
        tail = uniforms * self._chance_of_own_bids(strengths)
        drawn = self._felt(strengths) + NOISE_SCALE * np.log((1 - tail) / tail)
        return np.asarray(np.maximum(drawn, self.by_strategy.lowest))

    def _felt(self, strengths: Floats) -> Floats:
        return strengths + STRENGTH_A_POINT * self.boldness

    def _chance_of_own_bids(self, strengths: Floats) -> Floats:
        return np.maximum(_TINY, chance_of_reaching(self._felt(strengths), self.by_strategy.lowest))


def survey_keys() -> Ints:
    """The keys of the deals that show what rivals may hold. They ignore the seed, so that all runs agree."""
    return deal_keys(0, "survey", 0, SURVEY_DEALS)


@lru_cache(maxsize=16)  # A seat asks the same question at each of its turns in a deal.
def rivals_of(auction: Auction, known: Cards, bidder: Bidder, boldness: int) -> tuple[Rival, ...]:
    """`read_rivals` for a user who holds the `known` cards."""
    strengths = bidder.strength(deal_cards(survey_keys(), known.planes)[:, 1:SEATS])
    return read_rivals(auction, bidder.strategy, boldness, strengths.ravel())


def read_rivals(auction: Auction, strategy: Strategy, boldness: int, strengths: Floats) -> tuple[Rival, ...]:
    """Reads the calls of seats 1 to 3, given the `strengths` of a fair sample of the hands they may hold."""
    rivals = [Rival(boldness)] * SEATS
    for standing, call in zip(standings_of(auction), auction.calls, strict=False):
        rival, place = rivals[standing.turn], standing.level if call == PASS else BIDS.index(call)
        threshold = strategy.thresholds[situation_of(standing), place]
        rivals[standing.turn] = replace(
            rival,
            by_strategy=rival.by_strategy.after(threshold, has_bid=call != PASS),
            if_steady=rival.if_steady.after(STEADY[place], has_bid=call != PASS),
        )
    return tuple(_explain(rivals[seat], strengths) for seat in RIVAL_SEATS)


def _explain(rival: Rival, strengths: Floats) -> Rival:
    """Shifts the rival's boldness as little as possible, so that its calls are not too rare."""
    for shift in () if rival.silent else _SHIFTS:
        shifted = replace(rival, boldness=rival.boldness + shift, out_of_character=shift != 0)
        chance = float(shifted.chance_of_calls(strengths).mean())
        if chance >= RAREST_CALLS:
            return replace(shifted, chance=chance)
    return replace(rival, out_of_character=not rival.silent)
