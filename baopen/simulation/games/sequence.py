"""Any stretch of one endless sequence of games, played without waiting for the deals before it.

Who bids first depends on the deal before, and so on back. But it seldom changes who declares or whether
the bid is made, so a few deals back all four guesses at the first bidder lead to the same seat. A stretch
looks back only that far, which gives exactly the sequence that playing from the start would.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from baopen.cards import SEATS, Cards
from baopen.engine.planes import Ints
from baopen.errors import InputError
from baopen.game.auction import Auction
from baopen.game.bulk_auctions import NOBODY, hold_auctions, next_first_bidders
from baopen.game.game import STREAM, Game, opening_seat
from baopen.notation import Call
from baopen.rules import NO_BID
from baopen.simulation.contracts import Dealt, Played
from baopen.simulation.playout import PlayedDeals
from baopen.simulation.runner import CHUNK_DEALS, Chunk
from baopen.simulation.settings import Settings

FIRST_LOOK_BACK = 8
OPENINGS = [Auction(first_bidder=seat) for seat in range(SEATS)]
EVERY_SEAT = np.arange(SEATS)[:, None]


@dataclass(frozen=True)
class GameSeries:
    """Consecutive deals, of which `first` came before."""

    first: int
    dealt: Dealt
    first_bidder: Ints
    played: Played
    calls: Callable[[int], tuple[Call, ...]]  # of each deal, by its place here


def play_games(settings: Settings, chunk: Chunk, record: bool = False) -> GameSeries:
    dealt = Dealt.of(settings.seed, STREAM, chunk.first, chunk.count)
    ceilings = dealt.ceilings(settings)
    played = Played.of(settings, dealt, hold_auctions(ceilings, EVERY_SEAT), record)
    seats = [_first_bidder(settings, chunk.first)]
    for successor in _successors(played)[:-1]:
        seats.append(successor[seats[-1]])
    first_bidder = np.array(seats, np.int64)

    def calls(deal: int) -> tuple[Call, ...]:
        return tuple(OPENINGS[seats[deal]].calls_up_to(ceilings[deal].tolist()))

    return GameSeries(chunk.first, dealt, first_bidder, played.endings(first_bidder), calls)


def _successors(played: Played) -> list[list[int]]:
    """The next first bidder, for each deal and each seat that might open it."""
    return list(next_first_bidders(EVERY_SEAT, played.declarer, played.score).T.tolist())


def _first_bidder(settings: Settings, deal: int) -> int:
    leads_to = list(range(SEATS))  # By the first bidder of the earliest deal looked at so far.
    step = FIRST_LOOK_BACK
    while deal > 0 and len(set(leads_to)) > 1:
        count = min(step, deal)
        deal -= count
        dealt = Dealt.of(settings.seed, STREAM, deal, count)
        played = Played.of(settings, dealt, hold_auctions(dealt.ceilings(settings), EVERY_SEAT))
        for successor in reversed(_successors(played)):
            leads_to = [leads_to[seat] for seat in successor]
        step = min(2 * step, CHUNK_DEALS)
    return leads_to[opening_seat(settings.seed)]


class TurnByTurn:
    """`play_games` for players that move in Python. It must be given the chunks in order."""

    def __init__(self, settings: Settings) -> None:
        if settings.boldness and "call" in settings.opponents.own_stages:
            raise InputError("players.boldness_of_subclass", name=settings.opponents.label)
        self._settings, self._first_bidder = settings, opening_seat(settings.seed)

    def __call__(self, chunk: Chunk, record: bool = False) -> GameSeries:
        dealt = Dealt.of(self._settings.seed, STREAM, chunk.first, chunk.count)
        games = list(map(self._play, dealt.cards.tolist(), dealt.ceilings(self._settings).tolist()))
        first_bidder = np.array([game.auction.first_bidder for game in games], np.int64)
        return GameSeries(
            chunk.first, dealt, first_bidder, _played(games), lambda at: games[at].auction.calls
        )

    def _play(self, piles: list[list[int]], ceilings: list[int]) -> Game:
        """A seat with no calls of its own bids as in `play_games`, so that the two can be compared."""
        *hands, kitty = map(Cards.from_planes, piles)
        game = Game(rules=self._settings.rules, first_bidder=self._first_bidder, hands=hands, kitty=kitty)
        while game.turn is not None:
            player = self._settings.seats[game.turn]
            if game.stage == "call" and not player.overrides("call"):
                game.call(next(game.auction.calls_up_to(ceilings)))
            else:
                player.take_turn(game)
        self._first_bidder = game.auction.next_first_bidder(game.score)
        return game


def _played(games: Sequence[Game]) -> Played:
    declarer = np.array([NOBODY if game.declarer is None else game.declarer for game in games], np.int64)
    bid, score = np.array([(game.auction.high or NO_BID, game.score) for game in games], np.int64).T
    row = np.where(declarer == NOBODY, -1, np.cumsum(declarer != NOBODY) - 1)
    return Played(declarer, bid, score, row, PlayedDeals.of_deals([game.deal for game in games if game.deal]))
