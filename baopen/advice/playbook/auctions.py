"""The playbook's auctions: the thresholds behind its chart, and the chart's trial on fresh deals."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from baopen.cards import SEATS
from baopen.engine.planes import Ints
from baopen.game.auction import USER
from baopen.game.bulk_auctions import EVERY_SEAT, hold_auctions
from baopen.players.bidding.bidder import STRENGTH_A_POINT
from baopen.players.bidding.strategy import Strategy
from baopen.rules import HIGHEST_BID, is_made
from baopen.simulation.contracts import strengths_at_table
from baopen.simulation.count import Count
from baopen.simulation.equilibrium import Contests, best_thresholds, play_contests
from baopen.simulation.playout import line_up_of
from baopen.simulation.runner import Chunk, Runner
from baopen.simulation.settings import Settings
from baopen.simulation.tallies import Grouped, Groups, Moments, Tally
from baopen.store.fields import Key

TABLES = (-10, 0, 10)  # What is added to the rivals' boldness: a shy table, the usual one, and a bold one.
COUNT_BAND = 5
BAND_KEY = HIGHEST_BID + 1  # A band and a bid make the key band * BAND_KEY + bid.


def refitted_strategy(settings: Settings, deals: int, runner: Runner) -> Strategy:
    """The player's strategy, adapted on so many deals to the run's opponents and rules."""
    contests = play_contests(line_up_of(settings.seats), settings.rules, settings.seed, deals, runner)
    strengths = strengths_at_table(settings, contests.hands, contests.draws)
    return best_thresholds(
        contests, settings.player.bidder.strategy, strengths, settings.opponents.bidder.strategy
    )


@dataclass(frozen=True)
class ChartTally(Tally):
    """Each deal's value is a sum over the chairs that the user took in it."""

    gains: Annotated[Moments, Key("gains")]  # by each of TABLES; the last column is the chart's on the player
    seats: Annotated[Moments, Key("seats")]  # the account at each place in the order of calling
    success: Annotated[Grouped, Key("success")]  # by the key of the winner's band and bid


def chairs_of(settings: Settings) -> int:
    """Among equal players, one deal serves for the user in every chair."""
    return SEATS if settings.player.policies == settings.opponents.policies else 1


def try_chart(settings: Settings, count: Count, chart: Ints, chunk: Chunk) -> ChartTally:
    deals, chairs = Chunk(chunk.first, chunk.count // SEATS), chairs_of(settings)
    dealt = Contests.of(line_up_of(settings.seats), settings.rules, settings.seed, "chart trial", deals)
    contests = Contests.joined([dealt.seen_from(chair) for chair in range(chairs)])
    first_bidder = np.concatenate([(np.arange(deals.count) - chair) % SEATS for chair in range(chairs)])
    counts = count.of(contests.hands[:, USER], settings.rules)
    strengths = strengths_at_table(settings, contests.hands, contests.draws)
    with_chart, gains = np.array([chart, *settings.thresholds[1:]]), []
    for table in TABLES:
        rivals = strengths[:, 1:] + STRENGTH_A_POINT * table
        by_chart = hold_auctions(np.column_stack([counts, rivals]), with_chart, first_bidder)
        by_player = hold_auctions(
            np.column_stack([strengths[:, USER], rivals]), settings.thresholds, first_bidder
        )
        gains.append(contests.accounts(by_chart) - contests.accounts(by_player))
    seats = contests.accounts(hold_auctions(strengths, settings.thresholds, -EVERY_SEAT % SEATS))
    real = hold_auctions(strengths, settings.thresholds, first_bidder)
    won = real.declarer == USER
    scores, keys = contests.scores(real)[won], (counts // COUNT_BAND * BAND_KEY + real.bid)[won]
    return ChartTally(
        gains=Moments.of(sum(np.split(np.transpose(gains)[..., None], chairs))),
        seats=Moments.of(sum(np.split(seats.T, chairs))),
        success=Groups(keys).sums(is_made(scores), scores, scores**2),
    )
