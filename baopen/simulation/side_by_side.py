"""Playing many games side by side, so that the learned player can evaluate eight decisions at once."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from baopen.cards import HAND_SIZE, SEATS
from baopen.compiler.bits import draw, select, unsigned
from baopen.compiler.jit import inlined, kernel, large_kernel, outlined
from baopen.compiler.lanes import LANES
from baopen.compiler.structs import on_stack
from baopen.engine.dealing import KITTY
from baopen.engine.planes import DECK, Ints, Planes, add, load, natural, remove, store, with_trump, within
from baopen.engine.scoring import Outcome, Price, outcome_of, price_of
from baopen.engine.table import DECLARER, HANDS_LAYOUT, TABLE_LAYOUT, Tables, start_deal
from baopen.engine.tricks import make_play
from baopen.messages import message
from baopen.players.learned.batch import new_decision_batch
from baopen.players.learned.decide import evaluate
from baopen.players.player import Player
from baopen.players.seat import Seat, choose_or_enqueue

PLAY_DRAW = -1  # keeps the random player's numbers apart from the shuffle's
SIDE_BY_SIDE = 64  # enough to fill the lanes, and few enough for their tables to stay in the L1 cache
RESULTS = Outcome._fields + Price._fields
UNRECORDED = np.empty((0, 0, 2), np.int64)


class Declarations(NamedTuple):
    declarers: Ints
    trumps: Ints
    buries: Ints


class GameArrays(NamedTuple):
    """Deals under way, as kernels take them. Seats count from the declarer, and cards suit the trump."""

    tables: Tables
    hands: NDArray[np.void]
    buries: Ints
    policies: Ints
    keys: Ints


@dataclass(frozen=True)
class PlayoutBatch:
    """Deals under way. A policy may be the address of a player's weights, so the players are held here."""

    games: GameArrays
    players: tuple[Player, ...]

    @classmethod
    def empty(cls, count: int, players: Sequence[Player]) -> Self:
        """Room for `start_games` or `fork_game` to fill."""
        numbers = (np.empty(shape, np.int64) for shape in ((count, 2), (count, SEATS), count))
        games = GameArrays(np.empty(count, TABLE_LAYOUT), np.empty(count, HANDS_LAYOUT), *numbers)
        return cls(games, tuple(players))

    def first(self, count: int) -> Self:
        return type(self)(GameArrays._make(column[:count] for column in self.games), self.players)

    def finish(self, recorded: Ints = UNRECORDED) -> dict[str, Ints]:
        """Plays every game to its end, and gives each of RESULTS for each."""
        results = np.empty((len(RESULTS), len(self.games.tables)), np.int64)
        _finish_games(self.games, results, recorded)
        return dict(zip(RESULTS, results, strict=True))


class ActiveGames:
    """The games being played side by side, and the play that each is about to make."""

    games: Annotated[Ints, (SIDE_BY_SIDE,)]
    plays: Annotated[Ints, (SIDE_BY_SIDE, 2)]
    size: int


new_active_games = on_stack(ActiveGames)


@kernel
def start_games(
    deals: Ints, keys: Ints, declarations: Declarations, policies: Ints, options: int, games: GameArrays
) -> None:
    for i in range(len(deals)):
        declarer, trump, buried = (
            declarations.declarers[i],
            declarations.trumps[i],
            load(declarations.buries, i),
        )
        for seat in range(SEATS):
            hand = load(deals[i], (declarer + seat) & 3)
            if seat == DECLARER:
                hand = remove(add(hand, load(deals[i], KITTY)), buried)
            store(games.hands[i].cards, seat, with_trump(hand, trump))
            games.policies[i, seat] = policies[(declarer + seat) & 3]
        store(games.buries, i, with_trump(buried, trump))
        games.keys[i] = draw(keys[i], PLAY_DRAW)
        start_deal(games.tables[i], options, HAND_SIZE)


@inlined
def fork_game(games: GameArrays, game: int, forks: GameArrays, fork: int, play: Planes) -> None:
    """Copies a game as it stands into the row `fork` of `forks`, and makes a legal play there."""
    forks.tables[fork], forks.hands[fork] = games.tables[game], games.hands[game]
    forks.keys[fork] = games.keys[game]
    store(forks.buries, fork, load(games.buries, game))
    for seat in range(SEATS):
        forks.policies[fork, seat] = games.policies[game, seat]
    make_play(forks.tables[fork], forks.hands[fork], play)


@inlined
def seat_to_play(games: GameArrays, game: int) -> Seat:
    """Only the declarer knows the bury."""
    seat = games.tables[game].turn & 3
    buried = within(load(games.buries, game), select(seat == DECLARER, DECK, 0))
    return Seat(load(games.hands[game].cards, seat), buried, games.policies[game, seat], games.keys[game])


@outlined
def _play_position(games: GameArrays, active: ActiveGames, position: int, recorded: Ints) -> None:
    """One play in each game whose trick has reached this position."""
    decisions = new_decision_batch()
    decisions.size = 0
    for slot in range(active.size):
        game = unsigned(active.games[slot])
        if games.tables[game].position == position:
            store(
                active.plays,
                slot,
                choose_or_enqueue(games.tables[game], seat_to_play(games, game), decisions, slot),
            )
        if decisions.size == LANES or (decisions.size and slot == active.size - 1):
            evaluate(decisions, position, active.plays)
            decisions.size = 0
    for slot in range(active.size):
        game = unsigned(active.games[slot])
        table = games.tables[game]
        if table.position == position:
            if len(recorded):
                store(
                    recorded[game],
                    SEATS * (HAND_SIZE - table.cards_left) + position,
                    load(active.plays, slot),
                )
            make_play(table, games.hands[game], load(active.plays, slot))


@large_kernel(message("compiler.playouts"))
def _finish_games(games: GameArrays, results: Ints, recorded: Ints) -> None:
    """Plays on from any point, and fills a column of `results` with each game's Outcome and Price.

    Unless `recorded` is empty, a game's plays go to its rows in order, with gaps.
    """
    active, waiting = new_active_games(), 0
    active.size = 0
    while active.size or waiting < len(games.tables):
        while active.size < SIDE_BY_SIDE and waiting < len(games.tables):
            active.games[active.size] = waiting
            active.size += games.tables[waiting].cards_left > 0
            waiting += 1
        for position in range(SEATS):
            _play_position(games, active, position, recorded)
        unfinished = 0
        for slot in range(active.size):
            active.games[unfinished] = active.games[slot]
            unfinished += games.tables[active.games[slot]].cards_left > 0
        active.size = unfinished
    for i in range(len(games.tables)):
        outcome = outcome_of(games.tables[i], load(games.buries, i))
        results[0, i], results[1, i], results[2, i], results[3, i], results[4, i] = outcome
        results[5, i], results[6, i], results[7, i], results[8, i] = price_of(
            outcome, games.tables[i].options
        )


@kernel
def restore_suits(recorded: Ints, trumps: Ints) -> None:
    for i in range(len(recorded)):
        for play in range(recorded.shape[1]):
            store(recorded[i], play, natural(load(recorded[i], play), trumps[i]))
