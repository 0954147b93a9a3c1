"""A playbook's progress, which is all that its checkpoint holds, and the result made from that."""

from dataclasses import dataclass
from typing import Annotated, Any, Self

from baopen.advice.chart import ChartRow, RuleOfThumb, chart_rows
from baopen.advice.playbook.auctions import BAND_KEY, COUNT_BAND, TABLES, ChartTally
from baopen.advice.playbook.habits import HABITS
from baopen.advice.playbook.pricing import HabitPrice, HabitTally
from baopen.cards import SEATS
from baopen.engine.planes import Ints
from baopen.simulation.count import Count
from baopen.simulation.intervals import Estimate, mean_interval, rate_interval
from baopen.simulation.settings import RunInfo
from baopen.simulation.summaries import Tabular
from baopen.simulation.tallies import Tally
from baopen.store.fields import Key


@dataclass(frozen=True)
class HabitTallies:
    by_name: Annotated[dict[str, HabitTally], Key("by_name")]

    def __add__(self, other: Self) -> Self:
        return type(self)({name: tally + other.by_name[name] for name, tally in self.by_name.items()})


@dataclass(frozen=True)
class PlaybookTally(Tally):
    """The habits are priced among the run's own opponents, and then again among two weaker kinds."""

    chart: Annotated[ChartTally, Key("chart")]
    habits: Annotated[HabitTallies, Key("habits")]
    among_level2: Annotated[HabitTallies, Key("among_level2")]
    among_basic: Annotated[HabitTallies, Key("among_basic")]


@dataclass(frozen=True)
class PlaybookProgress:
    """`spent` is the budget used, and `playouts` what it really cost."""

    spent: Annotated[int, Key("spent")]
    playouts: Annotated[int, Key("playouts")]
    chart: Annotated[Ints, Key("chart")]
    tally: Annotated[PlaybookTally, Key("tally")]


@dataclass(frozen=True)
class ChartTrial:
    """What a seat's account gains a deal by the chart over the player's own bids, at this `boldness`."""

    boldness: int
    chart_over_player: Estimate


@dataclass(frozen=True)
class AuctionSuccess:
    """How hands in a band of the count fare when they win a real auction at `bid`."""

    count_from: int
    count_to: int
    bid: int
    deals: int
    make: Estimate
    score: Estimate


@dataclass(frozen=True, kw_only=True)
class Playbook(Tabular):
    """`seats` has the account a deal of each place in the order of calling. The best `habits` come first."""

    count: Count
    chart: tuple[ChartRow, ...]
    rule_of_thumb: RuleOfThumb
    trials: tuple[ChartTrial, ...]
    auction_success: tuple[AuctionSuccess, ...]
    seats: tuple[Estimate, ...]
    habits: tuple[HabitPrice, ...]
    run: RunInfo

    @classmethod
    def of(cls, progress: PlaybookProgress, count: Count, chairs: int, run: RunInfo) -> Self:
        tally, auctions = progress.tally, progress.tally.chart
        checks = tally.among_level2.by_name, tally.among_basic.by_name
        habits = (
            HabitPrice.of(HABITS[name], own, *(check[name] for check in checks))
            for name, own in tally.habits.by_name.items()
        )
        return cls(
            count=count,
            chart=chart_rows(progress.chart),
            rule_of_thumb=RuleOfThumb.of(chart_rows(progress.chart)),
            trials=tuple(
                ChartTrial(run.boldness + table, auctions.gains.estimate((place, -1)).times(1 / chairs))
                for place, table in enumerate(TABLES)
            ),
            auction_success=tuple(_success(*cell) for cell in auctions.success.items()),
            seats=tuple(auctions.seats.estimate(place).times(1 / chairs) for place in range(SEATS)),
            habits=tuple(sorted(habits, key=lambda price: -price.worth.mean)),
            run=run,
        )

    def to_rows(self) -> list[dict[str, Any]]:
        """One row for each habit."""
        return [
            {"habit": price.habit, "role": price.role, "share": price.share.mean}
            | price.gain.columns("gain")
            | price.worth.columns("worth")
            | price.among_level2.columns("among_level2")
            | price.among_basic.columns("among_basic")
            for price in self.habits
        ]


def _success(key: int, sums: list[int]) -> AuctionSuccess:
    (band, bid), (deals, made, *scores) = divmod(key, BAND_KEY), sums
    lowest = band * COUNT_BAND
    return AuctionSuccess(
        lowest, lowest + COUNT_BAND - 1, bid, deals, rate_interval(made, deals), mean_interval(deals, *scores)
    )
