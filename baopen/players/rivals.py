"""What an auction says about the hands of the user's three rivals.

A simulated seat raises while the bid is within its ceiling, so a bid puts a floor under that ceiling and a
pass puts a roof over it. People also jump and bluff, so two allowances keep any legal auction possible.
"""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from baopen.cards import SEATS, Cards
from baopen.engine.dealing import deal_cards, deal_keys
from baopen.engine.planes import Floats, Ints
from baopen.game.auction import Auction
from baopen.players.bidding import Bidder, bids_shown, chance_of_reaching
from baopen.rules import BID_STEP

RIVAL_SEATS = range(1, SEATS)
# These two allowances are guesses: no auctions between people have been measured.
# Whatever a seat has called, this share of the time its calls are taken to say nothing about its hand.
BLUFF = 0.02
# A seat whose calls fewer hands than this would make is taken to be bolder, or shyer, until this many would.
RAREST_CALLS = 1 / 500
SURVEY_DEALS = 4096
_SHIFTS = sorted(range(-500, 501, BID_STEP), key=abs)
_TINY = 1e-300


@dataclass(frozen=True)
class Rival:
    """One seat: the highest bid it `reached`, and the raise it `refused` by passing."""

    reached: int | None
    refused: int | None
    boldness: int
    chance: float = 1.0  # of these calls, among the hands that the seat may hold
    out_of_character: bool = False

    @property
    def silent(self) -> bool:
        return self.reached is None and self.refused is None

    def chance_of_calls(self, limits: Floats) -> Floats:
        chance = self._chance_of_own_bid(limits)
        if self.refused is None:
            return chance
        return np.maximum(0.0, chance - chance_of_reaching(limits + self.boldness, self.refused))

    def likelihood(self, limits: Floats) -> Floats:
        """How much likelier the calls make hands with these limits; 1 on average.

        The floor is a share of the calls' own chance. A fixed floor would outweigh a rare bid, and so read
        the highest bids as the weakest evidence.
        """
        return BLUFF + (1 - BLUFF) / self.chance * self.chance_of_calls(limits)

    def chance_of_going_to(self, limits: Floats, bids: tuple[int, ...]) -> Floats:
        """The chance that the seat's ceiling reaches each higher bid given its calls, by bid and hand."""
        if self.refused is not None:
            return np.zeros((len(bids), len(limits)))
        reaching = np.array([chance_of_reaching(limits + self.boldness, bid) for bid in bids])
        return np.asarray(np.minimum(1.0, reaching / np.maximum(_TINY, self._chance_of_own_bid(limits))))

    def _chance_of_own_bid(self, limits: Floats) -> Floats:
        if self.reached is None:
            return np.ones_like(limits)
        return chance_of_reaching(limits + self.boldness, self.reached)


def survey_keys() -> Ints:
    """The survey is part of the model, so it ignores the seed: every run estimates the same quantity."""
    return deal_keys(0, "survey", 0, SURVEY_DEALS)


@lru_cache(maxsize=16)  # Each of a seat's turns in a deal asks the same.
def rivals_of(auction: Auction, known: Cards, bidder: Bidder, boldness: int) -> tuple[Rival, ...]:
    """`read_rivals` for a user who holds the `known` cards."""
    limits = bidder.limit(deal_cards(survey_keys(), np.array(known.planes, np.int64))[:, 1:SEATS])
    return read_rivals(auction, boldness, limits.ravel())


def read_rivals(auction: Auction, boldness: int, limits: Floats) -> tuple[Rival, ...]:
    """Seats 1 to 3, given the `limits` of a fair sample of the hands that they may hold."""
    shown = bids_shown(auction)
    return tuple(_explain(Rival(*shown[seat], boldness), limits) for seat in RIVAL_SEATS)


def _explain(rival: Rival, limits: Floats) -> Rival:
    """The rival with the boldness nearest to its own under which its calls are not too rare."""
    for shift in _SHIFTS:
        shifted = replace(rival, boldness=rival.boldness + shift, out_of_character=shift != 0)
        chance = float(shifted.chance_of_calls(limits).mean())
        if chance >= RAREST_CALLS:
            return replace(shifted, chance=chance)
    return replace(rival, out_of_character=True)
