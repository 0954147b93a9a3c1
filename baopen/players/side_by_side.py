"""Playing many games side by side, so that the learned player can evaluate eight decisions at once."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, NamedTuple, Self

import numpy as np

from baopen.cards import HAND_SIZE, SEATS
from baopen.compiler.bits import draw, select, unsigned
from baopen.compiler.jit import inlined, large_kernel, outlined
from baopen.compiler.lanes import LANES
from baopen.compiler.structs import on_stack
from baopen.engine.planes import DECK, Ints, Ints2D, Ints3D, Planes, load, store, within
from baopen.engine.scoring import Outcome, Price, outcome_of, price_of
from baopen.engine.table import DECLARER, HANDS_LAYOUT, TABLE_LAYOUT, AllHands, Tables
from baopen.engine.tricks import make_play, take_the_rest
from baopen.messages import message
from baopen.players.learned.batch import DecisionBatch, new_decision_batch
from baopen.players.learned.candidates import MAX_CANDIDATES
from baopen.players.learned.decide import (
    Offer,
    Seat,
    enqueue,
    evaluate,
    net_of,
    room_at,
    sample_softmax,
    take_best,
)
from baopen.players.seat import Policy, choose_or_offer, claim_of

PLAY_DRAW = -1  # keeps the players' random numbers apart from the shuffle's
# Many games keep each net in the cache while it is used. They start together, so that their hands shrink
# together, and more join only once few are left. Of the sizes timed, larger ones were no faster.
SIDE_BY_SIDE, FEWEST_SIDE_BY_SIDE = 4096, 64
TURNS_AT_ONCE = 256  # their candidates take 280 KB of a thread's stack
FEWEST_CANDIDATES = 2
NO_TURN = -1
RESULTS = Outcome._fields + Price._fields
UNRECORDED = np.empty((0, 0, 2), np.int64)


class PlayoutOptions(NamedTuple):
    """How a batch is played. Each game stops once its hands hold `stop` cards or fewer."""

    recorded: Ints3D  # unless empty, a game's plays go to its rows in order, with gaps
    sampling: bool  # some seat has a temperature
    stop: int


class GameArrays(NamedTuple):
    """Deals under way, as kernels take them. Seats count from the declarer, and cards suit the trump."""

    tables: Tables
    hands: AllHands
    buries: Ints2D
    policies: Ints2D
    keys: Ints
    temperatures: Ints2D  # for each seat; see `sample_softmax`


@dataclass(frozen=True)
class PlayoutBatch:
    """Deals under way. The `players` are held here, since the games hold only their weights' addresses."""

    games: GameArrays
    players: tuple[Policy, ...]

    @classmethod
    def empty(cls, count: int, players: Sequence[Policy]) -> Self:
        """Room for a kernel to fill."""
        numbers = (np.zeros(shape, np.int64) for shape in ((count, 2), (count, SEATS), count, (count, SEATS)))
        games = GameArrays(np.empty(count, TABLE_LAYOUT), np.empty(count, HANDS_LAYOUT), *numbers)
        return cls(games, tuple(players))

    def first(self, count: int) -> Self:
        return type(self)(GameArrays._make(column[:count] for column in self.games), self.players)

    def finish(self, recorded: Ints = UNRECORDED, stop: int = 0) -> dict[str, Ints]:
        """Plays every game to its end, or to the `stop`, and gives each of RESULTS for each."""
        results = np.empty((len(RESULTS), len(self.games.tables)), np.int64)
        _finish_games(
            self.games, results, PlayoutOptions(recorded, bool(self.games.temperatures.any()), stop)
        )
        return dict(zip(RESULTS, results, strict=True))


class ActiveGames:
    """The games being played side by side."""

    games: Annotated[Ints, (SIDE_BY_SIDE,)]
    size: int


class Turns:
    """Some games at the same position in their tricks, and the play that each is about to make.

    Turns that have a choice are `waiting` for their nets. Those of one net are then chained by size.
    """

    games: Annotated[Ints, (TURNS_AT_ONCE,)]
    plays: Annotated[Ints, (TURNS_AT_ONCE, 2)]
    candidates: Annotated[Ints, (TURNS_AT_ONCE, MAX_CANDIDATES, 2)]
    offered: Annotated[Ints, (TURNS_AT_ONCE,)]
    nets: Annotated[Ints, (TURNS_AT_ONCE,)]
    waiting: Annotated[Ints, (TURNS_AT_ONCE,)]
    first_of_size: Annotated[Ints, (MAX_CANDIDATES,)]
    next_of_size: Annotated[Ints, (TURNS_AT_ONCE,)]
    size: int
    waiting_size: int
    size_reached: int


new_active_games, new_turns = on_stack(ActiveGames), on_stack(Turns)


@inlined
def seat_to_play(games: GameArrays, game: int) -> Seat:
    """Only the declarer knows the bury."""
    seat = games.tables[game].turn & 3
    buried = within(load(games.buries, game), select(seat == DECLARER, DECK, 0))
    return Seat(load(games.hands[game].cards, seat), buried, games.policies[game, seat], games.keys[game])


@inlined
def fork_game(games: GameArrays, game: int, forks: GameArrays, fork: int, play: Planes) -> Planes:
    """Copies a game as it stands into the row `fork` of `forks`, and gives `make_play` of it there."""
    forks.tables[fork], forks.hands[fork] = games.tables[game], games.hands[game]
    forks.keys[fork] = games.keys[game]
    store(forks.buries, fork, load(games.buries, game))
    for seat in range(SEATS):
        forks.policies[fork, seat] = games.policies[game, seat]
        forks.temperatures[fork, seat] = games.temperatures[game, seat]
    return make_play(forks.tables[fork], forks.hands[fork], play)


@inlined
def offer_plays(games: GameArrays, turns: Turns, claims_end_games: bool) -> None:
    """Makes each turn's offer, and lists those that are left to a net."""
    waiting = 0
    for turn in range(turns.size):
        game = unsigned(turns.games[turn])
        table, seat = games.tables[game], seat_to_play(games, game)
        offered = Offer(claim_of(table, seat), 0)
        if not offered.cards.once:
            offered = choose_or_offer(table, seat, room_at(turns.candidates[turn].ctypes.data))
        elif claims_end_games:
            take_the_rest(table, load(games.buries, game))
        store(turns.plays, turn, offered.cards)
        if offered.size:
            turns.offered[turn], turns.nets[turn] = offered.size, net_of(table, seat.hand, seat.policy)
            turns.waiting[unsigned(waiting)] = turn
            waiting += 1
    turns.waiting_size, turns.size_reached = waiting, MAX_CANDIDATES


@inlined
def _chain_next_net(turns: Turns) -> int:
    """Takes the turns of one net off the waiting list, chains those with as many candidates, and gives it."""
    for size in range(MAX_CANDIDATES):
        turns.first_of_size[size] = NO_TURN
    net: int = turns.nets[unsigned(turns.waiting[0])]
    others = 0
    for slot in range(turns.waiting_size):
        turn = unsigned(turns.waiting[slot])
        size = unsigned(select(turns.nets[turn] == net, turns.offered[turn], 0))
        turns.next_of_size[turn], turns.first_of_size[size] = turns.first_of_size[size], turn
        turns.waiting[unsigned(others)] = turn
        others += size == 0
    turns.waiting_size, turns.size_reached = others, FEWEST_CANDIDATES
    return net


@inlined
def next_batch(games: GameArrays, turns: Turns, decisions: DecisionBatch) -> bool:
    """Fills the batch with turns of one net, if any are left.

    Lanes cost as much as the one with the most candidates, so like sizes go together.
    """
    decisions.size = 0
    while decisions.size < LANES:
        size = turns.size_reached
        if size == MAX_CANDIDATES:
            if decisions.size or not turns.waiting_size:
                break
            decisions.net = _chain_next_net(turns)
            continue
        turn = turns.first_of_size[unsigned(size)]
        if turn == NO_TURN:
            turns.size_reached += 1
            continue
        turns.first_of_size[unsigned(size)] = turns.next_of_size[unsigned(turn)]
        game, offered = unsigned(turns.games[turn]), Offer(load(turns.plays, turn), size)
        enqueue(
            decisions, turn, games.tables[game], seat_to_play(games, game), offered, turns.candidates[turn]
        )
    return decisions.size > 0


@outlined
def sample_all(games: GameArrays, turns: Turns, decisions: DecisionBatch) -> None:
    """Draws the decisions of seats with a temperature afresh."""
    for lane in range(decisions.size):
        game = unsigned(turns.games[decisions.game[lane]])
        table = games.tables[game]
        temperature = games.temperatures[game, table.turn & 3]
        if temperature:
            key = draw(games.keys[game], SEATS * table.cards_left + table.turn)
            sample_softmax(decisions, lane, temperature, key)


@outlined
def _take_turns(games: GameArrays, turns: Turns, position: int, options: PlayoutOptions) -> None:
    recorded, sampling, _ = options
    offer_plays(games, turns, len(recorded) == 0)
    decisions = new_decision_batch()
    while next_batch(games, turns, decisions):
        evaluate(decisions)
        if sampling:
            sample_all(games, turns, decisions)
        take_best(decisions, turns.plays)
    for turn in range(turns.size):
        game = unsigned(turns.games[turn])
        table, play = games.tables[game], load(turns.plays, turn)
        if len(recorded):
            store(recorded[game], SEATS * (HAND_SIZE - table.cards_left) + position, play)
        if table.cards_left:
            make_play(table, games.hands[game], play)


@inlined
def _play_position(games: GameArrays, active: ActiveGames, position: int, options: PlayoutOptions) -> None:
    """One play in each game whose trick has reached this position."""
    turns = new_turns()
    turns.size = 0
    for slot in range(active.size):
        table = games.tables[unsigned(active.games[slot])]
        turns.games[unsigned(turns.size)] = active.games[slot]
        turns.size += (table.position == position) & (table.cards_left > options.stop)
        if turns.size == TURNS_AT_ONCE or slot == active.size - 1:
            _take_turns(games, turns, position, options)
            turns.size = 0


@large_kernel(message("compiler.playouts"))
def _finish_games(games: GameArrays, results: Ints2D, options: PlayoutOptions) -> None:
    """Plays on from any point, and fills a column of `results` with each game's Outcome and Price."""
    active, waiting = new_active_games(), 0
    active.size = 0
    while active.size or waiting < len(games.tables):
        room = SIDE_BY_SIDE if active.size < FEWEST_SIDE_BY_SIDE else 0
        while active.size < room and waiting < len(games.tables):
            active.games[active.size] = waiting
            active.size += games.tables[waiting].cards_left > options.stop
            waiting += 1
        for position in range(SEATS):
            _play_position(games, active, position, options)
        unfinished = 0
        for slot in range(active.size):
            active.games[unfinished] = active.games[slot]
            unfinished += games.tables[active.games[slot]].cards_left > options.stop
        active.size = unfinished
    for i in range(len(games.tables)):
        outcome = outcome_of(games.tables[i], load(games.buries, i))
        results[0, i], results[1, i], results[2, i], results[3, i], results[4, i] = outcome
        results[5, i], results[6, i], results[7, i], results[8, i] = price_of(
            outcome, games.tables[i].options
        )
