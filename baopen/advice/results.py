"""What `evaluate`, `advise_bid`, `advise_bury` and `advise_play` return.

Throughout, `make` is the chance of a score of 0 or more, `score` is the declarer's score, and `value` is the
user's account: three times the score as declarer, minus the score as defender. The user sits in seat 0.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from baopen.cards import Cards
from baopen.game.auction import Auction
from baopen.game.record import DealRecord
from baopen.game.view import Assumption
from baopen.messages import Message
from baopen.notation import Call
from baopen.notation.facts import Fact
from baopen.simulation.count import CountTerm
from baopen.simulation.intervals import Estimate
from baopen.simulation.settings import RunInfo
from baopen.simulation.summaries import Chances, ScoreShare, Tabular, flat
from baopen.simulation.versus import Versus

# The fields of a choice that are left out of its flat row.
NOT_CELLS = ("chances", "reasons", "kind", "why_not", "voids", "ruffed", "partner_ruffs")


@dataclass(frozen=True, kw_only=True)
class Answer(Tabular):
    """`run` says how the answer was made and holds its warnings; `records` are some deals behind it.

    `given` are the facts about unseen cards that all its deals fit. Before the play, `occurs` is the share
    of shuffles in which they are true, whatever the calls.
    """

    run: RunInfo
    given: tuple[Fact, ...] = ()
    occurs: Estimate | None = None
    records: tuple[DealRecord, ...] = field(default=(), repr=False)


@dataclass(frozen=True)
class SeatCall:
    """A call and who made it: seat 0 is the user (我), 1 is 下家, 2 is 对家 and 3 is 上家."""

    seat: int
    call: Call


def seat_calls(auction: Auction) -> tuple[SeatCall, ...]:
    return tuple(map(SeatCall, auction.callers, auction.calls))


@dataclass(frozen=True)
class BidOutlook:
    """Declaring at `bid` against random hands. `reach` is the chance that the points alone reach the bid."""

    bid: int
    make: Estimate
    score: Estimate
    reach: Estimate


@dataclass(frozen=True)
class TrumpOutlook:
    """How often a suit ends as trump, and how it then fares at a bid of 100 (None if it never does)."""

    trump: str
    deals: int
    share: Estimate
    make: Estimate | None
    score: Estimate | None


@dataclass(frozen=True)
class PointsShare:
    """One bar of the distribution of the declarer's points."""

    points: int
    deals: int
    share: Estimate


@dataclass(frozen=True)
class HandCount:
    """A hand's count: the sum of its `terms`, and the chart's ceiling against one rival (None is a pass)."""

    total: int
    ceiling: int | None
    terms: tuple[CountTerm, ...]


@dataclass(frozen=True)
class ChartPlace:
    """A hand's `count` on the standard playbook's chart.

    `passed` and `bidding` are numbers of rivals. Against them, the next `bid` needs `least_count`. `up_to` is
    how high the count goes against one, two and three bidders once the others have passed.
    """

    count: int
    passed: int
    bidding: int
    bid: int
    least_count: int
    goes_on: bool
    up_to: tuple[int | None, ...]


@dataclass(frozen=True, kw_only=True)
class Evaluation(Answer):
    """How 25 cards fare when they take the kitty and declare against random hands."""

    hand: Cards
    ceiling: int | None  # This and `up_to` are what `advise_bid` tells the first bidder.
    up_to: tuple[int | None, ...]
    count: HandCount
    count_applies: bool  # The chart was made for this player and these rules.
    chart: ChartPlace | None = None  # As first bidder, if the count applies.
    versus: Versus | None = None  # At a bid of 100.
    percentile: float
    features: Mapping[str, int]  # Counted with `long_suit` as trump.
    long_suit: str
    description: Message  # The features in words.
    make: Estimate  # This and `score` and `scores` are at a bid of 100.
    score: Estimate
    points: Estimate
    break_even: int | None  # The highest bid whose mean score is 0 or more.
    chances: Chances
    trumps: tuple[TrumpOutlook, ...]  # The four suits, the likeliest first.
    bids: tuple[BidOutlook, ...]
    distribution: tuple[PointsShare, ...]  # 0, 5, ... 200 points.
    scores: tuple[ScoreShare, ...]  # Those that came up, in rising order.

    def to_rows(self) -> list[dict[str, Any]]:
        """One row for each bid. Each also has the cells that describe the whole hand."""
        whole = {"ceiling": self.ceiling, "count": self.count.total}
        return [flat(row) | whole | (self.versus.columns() if self.versus else {}) for row in self.bids]


@dataclass(frozen=True)
class BidOption:
    """One bid that is still open.

    `make` and `score` assume that every rival passes over the bid. That has the chance `stands`, and the two
    figures rest on `effective_deals`. `value` is for taking the bid as the ceiling against one rival, after
    the advised jump if that is no higher. `behind` is the advice's value minus this one, on the same deals.
    `tied` marks an option, other than the advice, that was not shown to be worse.
    """

    bid: int
    make: Estimate
    score: Estimate
    value: Estimate
    behind: Estimate
    stands: Estimate
    effective_deals: int
    tied: bool


@dataclass(frozen=True)
class CallOption:
    """A call that is legal now, followed by minimum raises up to the advised ceilings."""

    call: Call
    value: Estimate
    behind: Estimate


@dataclass(frozen=True)
class Spread:
    """If `bid` stands, the declarer's score is from `lowest` to `highest` in this `share` of deals."""

    bid: int
    lowest: int
    highest: int
    share: Estimate


@dataclass(frozen=True)
class WeakerCeiling:
    """How high to go for a user who plays like the level `player`. None is a pass."""

    player: str
    ceiling: int | None


@dataclass(frozen=True, kw_only=True)
class BidAdvice(Answer):
    """What to call now, and how high to go."""

    hand: Cards
    auction: tuple[SeatCall, ...]
    order_assumed: bool  # The auction was made up from `high` and `passed`.
    contested: bool  # Some rival has not passed.
    call: Call
    ceiling: int | None  # The first of `up_to`; None is a pass.
    up_to: tuple[int | None, ...]  # The highest bid to make against one, two and three rivals; None is none.
    value: Estimate  # Of following the advice.
    declares: Estimate  # The chance that following it wins the auction.
    pass_value: Estimate
    pass_behind: Estimate
    pass_tied: bool
    bids: tuple[BidOption, ...]
    calls: tuple[CallOption, ...]  # Passing, then each of `bids`.
    spread: Spread | None  # At the ceiling, or at the lowest bid if the advice is to pass.
    effective_deals: int  # How many unweighted deals the values are worth.
    weaker: WeakerCeiling | None = None  # Only beside advice for `default`.
    chart: ChartPlace | None = None  # Only for the player and the rules that the chart was made for.

    @property
    def jumps(self) -> bool:
        return self.call not in (self.calls[0].call, self.bids[0].bid)

    @property
    def tied_ceilings(self) -> tuple[int | None, ...]:
        """The other ceilings that cannot be told from the advice; None is passing."""
        return (None,) * self.pass_tied + tuple(option.bid for option in self.bids if option.tied)

    def cost_of(self, ceiling: int | None) -> Estimate:
        """What a ceiling loses to the advice in the account. None, or one already outbid, is a pass."""
        within = [option for option in self.bids if ceiling is not None and option.bid <= ceiling]
        return within[-1].behind if within else self.pass_behind

    def to_rows(self) -> list[dict[str, Any]]:
        rows = [flat(option) | {"advised": option.bid == self.ceiling} for option in self.bids]
        passing = dict.fromkeys(rows[0]) | {
            "bid": "pass",
            "tied": self.pass_tied,
            "advised": not self.ceiling,
        }
        passing |= self.pass_value.columns("value") | self.pass_behind.columns("behind")
        return [
            row | now.value.columns("call_value") | now.behind.columns("call_behind")
            for row, now in zip([passing, *rows], self.calls, strict=True)
        ]


@dataclass(frozen=True)
class PlayChoice:
    """A play. `behind` is what the user's side loses by it against the first choice, on the same deals.

    `cost` is the same in the user's account. `tied` marks any later play that is not shown to be worse.
    """

    cards: Cards
    score: Estimate
    make: Estimate
    behind: Estimate
    cost: Estimate
    tied: bool
    stands: Estimate  # Below 1 for a throw that may fail.
    wins_trick: Estimate  # This and the points are for the user's side, in this trick.
    points_won: Estimate
    points_lost: Estimate
    chances: Chances
    reasons: tuple[Message, ...]  # Short phrases, to be joined into one line.
    kind: str | None = None  # This and the next are for a choice that is clearly behind.
    why_not: tuple[Message, ...] = ()  # What the first does better, by how much, and any inference.
    ruffed: Estimate | None = None  # The chance that an opponent wins this trick by a ruff.
    partner_ruffs: Estimate | None = None  # The same for a partner.


@dataclass(frozen=True)
class BuryChoice:
    """A trump and a bury. `behind` is the first choice's score less this one's, on the same deals.

    `tied` marks a bury, other than the first choice, not shown to be worse. `rank` is its place in the
    list of choices, or for any other bury the place where its score would put it.
    """

    trump: str
    bury: Cards
    score: Estimate
    make: Estimate
    behind: Estimate
    cost: Estimate  # `behind`, in the user's account
    tied: bool
    rank: int
    kept: Cards
    voids: tuple[str, ...]  # The side suits that the kept hand lacks.
    buried_points: int
    chances: Chances
    reasons: tuple[Message, ...]  # Short phrases, to be joined into one line.
    kind: str | None = None  # This and the next are for a choice that is clearly behind.
    why_not: tuple[Message, ...] = ()  # What the first does better, by how much, and any inference.


@dataclass(frozen=True, kw_only=True)
class BuryAdvice(Answer):
    """Which trump to name, and which 8 cards to bury."""

    cards: Cards
    kitty: Cards | None
    bid: int
    auction: tuple[SeatCall, ...]
    choices: tuple[BuryChoice, ...]
    tried: tuple[BuryChoice, ...]
    builtin: BuryChoice
    opening_lead: Cards  # What the simulated declarer leads after the first choice.
    leads: tuple[PlayChoice, ...] = ()  # The best opening leads after it; none on a small budget.
    safer: BuryChoice | None  # A bury above that clearly makes the bid more often than the first choice.
    safer_by: Estimate | None = None  # How much more often, on deals that were not used to choose it.
    searched: int  # How many buries were played out in the search.
    effective_deals: int  # How many unweighted fresh deals each figure is worth.

    @property
    def best(self) -> BuryChoice:
        return self.choices[0]

    def to_rows(self) -> list[dict[str, Any]]:
        return _rows_of_choices(self)


@dataclass(frozen=True)
class UnseenSuit:
    """The cards of a side suit, or of "trumps", that the user has not seen; `top` are the highest few."""

    suit: str
    cards: int
    points: int
    top: Cards


@dataclass(frozen=True)
class CardCount:
    """Where the 200 points are, and what is unseen. A defender has not seen the bury."""

    declarer_points: int
    declarer_trump_points: int
    defender_points: int
    defender_trump_points: int
    table_points: int
    held_points: int
    buried_points: int | None
    buried_trump_points: int | None
    unseen_points: int
    suits: tuple[UnseenSuit, ...]


@dataclass(frozen=True)
class Holding:
    """Another seat's cards in a side suit or in "trumps": how many, and the chances of none or a pair."""

    seat: int
    suit: str
    length: Estimate
    void: Estimate
    pair: Estimate
    known_void: bool


@dataclass(frozen=True, kw_only=True)
class PlayAdvice(Answer):
    """Which cards to play now. Seats count from the user's."""

    hand: Cards
    trump: str
    declarer: int
    bid: int
    auction: tuple[SeatCall, ...]
    trick: int  # Counted from 1.
    table: tuple[Cards, ...]  # The plays to this trick so far, the lead first.
    purpose: Message  # Of the first choice.
    forced: bool  # Every legal play is equivalent to it.
    choices: tuple[PlayChoice, ...]
    tried: tuple[PlayChoice, ...]
    builtin: PlayChoice
    searched: int  # How many plays were raced.
    counter: CardCount
    holdings: tuple[Holding, ...]
    assumed: tuple[Assumption, ...] = ()  # for the cards that were given only as x

    @property
    def best(self) -> PlayChoice:
        return self.choices[0]

    def to_rows(self) -> list[dict[str, Any]]:
        return _rows_of_choices(self)


def _rows_of_choices(advice: BuryAdvice | PlayAdvice) -> list[dict[str, Any]]:
    rows = []
    for kind, choices in ("choice", advice.choices), ("tried", advice.tried), ("builtin", (advice.builtin,)):
        for choice in choices:
            voids = {"voids": " ".join(choice.voids)} if isinstance(choice, BuryChoice) else {}
            rows.append({"kind": kind} | flat(choice, without=NOT_CELLS) | voids | flat(choice.chances))
    return rows


Advice: TypeAlias = BidAdvice | BuryAdvice | PlayAdvice
