"""Who lost a deal: the reviews of all four seats, on the one scale of the declarer's score."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple, Self

from baopen.advice.review.result import Review
from baopen.cards import SEATS
from baopen.settlement import account_of, is_made
from baopen.simulation.intervals import Estimate, sum_of


class SeatShare(NamedTuple):
    """What a seat's bury and plays cost its side in `score`, and what its `calls` cost its own account.

    `errors` and `verdict` are those of the seat's own review, whose headline so agrees with the table's.
    """

    seat: int
    score: Estimate
    calls: Estimate
    errors: int
    verdict: str


@dataclass(frozen=True)
class TableReview:
    """The declarer's 33 cards were worth `expected` at the bid, with the best choices by all.

    The `shares` run from the declarer on.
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
        """Of the losers who erred, the one whose bury and plays cost most."""
        erring = (share for share in self.losers if share.errors)
        return max(erring, key=lambda share: share.score.mean, default=None)

    @property
    def verdict(self) -> str:
        """Why the losing side lost, as the verdicts on its seats have it."""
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
    """One for each deal whose four seats come in a row."""
    for _, of_deal in groupby(reviews, lambda review: review.deal):
        if joined := TableReview.of(list(of_deal)):
            yield joined
