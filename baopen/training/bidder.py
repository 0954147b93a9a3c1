"""Tuning how far above or below its worth a hand bids, until no seat gains by bidding otherwise."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from baopen.cards import SEATS
from baopen.engine.dealing import deal_cards, deal_keys, uniforms
from baopen.engine.planes import Floats, Ints
from baopen.game.bulk_auctions import NOBODY, finish_auctions
from baopen.players.bidding import draw_ceilings
from baopen.players.learned.weights import WORTH_MARKS
from baopen.players.player import Player
from baopen.rules import BID_STEP, Rules
from baopen.settlement import account_of, score_at
from baopen.simulation.playout import play_out
from baopen.simulation.runner import Chunk

ROUNDS = 16
PRIOR_AUCTIONS = 200  # a mark that few auctions turn on moves slowly


@dataclass(frozen=True)
class BiddingDeals:
    """Arrays [deal, seat]: each hand's worth, the draw for its noise, and its score as declarer."""

    worth: Floats
    draws: Floats
    base: Ints
    bid_factor: Ints

    @classmethod
    def joined(cls, parts: Sequence["BiddingDeals"]) -> "BiddingDeals":
        return cls(*map(np.concatenate, zip(*(vars(part).values() for part in parts), strict=True)))

    def accounts(self, limits: Floats, seat: int) -> Ints:
        """What one seat wins on each deal if the four bid to these limits, seat 0 first."""
        declarer, bid = finish_auctions(draw_ceilings(limits, self.draws).T)
        won = np.arange(len(bid)), declarer
        score = np.where(declarer == NOBODY, 0, score_at(self.base[won], self.bid_factor[won], bid))
        return account_of(score, declarer == seat)

    def gains(self, limits: Floats, shift: int) -> Ints:
        """What each seat gains on each deal by shifting its limits while the others keep theirs."""
        shifts = shift * np.eye(SEATS)
        gains = [
            self.accounts(limits + shifts[seat], seat) - self.accounts(limits, seat) for seat in range(SEATS)
        ]
        return np.stack(gains, axis=1)


def prospects(player: Player, rules: Rules, seed: int, chunk: Chunk) -> BiddingDeals:
    keys = deal_keys(seed, "bidder", chunk.first, chunk.count)
    deals = deal_cards(keys)
    played = [play_out(deals, keys, [player] * SEATS, rules, seat) for seat in range(SEATS)]
    return BiddingDeals(
        player.worth(deals[:, :SEATS]),
        uniforms(keys, "ceilings", SEATS),
        np.stack([outcomes.base for outcomes in played], axis=1),
        np.stack([outcomes.bid_factor for outcomes in played], axis=1),
    )


def tune_margins(deals: BiddingDeals, margins: Sequence[float]) -> tuple[float, ...]:
    """Moves each margin toward the side on which a lone seat would gain.

    An auction that a step turns is worth about four times the limit's error: three shares won as
    declarer, and one not paid as defender.
    """
    tuned = np.array(margins)
    nearness = [np.interp(deals.worth, WORTH_MARKS, mark) for mark in np.eye(len(WORTH_MARKS))]
    for _ in range(ROUNDS):
        limits = deals.worth + np.interp(deals.worth, WORTH_MARKS, tuned)
        bolder, shyer = deals.gains(limits, BID_STEP), deals.gains(limits, -BID_STEP)
        turned = (bolder != 0).astype(int) + (shyer != 0)
        tuned += [
            (near * (bolder - shyer)).sum() / (SEATS * ((near * turned).sum() + PRIOR_AUCTIONS))
            for near in nearness
        ]
    return tuple(round(float(margin), 1) for margin in tuned)
