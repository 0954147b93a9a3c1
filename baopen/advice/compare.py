"""A duplicate match between two players."""

from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np
from numpy.typing import NDArray

from baopen.cards import SEATS, Cards
from baopen.engine.dealing import deal_cards, deal_keys, seated_from
from baopen.files import Source
from baopen.game.deal import Deal
from baopen.players.bidding import counted_worth
from baopen.players.player import Player
from baopen.rules import USUAL_BID, Rules
from baopen.simulation.flatten import plain
from baopen.simulation.intervals import Estimate
from baopen.simulation.playout import play_out
from baopen.simulation.runner import CHUNK_DEALS, Chunk, cut
from baopen.simulation.settings import RunInfo, RunOptions, Settings, player_of, start_run
from baopen.simulation.tallies import Moments

if TYPE_CHECKING:
    import pandas as pd

DEFAULT_DEALS = 300_000
DEALS_WITH_SEARCH = 900
TABLES = 3
GAINS = ("as_declarer", "as_defenders", "edge")


@dataclass(frozen=True)
class Comparison:
    """The points a deal that `run.player` gains over `run.opponents` in each role; `edge` is their sum."""

    as_declarer: Estimate
    as_defenders: Estimate
    edge: Estimate
    run: RunInfo

    def to_dict(self) -> dict[str, Any]:
        return dict(plain(self, without=("run",))) | self.run.to_dict()

    def to_rows(self) -> list[dict[str, Any]]:
        return [{"role": name, **getattr(self, name).columns("gain")} for name in GAINS]

    def to_frame(self) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame(self.to_rows())


def compare(first: Player | Source, second: Player | Source, **options: Unpack[RunOptions]) -> Comparison:
    """Plays each deal three times at a bid of 100: `first` declares, `first` defends, and `second` does both.

    The hand with the best point count declares, and its player picks the trump and the bury.
    """
    options["player"] = player = player_of(first, "default")
    options["opponents"] = opponents = player_of(second, player)
    slow = player.searches or opponents.searches
    with start_run(options, DEALS_WITH_SEARCH if slow else DEFAULT_DEALS, may_search=True) as (
        settings,
        runner,
    ):
        settings = replace(settings, boldness=0)
        chunks = cut(max(1, settings.deals // TABLES), replays=TABLES, size=TABLES if slow else CHUNK_DEALS)
        gains = runner.tally(partial(_play, settings), chunks)
        return Comparison(
            gains.estimate(0), gains.estimate(1), gains.estimate(2), RunInfo.of(settings, runner)
        )


def _play(settings: Settings, chunk: Chunk) -> Moments:
    keys = deal_keys(settings.seed, "compare", chunk.first, chunk.count)
    deals = deal_cards(keys)
    deals = seated_from(deals, counted_worth(deals[:, :SEATS]).argmax(axis=1))

    def scores(declarer: Player, defender: Player) -> Any:
        seats = [declarer, *[defender] * (SEATS - 1)]
        if settings.player.searches or settings.opponents.searches:
            return np.array([_play_turn_by_turn(deal, seats, settings.rules) for deal in deals])
        return play_out(deals, keys, seats, settings.rules).score(USUAL_BID)

    first, second = settings.player, settings.opponents
    declaring, defending, neither = scores(first, second), scores(second, first), scores(second, second)
    return Moments.of(np.stack([declaring - neither, neither - defending, declaring - defending], axis=1))


def _play_turn_by_turn(piles: NDArray[np.int64], seats: list[Player], rules: Rules) -> int:
    *hands, kitty = map(Cards.from_planes, piles)
    deal = Deal(hands, kitty, 0, USUAL_BID, *seats[0].declare(hands[0] + kitty, rules=rules), rules)
    while not deal.finished:
        deal.play(seats[deal.turn].play(deal.view()))
    return deal.score
