"""From dealt cards to settled accounts: the auction, the play of each contract, and its tally."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Self

import numpy as np
from numpy.typing import ArrayLike

from baopen.cards import SEATS
from baopen.engine.dealing import deal_cards, deal_keys, uniforms
from baopen.engine.planes import Floats, Ints
from baopen.game.bulk_auctions import NOBODY, AuctionResults, hold_auctions
from baopen.players.bidding.bidder import STRENGTH_A_POINT, with_noise
from baopen.rules import ScoreCase, account_of, is_made, score_at
from baopen.simulation.intervals import mean_interval, rate_interval, score_interval
from baopen.simulation.playout import PlayedDeals, play_out
from baopen.simulation.settings import Settings
from baopen.simulation.summaries import AuctionSummary, Chances, ScoreShare, WinningBid
from baopen.simulation.tallies import Grouped, Groups, Tally
from baopen.store.fields import Key


@dataclass(frozen=True)
class Dealt:
    """Random deals: `cards` is [n, 5, 2], as `deal_cards` gives it."""

    keys: Ints
    cards: Ints

    @classmethod
    def of(cls, seed: int, stream: str, first: int, count: int) -> Self:
        keys = deal_keys(seed, stream, first, count)
        return cls(keys, deal_cards(keys))

    @classmethod
    def under(cls, settings: Settings, stream: str, first: int, count: int) -> Self:
        keys = deal_keys(settings.seed, stream, first, count)
        return cls(keys, settings.shuffle(keys))

    def strengths(self, settings: Settings) -> Floats:
        return strengths_at_table(settings, self.cards, uniforms(self.keys, "noise", SEATS))

    def auctions(self, settings: Settings, first_bidder: ArrayLike) -> AuctionResults:
        return hold_auctions(self.strengths(settings), settings.thresholds, first_bidder)


def strengths_at_table(settings: Settings, cards: Ints, draws: Floats) -> Floats:
    """The strength by which each seat bids, as [deal, seat]. The `draws` give its noise."""
    own = settings.player.bidder.strength(cards[:, :1])
    rivals = settings.opponents.bidder.strength(cards[:, 1:SEATS]) + STRENGTH_A_POINT * settings.boldness
    return with_noise(np.hstack([own, rivals]), draws)


@dataclass(frozen=True)
class Played:
    """Auctions and their scores (0 if passed out). `row` is each one's index in `outcomes`, or -1."""

    declarer: Ints
    bid: Ints
    score: Ints
    row: Ints
    outcomes: PlayedDeals

    @classmethod
    def of(cls, settings: Settings, dealt: Dealt, auctions: AuctionResults, record: bool = False) -> Self:
        """`auctions` is [n], or [k, n] for k endings of each. A deal is played once for each declarer."""
        declarer, bid, _ = auctions
        won = declarer != NOBODY
        place = (np.arange(len(dealt.keys)) * SEATS + declarer)[won]
        places, rows = np.unique(place, return_inverse=True)
        deal, seat = np.divmod(places, SEATS)
        outcomes = play_out(
            dealt.cards[deal], dealt.keys[deal], settings.seats, settings.rules, declarer=seat, record=record
        )
        row, score = np.full_like(bid, -1), np.zeros_like(bid)
        row[won] = rows
        score[won] = score_at(outcomes.base[rows], outcomes.bid_factor[rows], bid[won])
        return cls(declarer, bid, score, row, outcomes)

    def endings(self, ending: Ints) -> Self:
        """Keep one of the k endings of each deal."""
        kept = ending, np.arange(len(ending))
        return type(self)(
            self.declarer[kept], self.bid[kept], self.score[kept], self.row[kept], self.outcomes
        )

    @property
    def playouts(self) -> int:
        return len(self.outcomes.base)

    @property
    def accounts(self) -> Ints:
        """What each seat gains, [..., 4]."""
        return account_of(self.score[..., None], self.declarer[..., None] == np.arange(SEATS))


@dataclass(frozen=True)
class AuctionTally(Tally):
    dealt: Annotated[int, Key("dealt")]
    by_bid: Annotated[Grouped, Key("by_bid")]
    by_score: Annotated[Grouped, Key("by_score")]
    cases: Annotated[Ints, Key("cases")]
    lost_kitties: Annotated[int, Key("lost_kitties")]

    @classmethod
    def of(cls, played: Played) -> Self:
        won = played.declarer != NOBODY
        score, row = played.score[won], played.row[won]
        return cls(
            dealt=len(won),
            by_bid=Groups(played.bid[won]).sums(is_made(score), score, score * score),
            by_score=Groups(score).sums(),
            cases=np.bincount(played.outcomes.case[row], minlength=len(ScoreCase)),
            lost_kitties=int(np.count_nonzero(~played.outcomes.last_trick[row])),
        )

    def summary(self) -> AuctionSummary:
        played, made, scores, squares = self.by_bid.totals()
        bids, wins = self.by_bid.keys, self.by_bid.sums[:, 0]
        return AuctionSummary(
            dealt=self.dealt,
            played=played,
            passed_out=rate_interval(self.dealt - played, self.dealt),
            bid=mean_interval(played, int(wins @ bids), int(wins @ bids**2)),
            make=rate_interval(made, played),
            score=mean_interval(played, scores, squares),
            chances=chances(self.cases.tolist(), self.lost_kitties),
            winning_bids=tuple(
                WinningBid(bid, n, rate_interval(n, played), rate_interval(hits, n), score_interval(n, *sums))
                for bid, (n, hits, *sums) in self.by_bid.items()
            ),
            scores=score_shares(self.by_score),
        )


def chances(cases: Sequence[int], lost_kitties: int) -> Chances:
    """The rate of each special case, from the number of deals in each `ScoreCase`."""
    deals = sum(cases)
    rates = {case.name.lower(): rate_interval(cases[case], deals) for case in ScoreCase}
    del rates["ordinary"]
    return Chances(**rates, lost_kitty=rate_interval(lost_kitties, deals))


def score_shares(by_score: Grouped) -> tuple[ScoreShare, ...]:
    (deals,) = by_score.totals()
    return tuple(ScoreShare(score, n, rate_interval(n, deals)) for score, (n,) in by_score.items())
