"""What several reviews add up to: a seat's losses and level over many deals, and who lost one deal."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any, NamedTuple, Self

import numpy as np

from baopen.advice.play.purposes import CATCH_ALL
from baopen.advice.review.result import NO_LOSS, Review
from baopen.cards import SEATS
from baopen.engine.planes import Floats
from baopen.players.styles import LEVELS, NO_HANDICAP, VARIED
from baopen.rules import account_of, is_made
from baopen.simulation.intervals import FEWEST_DEALS, Estimate, mean_interval, sum_of

GAPS = {name: level.gap for name, level in {**LEVELS, "default": NO_HANDICAP}.items()}
DECLARERS_SHARE = sum(level.as_declarer for level in LEVELS.values()) / sum(GAPS.values())

PHASES = ("bidding", "burying", "declaring", "defending")


def gap_of(review: Review) -> float | None:
    """Estimates from one deal the seat's gap to `default`, with both roles summed as in `compare`.

    Each choice is measured against the review's own player on fresh deals, so a small budget adds noise but
    no bias. The result is None unless the deal was played to its end and that player is `varied`, `default`
    or a level.
    """
    player = "default" if review.run.player == VARIED else review.run.player
    if player not in GAPS or review.replay.deal is None:
        return None
    lost = sum(made.loss.mean - made.gain.mean for made in review.decisions if made.stage != "call")
    if review.seat == review.declarer:
        return GAPS[player] + lost / account_of(1, declares=True) / DECLARERS_SHARE
    return GAPS[player] + lost * (SEATS - 1) / (1 - DECLARERS_SHARE)


@dataclass(frozen=True)
class LevelFit:
    """The level nearest to a seat's `gap`, and the levels nearest to the two ends of its interval."""

    player: str
    weakest: str
    strongest: str
    gap: Estimate

    @classmethod
    def of(cls, deals: int, total: float, squares: float) -> Self | None:
        """Takes the sums of `gap_of` and of its squares. Too few deals give None."""
        if deals < FEWEST_DEALS:
            return None
        gap = mean_interval(deals, total, squares)
        return cls(_nearest(gap.mean), _nearest(gap.high), _nearest(gap.low), gap)


def _nearest(gap: float) -> str:
    return min(GAPS, key=lambda name: abs(GAPS[name] - gap))


class Loss(NamedTuple):
    """All that the totals need of a decision. Only an error has a `kind`."""

    phase: str
    kind: str | None
    amount: Estimate


def losses_of(review: Review) -> list[Loss]:
    playing = "declaring" if review.seat == review.declarer else "defending"
    phases = {"call": "bidding", "bury": "burying", "play": playing}
    return [Loss(phases[made.stage], made.kind, made.loss) for made in review.decisions]


class PhaseLoss(NamedTuple):
    """The mean loss over the `deals` in which the seat had such decisions."""

    deals: int
    mean: Estimate


class ErrorKind(NamedTuple):
    kind: str
    times: int
    loss: Estimate  # in all


@dataclass
class SeatTotals:
    """A seat's running totals over many reviews, in constant memory."""

    deals: int = 0
    _sums: dict[str, Floats] = field(default_factory=dict)
    _habits: dict[str, ErrorKind] = field(default_factory=dict)
    _gap_sums: Floats = field(default_factory=lambda: np.zeros(3))

    def add(self, review: Review) -> None:
        self.add_losses(losses_of(review), gap_of(review))

    def add_losses(self, of_one_deal: Iterable[Loss], gap: float | None = None) -> None:
        """Only a deal with its `gap_of` counts toward the level."""
        self.deals += 1
        if gap is not None:
            self._gap_sums += 1, gap, gap * gap
        losses: dict[str, float] = {}
        for phase, kind, amount in of_one_deal:
            losses[phase] = losses.get(phase, 0) + amount.mean
            if kind and kind != CATCH_ALL:
                _, times, loss = self._habits.get(kind, ErrorKind(kind, 0, NO_LOSS))
                self._habits[kind] = ErrorKind(kind, times + 1, sum_of([loss, amount]))
        for phase, lost in losses.items():
            self._sums[phase] = self._sums.get(phase, 0) + np.array([1, lost, lost * lost])

    @property
    def phases(self) -> dict[str, PhaseLoss]:
        sums = {phase: self._sums[phase].tolist() for phase in PHASES if phase in self._sums}
        return {phase: PhaseLoss(int(of[0]), mean_interval(*of)) for phase, of in sums.items()}

    @property
    def habits(self) -> list[ErrorKind]:
        """The kinds of error that came more than once, the costliest first."""
        repeated = (habit for habit in self._habits.values() if habit.times > 1)
        return sorted(repeated, key=lambda habit: -habit.loss.mean)

    @property
    def level(self) -> LevelFit | None:
        return LevelFit.of(*self._gap_sums.tolist())

    def to_dict(self) -> dict[str, Any]:
        fit = self.level
        return {
            "deals": self.deals,
            "level": fit and fit.player,
            "level_range": fit and [fit.weakest, fit.strongest],
            "gap": fit and fit.gap.to_dict(),
        }


class SeatShare(NamedTuple):
    """What a seat's bury and plays cost its side in `score`, and what its `calls` cost its own account.

    `errors` and `verdict` come from the seat's own review, so that the two reviews' headlines agree.
    """

    seat: int
    score: Estimate
    calls: Estimate
    errors: int
    verdict: str


@dataclass(frozen=True)
class TableReview:
    """One deal's four reviews together. The `shares` start with the declarer's.

    `expected` is the score that the declarer's 33 cards were worth at the bid, with the best choices by all.
    """

    deal: int
    declarer: int
    bid: int | None
    score: int
    expected: Estimate
    shares: tuple[SeatShare, ...]

    @classmethod
    def of(cls, reviews: Sequence[Review]) -> Self | None:
        """Joins one deal's reviews. Gives None unless it was played out and each seat is among them."""
        by_seat, first = {review.seat: review for review in reviews}, reviews[0]
        if len(by_seat) < SEATS or first.declarer is None or first.score is None or not first.replay.deal:
            return None
        in_order = [by_seat[(first.declarer + step) % SEATS] for step in range(SEATS)]
        bury = next(made for made in in_order[0].decisions if made.stage == "bury")
        gains = [
            made.gain.times(1 / account_of(1, review.seat == first.declarer))
            for review in in_order
            for made in review.decisions
            if made.stage == "play"
        ]
        expected = sum_of([bury.value.times(1 / account_of(1, declares=True)), *gains])
        shares = tuple(map(_share, in_order))
        return cls(first.deal, first.declarer, first.replay.record.bid, first.score, expected, shares)

    @property
    def luck(self) -> float:
        """The rest of the score, which comes from how the other cards lay."""
        declarer, *defenders = (max(0, share.score.mean) for share in self.shares)
        return self.score - self.expected.mean + declarer - sum(defenders)

    @property
    def losers(self) -> tuple[SeatShare, ...]:
        return self.shares[1:] if is_made(self.score) else self.shares[:1]

    @property
    def losers_cost(self) -> Estimate:
        return sum_of([share.score for share in self.losers])

    @property
    def most_at_fault(self) -> SeatShare | None:
        """Among the losing seats that made errors, the seat whose bury and plays cost most."""
        erring = (share for share in self.losers if share.errors)
        return max(erring, key=lambda share: share.score.mean, default=None)

    @property
    def verdict(self) -> str:
        """Why the losing side lost, according to the verdicts on its seats."""
        ending, culprit = "made" if is_made(self.score) else "failed", self.most_at_fault
        if culprit is None:
            is_luck = any(share.verdict == "clean_unlucky" for share in self.losers)
            return f"{ending}_by_luck" if is_luck else f"{ending}_by_cards"
        if culprit.verdict in ("faulty_unlucky", "faulty_and_unlucky"):
            return f"lost_{culprit.verdict}"
        return f"{ending}_by_play" if self.losers_cost.mean > abs(self.score) else "lost_faulty_cards"


def _share(review: Review) -> SeatShare:
    stake = abs(account_of(1, review.seat == review.declarer))
    calls = [made.loss for made in review.decisions if made.stage == "call"]
    later = [made for made in review.decisions if made.stage != "call"]
    cost = sum_of([made.loss for made in later]).times(1 / stake)
    return SeatShare(review.seat, cost, sum_of(calls), len(review.errors), review.verdict)


def table_reviews(reviews: Iterable[Review]) -> Iterator[TableReview]:
    """A `TableReview` for each deal whose four seats' reviews are consecutive."""
    for _, of_deal in groupby(reviews, lambda review: review.deal):
        if joined := TableReview.of(list(of_deal)):
            yield joined
