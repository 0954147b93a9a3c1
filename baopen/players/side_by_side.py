"""Playing many games side by side, so that turns of one kind can be taken eight at a time, in lanes."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from baopen.cards import HAND_SIZE, SEATS
from baopen.compiler.bits import LANES, draw, keep_lanes, lane_numbers, lanes_at, prefetch, unsigned
from baopen.compiler.jit import inlined, kernel, outlined
from baopen.compiler.structs import CACHE_LINE, address_of, aligned_array, write_back
from baopen.engine.planes import Ints, Ints2D, Ints3D, load, store
from baopen.engine.scoring import Outcome, Price, outcome_of, price_of
from baopen.engine.state import HANDS_LAYOUT, STATE_LAYOUT, PublicState, hands_lanes, state_at, state_lanes
from baopen.engine.tricks import make_follow, make_play, take_the_rest
from baopen.players.game_arrays import (
    GameArrays,
    buries_in_lanes,
    fork_game,
    game_of,
    hand_to_play,
    hands_address,
    known_bury,
)
from baopen.players.later_plays import NO_LATER_PLAYS, later_play
from baopen.players.learned.decide import (
    DecisionBatch,
    evaluate,
    net_of,
    new_decision_batch,
    offer,
    sample_softmax,
    turn_in,
)
from baopen.players.manners import false_follow
from baopen.players.queues import (
    Turns,
    add_up,
    game_at,
    new_turns,
    next_ticket,
    next_turns,
    start_turns,
    turn_number,
)
from baopen.players.seat import LineUp, needs_net, play_without_net
from baopen.players.turn import (
    CLAIM,
    DISCARD_ONE,
    FOLLOW_WITH_SINGLE,
    LEAD,
    MAX_CANDIDATES,
    TURN_BYTES,
    cards_in,
    chosen_play,
    set_play,
    start_turn,
    turn_lanes,
)

PLAY_DRAW = -1  # keeps the players' random numbers apart from the shuffle's
GAMES_AHEAD = 6  # how far ahead games are prefetched
RESULTS = Outcome._fields + Price._fields
UNRECORDED = np.empty((0, 0, 2), np.int64)


@dataclass(frozen=True)
class PlayoutBatch:
    """Deals under way. The `line_up` keeps the weights alive, since the games hold only their addresses."""

    games: GameArrays
    line_up: LineUp

    @classmethod
    def empty(cls, count: int, line_up: LineUp) -> Self:
        """An unfilled batch, for a kernel to fill."""
        by_seat = count, SEATS
        numbers = (np.zeros(shape, np.int64) for shape in ((count, 2), by_seat, count, by_seat, by_seat))
        games = GameArrays(aligned_array(count, STATE_LAYOUT), aligned_array(count, HANDS_LAYOUT), *numbers)
        return cls(games, line_up)

    def first(self, count: int) -> Self:
        return type(self)(GameArrays._make(column[:count] for column in self.games), self.line_up)

    def forked(self, sources: Ints, plays: Ints) -> Self:
        """Copies of the games with these numbers, each after its own play."""
        forks = self.empty(len(sources), self.line_up)
        _fork_games(self.games, sources, plays, forks.games)
        return forks

    def finish(
        self, recorded: Ints = UNRECORDED, stop: int = 0, later: Ints = NO_LATER_PLAYS
    ) -> dict[str, Ints]:
        """Plays each game until its hands hold `stop` cards or fewer, and gives each of RESULTS by game.

        Unless `recorded` is empty, each game's plays are written to its rows in order, with gaps.
        `later` is a table for `later_play`.
        """
        results = np.empty((len(RESULTS), len(self.games.states)), np.int64)
        sampling = bool(self.games.temperatures.any() or self.games.false_cards.any())
        _finish_games(self.games, results, recorded, sampling, stop, later)
        return dict(zip(RESULTS, results, strict=True))


@kernel
def _fork_games(games: GameArrays, sources: Ints, plays: Ints2D, forks: GameArrays) -> None:
    for fork in range(len(sources)):
        fork_game(games, sources[fork], forks, fork, load(plays, fork))


@inlined
def _sort_by_size(turns: Turns) -> None:
    """Sorts the turns by their number of candidates, since a batch is as slow as its longest lane."""
    starts = turns.size_starts
    for size in range(MAX_CANDIDATES):
        starts[size] = 0
    largest = 0
    for number in range(turns.size):
        offered = turn_number(turns, number).offered
        starts[unsigned(offered)] += 1
        largest = max(largest, offered)
    turns.decided = starts[1]
    add_up(starts, largest + 1)
    for number in range(turns.size):
        turn = turn_number(turns, number)
        turns.by_size[unsigned(starts[unsigned(turn.offered)])] = address_of(turn)
        starts[unsigned(turn.offered)] += 1
    for spare in range(LANES):
        turns.by_size[unsigned(turns.size + spare)] = turns.by_size[unsigned(turns.size - 1)]


@inlined
def _prefetch_game(games: GameArrays, game: int) -> None:
    prefetch(address_of(games.states[game]))
    prefetch(address_of(games.states[game]) + CACHE_LINE)
    prefetch(address_of(games.hands[game]))
    prefetch(games.buries[game].ctypes.data)


@inlined
def start_each_turn(games: GameArrays, turns: Turns) -> None:
    for number in range(turns.size):
        _prefetch_game(games, game_at(turns, min(number + GAMES_AHEAD, turns.size - 1)))
        game, turn = game_at(turns, number), turn_number(turns, number)
        start_turn(turn, games.states[game], hand_to_play(games, game), known_bury(games, game))


@inlined
def offer_plays(games: GameArrays, turns: Turns) -> None:
    """Lists each turn's candidates."""
    start_each_turn(games, turns)
    if needs_net(turns.policy, turns.kind):
        turns.net = net_of(turns.policy, games.states[game_at(turns, 0)].turn, turns.kind)
        offer(turns.net, turn_number(turns, 0), turns.size, turns.kind)
        _sort_by_size(turns)
        return
    for number in range(turns.size):
        key = games.keys[game_at(turns, number)]
        play_without_net(turn_number(turns, number), turns.policy, turns.kind, key)
    turns.decided = turns.size


@inlined
def next_batch(turns: Turns, decisions: DecisionBatch) -> bool:
    """Fills the batch with turns that have several candidates, if any are left."""
    keep_lanes(decisions.turns.ctypes.data, lanes_at(turns.by_size.ctypes.data + 8 * turns.decided))
    decisions.net, decisions.size = turns.net, min(turns.size - turns.decided, LANES)
    turns.decided += decisions.size
    return decisions.size > 0


@inlined
def _make_follows(games: GameArrays, turns: Turns) -> None:
    for first in range(0, turns.size, LANES):
        numbers = min(first + lane_numbers(), turns.size - 1)
        turn = turn_lanes(address_of(turn_number(turns, 0)) + TURN_BYTES * numbers)
        state, game = state_lanes(turn.state), game_of(games, turn)
        hands = hands_lanes(hands_address(games, game))
        make_follow(state, hands, chosen_play(turn))
        write_back(state)
        tickets = lanes_at(turns.tickets.ctypes.data + 8 * (turns.first + first))
        tickets = next_ticket(turns, tickets, state, hands, buries_in_lanes(games, game))
        keep_lanes(turns.next_tickets.ctypes.data + 8 * (turns.first + first), tickets)


@inlined
def _make_leads(games: GameArrays, turns: Turns, claims_end_games: bool) -> None:
    for number in range(turns.size):
        game, place = game_at(turns, number), unsigned(turns.first + number)
        state, hands, bury = games.states[game], games.hands[game], load(games.buries, game)
        if claims_end_games and turns.kind == CLAIM:
            take_the_rest(state, bury)
        else:
            make_play(state, hands, chosen_play(turn_number(turns, number)))
        turns.next_tickets[place] = next_ticket(turns, turns.tickets[place], state, hands, bury)


@inlined
def make_plays(games: GameArrays, turns: Turns, claims_end_games: bool) -> None:
    """Makes each turn's chosen play, and queues its game again."""
    if turns.kind in (LEAD, CLAIM):
        _make_leads(games, turns, claims_end_games)
    else:
        _make_follows(games, turns)


@inlined
def _key_of_turn(games: GameArrays, game: int) -> int:
    return draw(games.keys[game], SEATS * games.states[game].cards_left + games.states[game].turn)


@outlined
def sample_all(games: GameArrays, decisions: DecisionBatch) -> None:
    """Samples the decisions of the seats that have a temperature, in place of their best plays."""
    for lane in range(decisions.size):
        game = game_of(games, turn_in(decisions, lane))
        temperature = games.temperatures[game, games.states[game].turn & 3]
        if temperature:
            sample_softmax(decisions, lane, temperature, _key_of_turn(games, game))


@outlined
def play_false_cards(games: GameArrays, turns: Turns) -> None:
    """Changes the plays chosen by the seats that play false cards."""
    for number in range(turns.size if turns.kind in (FOLLOW_WITH_SINGLE, DISCARD_ONE) else 0):
        game, turn = game_at(turns, number), turn_number(turns, number)
        state, key = games.states[game], _key_of_turn(games, game)
        ranks = games.false_cards[game, state.turn & 3]
        if ranks:
            set_play(turn, false_follow(state, cards_in(turn.hand), chosen_play(turn), ranks, key))


@outlined
def _use_later_plays(turns: Turns, later: Ints2D) -> None:
    for number in range(turns.size):
        turn = turn_number(turns, number)
        hand, buried = cards_in(turn.hand), cards_in(turn.buried)
        set_play(turn, later_play(later, state_at(turn.state), hand, buried, chosen_play(turn)))


@inlined
def recorded_row(state: PublicState) -> int:
    return SEATS * (HAND_SIZE - state.cards_left) + state.position


@kernel
def _finish_games(
    games: GameArrays, results: Ints2D, recorded: Ints3D, sampling: bool, stop: int, later: Ints2D
) -> None:
    """Plays on from any point, and fills a column of `results` with each game's Outcome and Price."""
    turns, decisions = new_turns(), new_decision_batch()
    start_turns(turns, stop)
    while next_turns(games, turns):
        offer_plays(games, turns)
        while next_batch(turns, decisions):
            evaluate(decisions)
            if sampling:
                sample_all(games, decisions)
        if sampling:
            play_false_cards(games, turns)
        if len(later):
            _use_later_plays(turns, later)
        for number in range(turns.size if len(recorded) else 0):
            game = game_at(turns, number)
            store(recorded[game], recorded_row(games.states[game]), chosen_play(turn_number(turns, number)))
        make_plays(games, turns, len(recorded) == 0)
    for i in range(len(games.states)):
        outcome = outcome_of(games.states[i], load(games.buries, i))
        results[0, i], results[1, i], results[2, i], results[3, i], results[4, i] = outcome
        price = price_of(outcome, games.states[i].options)
        results[5, i], results[6, i], results[7, i], results[8, i] = price
