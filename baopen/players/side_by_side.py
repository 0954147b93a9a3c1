"""Playing many games side by side, so that the learned player can evaluate eight decisions at once."""

from dataclasses import dataclass
from typing import Annotated, NamedTuple, Self

import numpy as np

from baopen.cards import HAND_SIZE, SEATS
from baopen.compiler.bits import LANES, draw, prefetch, select, unsigned
from baopen.compiler.jit import inlined, kernel, outlined
from baopen.compiler.structs import CACHE_LINE, aligned_array, on_stack
from baopen.engine.planes import DECK, Ints, Ints2D, Ints3D, Planes, load, store, within
from baopen.engine.scoring import Outcome, Price, outcome_of, price_of
from baopen.engine.state import DECLARER, HANDS_LAYOUT, STATE_LAYOUT, AllHands, PublicState, States
from baopen.engine.tricks import make_play, take_the_rest
from baopen.players.later_plays import NO_LATER_PLAYS, later_play
from baopen.players.learned.candidates import MAX_CANDIDATES
from baopen.players.learned.decide import (
    DecisionBatch,
    Offer,
    Seat,
    enqueue,
    evaluate,
    new_decision_batch,
    room_at,
    sample_softmax,
    take_best,
)
from baopen.players.manners import false_follow
from baopen.players.seat import (
    FALSE_CARDS,
    NUMBER,
    TEMPERATURE,
    LineUp,
    choose_or_offer,
    chooser_of,
    claim_of,
)

PLAY_DRAW = -1  # keeps the players' random numbers apart from the shuffle's
SIDE_BY_SIDE = 4096  # Many games keep each net in the cache while it is used. More were no faster.
TURNS_AT_ONCE = 256  # Their candidates take up to 280 KB of a thread's stack
GAMES_AHEAD = 6  # how far ahead games are prefetched
FINISHED = -1  # the chooser of a game that is over
RESULTS = Outcome._fields + Price._fields
UNRECORDED = np.empty((0, 0, 2), np.int64)


class GameArrays(NamedTuple):
    """Deals under way, as kernels take them. Seats count from the declarer; cards are in trump layout."""

    states: States
    hands: AllHands
    buries: Ints2D
    policies: Ints2D
    keys: Ints
    temperatures: Ints2D  # for each seat; see `sample_softmax`
    false_cards: Ints2D  # for each seat; see `false_follow`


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


class Turns:
    """Games advance in rounds, one play each. Each round groups the games by their next *chooser*.

    A chooser is the net, or the hand-written policy, that decides a play. Up to SIDE_BY_SIDE games run at
    once, starting at `first_game`. A *slot* is a game's offset from there.
    """

    choosers: Annotated[Ints, (SIDE_BY_SIDE,)]  # by slot
    waiting: Annotated[Ints, (SIDE_BY_SIDE,)]  # slots that have yet to play in this round
    first_game: int
    slots: int
    waiting_size: int
    looked_at: int  # how many of the waiting slots have been looked at
    passed_over: int  # how many of those were left for another chooser
    stop: int
    # The turns being taken
    chooser: int
    size: int
    games: Annotated[Ints, (TURNS_AT_ONCE,)]
    plays: Annotated[Ints, (TURNS_AT_ONCE, 2)]
    offered: Annotated[Ints, (TURNS_AT_ONCE,)]
    first_candidates: Annotated[Ints, (TURNS_AT_ONCE,)]
    by_size: Annotated[Ints, (TURNS_AT_ONCE,)]  # the turns, by how many candidates they have
    size_starts: Annotated[Ints, (MAX_CANDIDATES,)]  # where each number of candidates starts in `by_size`
    decided: int  # how many of `by_size` are done
    candidates: Annotated[Ints, (TURNS_AT_ONCE * MAX_CANDIDATES, 2)]


new_turns = on_stack(Turns)


@inlined
def seat_policy(games: GameArrays, game: int, seat: int, row: Ints) -> None:
    """Gives a seat the policy with this `Policy.row`."""
    games.policies[game, seat] = row[NUMBER]
    games.temperatures[game, seat] = row[TEMPERATURE]
    games.false_cards[game, seat] = row[FALSE_CARDS]


@inlined
def hand_to_play(games: GameArrays, game: int) -> Planes:
    return load(games.hands[game].cards, games.states[game].turn & 3)


@inlined
def seat_to_play(games: GameArrays, game: int, chooser: int) -> Seat:
    """Only the declarer knows the bury."""
    buried = within(load(games.buries, game), select(games.states[game].turn == DECLARER, DECK, 0))
    return Seat(hand_to_play(games, game), buried, chooser, games.keys[game])


@inlined
def _note_chooser(games: GameArrays, turns: Turns, game: int) -> None:
    state = games.states[game]
    chooser = chooser_of(state, hand_to_play(games, game), games.policies[game, state.turn & 3])
    turns.choosers[game & (SIDE_BY_SIDE - 1)] = select(state.cards_left > turns.stop, chooser, FINISHED)


@outlined
def _bring_in(games: GameArrays, turns: Turns, first_game: int) -> None:
    turns.first_game, turns.slots = first_game, min(SIDE_BY_SIDE, len(games.states) - first_game)
    for slot in range(turns.slots):
        _note_chooser(games, turns, first_game + slot)


@inlined
def start_turns(games: GameArrays, turns: Turns, stop: int) -> None:
    turns.stop = stop
    turns.waiting_size = turns.looked_at = turns.passed_over = 0
    _bring_in(games, turns, 0)


@outlined
def _start_round(games: GameArrays, turns: Turns) -> int:
    """Lists and counts the unfinished games. If there are none, it brings in the next games first."""
    size = 0
    while not size and turns.slots > 0:
        for slot in range(turns.slots):
            turns.waiting[unsigned(size)] = slot
            size += turns.choosers[slot] != FINISHED
        if not size:
            _bring_in(games, turns, turns.first_game + SIDE_BY_SIDE)
    return size


@inlined
def next_turns(games: GameArrays, turns: Turns) -> bool:
    """Gathers more turns, all for one chooser. Returns False once every game is finished."""
    if turns.looked_at == turns.waiting_size:
        turns.waiting_size = turns.passed_over or _start_round(games, turns)
        if not turns.waiting_size:
            return False
        turns.chooser, turns.looked_at, turns.passed_over = turns.choosers[turns.waiting[0]], 0, 0
    size, looked_at, passed_over = 0, turns.looked_at, turns.passed_over
    while size < TURNS_AT_ONCE and looked_at < turns.waiting_size:
        slot = turns.waiting[unsigned(looked_at)]
        turns.games[unsigned(size)], turns.waiting[unsigned(passed_over)] = turns.first_game + slot, slot
        is_taken = turns.choosers[unsigned(slot)] == turns.chooser
        size, looked_at, passed_over = size + is_taken, looked_at + 1, passed_over + 1 - is_taken
    turns.size, turns.looked_at, turns.passed_over = size, looked_at, passed_over
    return True


@inlined
def copy_game(games: GameArrays, game: int, forks: GameArrays, fork: int) -> None:
    forks.states[fork], forks.hands[fork] = games.states[game], games.hands[game]
    forks.keys[fork] = games.keys[game]
    store(forks.buries, fork, load(games.buries, game))
    for seat in range(SEATS):
        forks.policies[fork, seat] = games.policies[game, seat]
        forks.temperatures[fork, seat] = games.temperatures[game, seat]
        forks.false_cards[fork, seat] = games.false_cards[game, seat]


@inlined
def fork_game(games: GameArrays, game: int, forks: GameArrays, fork: int, play: Planes) -> Planes:
    """Copies a game into the row `fork` of `forks`, and makes the play there. Returns what stood of it."""
    copy_game(games, game, forks, fork)
    return make_play(forks.states[fork], forks.hands[fork], play)


@inlined
def _sort_by_size(turns: Turns) -> None:
    """Sorts the turns by their number of candidates, since a batch is as slow as its longest lane."""
    starts, total = turns.size_starts, 0
    for size in range(MAX_CANDIDATES):
        starts[size] = 0
    for turn in range(turns.size):
        starts[unsigned(turns.offered[turn])] += 1
    turns.decided = starts[0]
    for size in range(MAX_CANDIDATES):
        starts[size], total = total, total + starts[size]
    for turn in range(turns.size):
        size = unsigned(turns.offered[turn])
        turns.by_size[unsigned(starts[size])] = turn
        starts[size] += 1


@inlined
def _prefetch_game(games: GameArrays, game: int) -> None:
    prefetch(games.states[game].unlikely.ctypes.data - CACHE_LINE)
    prefetch(games.states[game].unlikely.ctypes.data)
    prefetch(games.hands[game].cards.ctypes.data)
    prefetch(games.buries[game].ctypes.data)
    prefetch(games.policies[game].ctypes.data)


@inlined
def offer_plays(games: GameArrays, turns: Turns, claims_end_games: bool) -> None:
    """Finds each turn's play, or else its candidates."""
    listed = 0
    for turn in range(turns.size):
        game = unsigned(turns.games[turn])
        _prefetch_game(games, unsigned(turns.games[unsigned(min(turn + GAMES_AHEAD, turns.size - 1))]))
        state, seat = games.states[game], seat_to_play(games, game, turns.chooser)
        offered = Offer(claim_of(state, seat), 0)
        if not offered.cards.once:
            offered = choose_or_offer(state, seat, room_at(turns.candidates[unsigned(listed)].ctypes.data))
        elif claims_end_games:
            take_the_rest(state, load(games.buries, game))
        store(turns.plays, turn, offered.cards)
        turns.offered[turn], turns.first_candidates[turn] = offered.size, listed
        listed += offered.size
    _sort_by_size(turns)


@inlined
def next_batch(games: GameArrays, turns: Turns, decisions: DecisionBatch) -> bool:
    """Fills the batch with turns that have candidates, if any are left."""
    first, end = turns.decided, min(turns.decided + LANES, turns.size)
    decisions.size, decisions.net, turns.decided = 0, turns.chooser, end
    if end == first:
        return False
    most = turns.offered[unsigned(turns.by_size[unsigned(end - 1)])]
    for place in range(first, end):
        turn = unsigned(turns.by_size[unsigned(place)])
        game, offered = unsigned(turns.games[turn]), Offer(load(turns.plays, turn), turns.offered[turn])
        room = room_at(turns.candidates[unsigned(turns.first_candidates[turn])].ctypes.data)
        enqueue(decisions, turn, games.states[game], seat_to_play(games, game, 0), offered, room.plays, most)
    return True


@inlined
def make_plays(games: GameArrays, turns: Turns) -> None:
    for turn in range(turns.size):
        game = unsigned(turns.games[turn])
        if games.states[game].cards_left:
            make_play(games.states[game], games.hands[game], load(turns.plays, turn))
        _note_chooser(games, turns, game)


@inlined
def _key_of_turn(games: GameArrays, game: int) -> int:
    return draw(games.keys[game], SEATS * games.states[game].cards_left + games.states[game].turn)


@outlined
def sample_all(games: GameArrays, turns: Turns, decisions: DecisionBatch) -> None:
    """Samples the decisions of the seats that have a temperature, in place of their best plays."""
    for lane in range(decisions.size):
        game = unsigned(turns.games[decisions.game[lane]])
        state = games.states[game]
        temperature = games.temperatures[game, state.turn & 3]
        if temperature:
            sample_softmax(decisions, lane, temperature, _key_of_turn(games, game))


@outlined
def play_false_cards(games: GameArrays, turns: Turns) -> None:
    """Changes the plays chosen by the seats that play false cards."""
    for turn in range(turns.size):
        game = unsigned(turns.games[turn])
        state = games.states[game]
        ranks = games.false_cards[game, state.turn & 3]
        if ranks:
            hand, play = hand_to_play(games, game), load(turns.plays, turn)
            store(turns.plays, turn, false_follow(state, hand, play, ranks, _key_of_turn(games, game)))


@outlined
def _use_later_plays(games: GameArrays, turns: Turns, later: Ints2D) -> None:
    for turn in range(turns.size):
        game = unsigned(turns.games[turn])
        hand, buried, _, _ = seat_to_play(games, game, 0)
        store(turns.plays, turn, later_play(later, games.states[game], hand, buried, load(turns.plays, turn)))


@inlined
def recorded_row(state: PublicState) -> int:
    return SEATS * (HAND_SIZE - state.cards_left) + state.position


@kernel
def _finish_games(
    games: GameArrays, results: Ints2D, recorded: Ints3D, sampling: bool, stop: int, later: Ints2D
) -> None:
    """Plays on from any point, and fills a column of `results` with each game's Outcome and Price."""
    turns, decisions = new_turns(), new_decision_batch()
    start_turns(games, turns, stop)
    while next_turns(games, turns):
        offer_plays(games, turns, len(recorded) == 0)
        while next_batch(games, turns, decisions):
            evaluate(decisions)
            if sampling:
                sample_all(games, turns, decisions)
            take_best(decisions, turns.plays)
        if sampling:
            play_false_cards(games, turns)
        if len(later):
            _use_later_plays(games, turns, later)
        for turn in range(turns.size if len(recorded) else 0):
            game = turns.games[turn]
            store(recorded[game], recorded_row(games.states[game]), load(turns.plays, turn))
        make_plays(games, turns)
    for i in range(len(games.states)):
        outcome = outcome_of(games.states[i], load(games.buries, i))
        results[0, i], results[1, i], results[2, i], results[3, i], results[4, i] = outcome
        price = price_of(outcome, games.states[i].options)
        results[5, i], results[6, i], results[7, i], results[8, i] = price
