"""A duplicate match between two players."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Unpack

import numpy as np

from baopen.cards import SEATS, Cards
from baopen.engine.dealing import deal_cards, deal_keys, seated_from
from baopen.engine.planes import Ints
from baopen.errors import InputError
from baopen.files.reading import Source
from baopen.game.game import Deal
from baopen.game.view import View
from baopen.messages import Message
from baopen.players.bidding import counted_worth
from baopen.players.player import Player
from baopen.rules import USUAL_BID, Rules
from baopen.simulation.intervals import Estimate
from baopen.simulation.playout import play_out
from baopen.simulation.runner import CHUNK_DEALS, Chunk, cut
from baopen.simulation.settings import RunInfo, RunOptions, Settings, runner_for
from baopen.simulation.summaries import Tabular
from baopen.simulation.tallies import Moments

DEFAULT_DEALS = 300_000
DEALS_WITH_SUBCLASS, DEALS_WITH_SEARCH = 6000, 900
TABLES = 3
GAINS = ("as_declarer", "as_defenders", "edge")


@dataclass(frozen=True)
class Comparison(Tabular):
    """The points a deal that `run.player` gains over `run.opponents` in each role; `edge` is their sum."""

    as_declarer: Estimate
    as_defenders: Estimate
    edge: Estimate
    run: RunInfo

    def to_rows(self) -> list[dict[str, Any]]:
        return [{"role": name, **getattr(self, name).columns("gain")} for name in GAINS]


def compare(first: Player | Source, second: Player | Source, **options: Unpack[RunOptions]) -> Comparison:
    """Plays each deal three times at a bid of 100: `first` declares, `first` defends, and `second` does both.

    The hand with the best point count declares, and its player picks the trump and the bury.
    """
    options["player"], options["opponents"] = first, second
    settings = replace(Settings.of(options, DEFAULT_DEALS), boldness=0)
    if options.get("deals") is None and _is_slow(settings):
        searches = any(player.searches for player in settings.seats)
        settings = replace(settings, deals=DEALS_WITH_SEARCH if searches else DEALS_WITH_SUBCLASS)
    warnings = [*_unused_bidding(settings.player), *_unused_bidding(settings.opponents)]
    size = TABLES if _is_slow(settings) else CHUNK_DEALS
    with runner_for(settings, options) as runner:
        chunks = cut(max(1, settings.deals // TABLES), replays=TABLES, size=size)
        gains = runner.tally(partial(_play, settings), chunks)
        run = RunInfo.of(settings, runner, warnings=warnings)
    return Comparison(gains.estimate(0), gains.estimate(1), gains.estimate(2), run)


def _is_slow(settings: Settings) -> bool:
    return settings.has_subclass or any(player.searches for player in settings.seats)


def _unused_bidding(player: Player) -> Iterator[Message]:
    """Warns that a match has no auction. A subclass that changes only the bidding is refused."""
    if player.overrides("call", "limit"):
        refusal = InputError("players.match_has_no_auction", name=type(player).__name__)
        if player.own_stages <= {"call"}:
            raise refusal
        yield refusal.message


def _play(settings: Settings, chunk: Chunk) -> Moments:
    keys = deal_keys(settings.seed, "compare", chunk.first, chunk.count)
    deals = deal_cards(keys)
    deals = seated_from(deals, counted_worth(deals[:, :SEATS]).argmax(axis=1))

    def scores(declarer: Player, defender: Player) -> Any:
        seats = [declarer, *[defender] * (SEATS - 1)]
        if _is_slow(settings):
            return np.array([_play_turn_by_turn(deal, seats, settings.rules) for deal in deals])
        return play_out(deals, keys, seats, settings.rules).score(USUAL_BID)

    first, second = settings.player, settings.opponents
    declaring, defending, neither = scores(first, second), scores(second, first), scores(second, second)
    return Moments.of(np.stack([declaring - neither, neither - defending, declaring - defending], axis=1))


def _play_turn_by_turn(piles: Ints, seats: list[Player], rules: Rules) -> int:
    *hands, kitty = map(Cards.from_planes, piles)
    to_bury = View(0, hands[0] + kitty, Cards(), 0, USUAL_BID, None, rules, kitty=kitty)
    deal = Deal(hands, kitty, 0, USUAL_BID, *seats[0].declare(to_bury), rules)
    while not deal.finished:
        deal.play(seats[deal.turn].play(deal.view()))
    return deal.score
