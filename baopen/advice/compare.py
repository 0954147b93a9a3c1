"""A duplicate match between two players."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Unpack

import numpy as np

from baopen.cards import SEATS, Cards
from baopen.engine.dealing import seated_from
from baopen.engine.planes import Ints
from baopen.files.reading import Source
from baopen.game.auction import USER
from baopen.game.bulk_auctions import NOBODY, AuctionResults, next_call
from baopen.game.card_play import NO_CARDS
from baopen.game.game import Deal, Game
from baopen.game.view import View
from baopen.players.bidding.bidder import Bidder
from baopen.players.player import Player
from baopen.rules import NO_BID, USUAL_BID, Rules
from baopen.simulation.contracts import Dealt, Played
from baopen.simulation.intervals import Estimate
from baopen.simulation.playout import play_out
from baopen.simulation.runner import CHUNK_DEALS, Chunk, cut
from baopen.simulation.settings import RunInfo, RunOptions, Settings, runner_for
from baopen.simulation.summaries import Tabular
from baopen.simulation.tallies import Moments

DEFAULT_DEALS = 300_000
DEALS_WITH_OWN_CALLS, DEALS_WITH_SUBCLASS, DEALS_WITH_SEARCH = 30_000, 6000, 900
OWN_CALLS_CHUNK, PLAYS_CHUNK = 600, 60
TABLES = 3
IN_PLAY = ("as_declarer", "as_defenders", "edge")
GAINS = (*IN_PLAY, "bidding")


@dataclass(frozen=True)
class Comparison(Tabular):
    """The points a deal that `run.player` gains over `run.opponents` in each role; `edge` is their sum.

    `bidding` is what a seat's account gains a deal by calling as the first, at a table of the second.
    """

    as_declarer: Estimate
    as_defenders: Estimate
    edge: Estimate
    bidding: Estimate
    run: RunInfo

    def to_rows(self) -> list[dict[str, Any]]:
        return [{"role": name, **getattr(self, name).columns("gain")} for name in GAINS]


def compare(first: Player | Source, second: Player | Source, **options: Unpack[RunOptions]) -> Comparison:
    """Plays each deal three times at a bid of 100: `first` declares, `first` defends, and `second` does both.

    The hand with the best point count declares, and its player picks the trump and the bury. Each deal's
    auction is also held both ways, and played outside the budget where they end differently.
    """
    options["player"], options["opponents"] = first, second
    settings = replace(Settings.of(options, DEFAULT_DEALS), boldness=0)
    searches = any(player.searches for player in settings.seats)
    is_slow = _plays_slowly(settings.seats)
    if options.get("deals") is None and (searches or settings.has_subclass):
        in_python = DEALS_WITH_SUBCLASS if is_slow else DEALS_WITH_OWN_CALLS
        settings = replace(settings, deals=DEALS_WITH_SEARCH if searches else in_python)
    in_python = PLAYS_CHUNK if is_slow else OWN_CALLS_CHUNK
    size = TABLES if searches else in_python if settings.has_subclass else CHUNK_DEALS
    with runner_for(settings, options) as runner:
        chunks = cut(max(1, settings.deals // TABLES), replays=TABLES, size=size)
        gains = runner.tally(partial(_play, settings), chunks)
        named = {name: gains.estimate(column) for column, name in enumerate(GAINS)}
        return Comparison(**named, run=RunInfo.of(settings, runner))


def _plays_slowly(seats: Sequence[Player]) -> bool:
    return any(player.searches or player.own_stages - {"call"} for player in seats)


def _play(settings: Settings, chunk: Chunk) -> Moments:
    dealt = Dealt.of(settings.seed, "compare", chunk.first, chunk.count)
    deals = seated_from(dealt.cards, Bidder(None).worth(dealt.cards[:, :SEATS]).argmax(axis=1))

    def scores(declarer: Player, defender: Player) -> Any:
        seats = [declarer, *[defender] * (SEATS - 1)]
        # Chance falls otherwise in a kernel, so random players take their turns in Python if any table does.
        is_random = any(len(player.policies) > 1 or player.fast.is_random for player in seats)
        if _plays_slowly(seats) or (is_random and _plays_slowly(settings.seats)):
            return np.array([_play_turn_by_turn(deal, seats, settings.rules) for deal in deals])
        return play_out(deals, dealt.keys, [player.plain for player in seats], settings.rules).score(
            USUAL_BID
        )

    first, second = settings.player, settings.opponents
    declaring, defending, neither = scores(first, second), scores(second, first), scores(second, second)
    bidding = _gains_by_bidding(settings, dealt, (chunk.first + np.arange(chunk.count)) % SEATS)
    return Moments.of(
        np.column_stack([declaring - neither, neither - defending, declaring - defending, bidding])
    )


def _gains_by_bidding(settings: Settings, dealt: Dealt, first_bidders: Ints) -> Ints:
    """Only seat 0's calls differ: the second player's fast play takes all four hands."""
    tables = settings, replace(settings, player=settings.opponents)
    if any(player.overrides("call") for player in settings.seats):
        endings = [_auctions_turn_by_turn(table, dealt, first_bidders) for table in tables]
    else:
        endings = [dealt.auctions(table, first_bidders) for table in tables]
    declarer, bid, calls = np.stack(endings, axis=1)
    alike = (declarer[0] == declarer[1]) & (bid[0] == bid[1])
    fast = replace(settings, player=settings.opponents.plain, opponents=settings.opponents.plain)
    as_first, as_second = Played.of(
        fast, dealt, AuctionResults(np.where(alike, NOBODY, declarer), bid, calls)
    ).accounts
    return np.asarray((as_first - as_second)[:, USER])


def _auctions_turn_by_turn(settings: Settings, dealt: Dealt, first_bidders: Ints) -> AuctionResults:
    """Seat 0 always uses `Player.call`, so that it has the same noise whichever player it is."""
    endings = []
    for piles, strengths, first in zip(
        dealt.cards, dealt.strengths(settings), first_bidders.tolist(), strict=True
    ):
        *hands, kitty = map(Cards.from_planes, piles)
        game = Game(rules=settings.rules, first_bidder=first, hands=hands, kitty=kitty)
        while (turn := game.auction.turn) is not None:
            player = settings.seats[turn]
            if turn == USER or player.overrides("call"):
                game.call(player.call(game.view()))
            else:
                game.call(next_call(game.auction, strengths[turn], player.bidder.strategy.thresholds))
        endings.append((NOBODY if game.declarer is None else game.declarer, game.auction.high or NO_BID, 0))
    return AuctionResults(*np.array(endings, np.int64).T)


def _play_turn_by_turn(piles: Ints, seats: list[Player], rules: Rules) -> int:
    *hands, kitty = map(Cards.from_planes, piles)
    to_bury = View(0, hands[0] + kitty, Cards(), 0, USUAL_BID, None, rules, kitty=kitty)
    deal = Deal(hands, kitty, 0, USUAL_BID, *seats[0].declare(to_bury), rules)
    needs_view = [player.overrides("play") or player.searches or len(player.policies) > 1 for player in seats]
    while not deal.finished:
        seat, bury = deal.turn, NO_CARDS if deal.turn else deal.bury
        if needs_view[seat]:
            deal.play(seats[seat].play(deal.view()))
        else:
            deal.play(seats[seat].fast.play_knowing(deal.states, deal.trump, deal.hands[seat], bury))
    return deal.score
