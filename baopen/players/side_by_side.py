"""Playing many games side by side, so that turns of one kind can be taken eight at a time, in lanes."""

from dataclasses import dataclass
from typing import Annotated, NamedTuple, Self

import numpy as np

from baopen.cards import HAND_SIZE, SEATS
from baopen.compiler.bits import (
    LANES,
    draw,
    keep_lanes,
    lane_numbers,
    lanes_at,
    narrow,
    pair_at,
    prefetch,
    select,
    unsigned,
)
from baopen.compiler.jit import inlined, kernel, outlined
from baopen.compiler.structs import CACHE_LINE, address_of, aligned_array, on_stack, write_back
from baopen.engine.planes import Ints, Ints2D, Ints3D, Planes, load, only_if, store
from baopen.engine.scoring import Outcome, Price, outcome_of, price_of
from baopen.engine.state import (
    DECLARER,
    HANDS_LAYOUT,
    STATE_LAYOUT,
    AllHands,
    Hands,
    PublicState,
    States,
    hands_lanes,
    state_at,
    state_lanes,
)
from baopen.engine.tricks import make_follow, make_play, take_the_rest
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
from baopen.players.seat import (
    BASIC,
    FALSE_CARDS,
    NUMBER,
    TEMPERATURE,
    LineUp,
    kind_of_turn,
    needs_net,
    play_without_net,
)
from baopen.players.turn import (
    CLAIM,
    DISCARD_ONE,
    FOLLOW_WITH_SINGLE,
    FORCED,
    KINDS,
    LEAD,
    MAX_CANDIDATES,
    TURN_BYTES,
    Turn,
    cards_in,
    chosen_play,
    set_play,
    start_turn,
    turn_at,
    turn_lanes,
)

PLAY_DRAW = -1  # keeps the players' random numbers apart from the shuffle's
SIDE_BY_SIDE = 4096  # Many games keep each net in the cache while it is used. More were no faster.
TURNS_AT_ONCE = 256  # They take 300 KB of a thread's stack.
GAMES_AHEAD = 6  # how far ahead games are prefetched
HALTED = -1  # a policy that halts each game at its seat's turn
RESULTS = Outcome._fields + Price._fields
UNRECORDED = np.empty((0, 0, 2), np.int64)
HANDS_BYTES = HANDS_LAYOUT.itemsize
STATE_SHIFT = STATE_LAYOUT.itemsize.bit_length() - 1  # Lanes cannot divide.
assert STATE_LAYOUT.itemsize == 1 << STATE_SHIFT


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


# Games wait for their next play in queues. A game's *ticket* is one word:
#
#     bit   0-31        32-47                          48 up
#           the game    each seat's player, in 4 bits  the queue: the player, its role, and the kind of turn
#
# A *player* is an index into `Turns.policies`. Turns that end a trick have queues of their own.
PLAYERS_SHIFT, QUEUE_SHIFT, PLAYER_BITS = 32, 48, 4
MOST_PLAYERS = 1 << PLAYER_BITS
QUEUES_A_PLAYER = 2 * 2 * KINDS
NO_QUEUE = 0  # for a game that is over or halted


class Turns:
    """Games advance in rounds, one play each. A round works through the queues, some turns at a time."""

    room: Annotated[Ints, (TURNS_AT_ONCE, TURN_BYTES // 8)]  # the turns being taken
    by_size: Annotated[Ints, (TURNS_AT_ONCE + LANES,)]  # their addresses, by their number of candidates
    tickets: Annotated[Ints, (SIDE_BY_SIDE + LANES,)]  # of this round, by queue
    next_tickets: Annotated[Ints, (SIDE_BY_SIDE + LANES,)]
    ends: Annotated[Ints, (MOST_PLAYERS * QUEUES_A_PLAYER,)]  # of each queue, in `tickets`
    size_starts: Annotated[Ints, (MAX_CANDIDATES,)]  # of each number of candidates, in `by_size`
    policies: Annotated[Ints, (MOST_PLAYERS,)]
    players: int
    brought_in: int  # how many games have had a ticket
    stop: int
    round_size: int
    # The turns being taken: `size` tickets from the `first`
    first: int
    size: int
    policy: int
    kind: int
    net: int
    decided: int  # how many of `by_size` are done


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
def known_bury(games: GameArrays, game: int) -> Planes:
    """Only the declarer knows the bury."""
    return only_if(games.states[game].turn == DECLARER, load(games.buries, game))


@inlined
def _game_on(ticket: int) -> int:
    return ticket & ((1 << PLAYERS_SHIFT) - 1)


@inlined
def game_at(turns: Turns, number: int) -> int:
    return unsigned(_game_on(turns.tickets[unsigned(turns.first + number)]))


@inlined
def turn_number(turns: Turns, number: int) -> Turn:
    return turn_at(turns.room.ctypes.data + TURN_BYTES * number)


@inlined
def game_of(games: GameArrays, turn: Turn) -> int:
    return (turn.state - address_of(games.states[0])) >> STATE_SHIFT


@inlined
def hands_address(games: GameArrays, game: int) -> int:
    return address_of(games.hands[0]) + HANDS_BYTES * game


@inlined
def buries_in_lanes(games: GameArrays, game: int) -> Planes:
    once, twice = pair_at(games.buries.ctypes.data, game)
    return Planes(once, twice)


@inlined
def _next_ticket(turns: Turns, ticket: int, state: PublicState, hands: Hands, bury: Planes) -> int:
    player = narrow(ticket >> (PLAYERS_SHIFT + PLAYER_BITS * state.turn)) & (MOST_PLAYERS - 1)
    hand, buried = load(hands.cards, state.turn & 3), only_if(state.turn == DECLARER, bury)
    kind = kind_of_turn(state, hand, buried, player > BASIC - HALTED)
    place = select(kind == FORCED, 4, 4 * player + 2 * (state.turn != DECLARER)) + (
        state.position == SEATS - 1
    )
    queue = select((state.cards_left > turns.stop) & (player > 0), KINDS * place + kind, NO_QUEUE)
    return (ticket & ((1 << QUEUE_SHIFT) - 1)) | (((ticket & 0) | queue) << QUEUE_SHIFT)


@inlined
def _player_for(turns: Turns, policy: int) -> int:
    player = turns.players
    for known in range(turns.players):
        player = select(turns.policies[known] == policy, known, player)
    turns.policies[player], turns.players = policy, max(turns.players, player + 1)
    return player


@outlined
def _bring_in(games: GameArrays, turns: Turns) -> None:
    """Gives tickets to as many more games as there is room for."""
    turns.round_size = turns.players = 0
    for policy in range(HALTED, BASIC + 1):
        _player_for(turns, policy)
    last = min(turns.brought_in + SIDE_BY_SIDE, len(games.states))
    while turns.brought_in < last and turns.players <= MOST_PLAYERS - SEATS:
        game = ticket = turns.brought_in
        for seat in range(SEATS):
            ticket |= _player_for(turns, games.policies[game, seat]) << (PLAYERS_SHIFT + PLAYER_BITS * seat)
        ticket = _next_ticket(turns, ticket, games.states[game], games.hands[game], load(games.buries, game))
        turns.next_tickets[turns.round_size] = ticket
        turns.round_size, turns.brought_in = turns.round_size + 1, game + 1


@inlined
def start_turns(turns: Turns, stop: int) -> None:
    turns.stop = stop
    turns.brought_in = turns.round_size = turns.first = turns.size = turns.players = 0


@inlined
def _add_up(starts: Ints, size: int) -> None:
    """Turns the sizes of the groups of a counting sort into the places where they start."""
    total = 0
    for group in range(size):
        starts[group], total = total, total + starts[group]


@outlined
def _start_round(turns: Turns) -> None:
    """Sorts the tickets by queue, and drops those that have none."""
    starts, queues = turns.ends, turns.players * QUEUES_A_PLAYER
    for queue in range(queues):
        starts[queue] = 0
    size = 0
    for place in range(turns.round_size):
        ticket = turns.next_tickets[place]
        turns.next_tickets[unsigned(size)] = ticket
        size += ticket >> QUEUE_SHIFT != NO_QUEUE
        starts[unsigned(ticket >> QUEUE_SHIFT)] += 1
    starts[NO_QUEUE] = 0
    _add_up(starts, queues)
    for place in range(size):
        queue = unsigned(turns.next_tickets[place] >> QUEUE_SHIFT)
        turns.tickets[unsigned(starts[queue])] = turns.next_tickets[place]
        starts[queue] += 1
    turns.round_size, turns.first = size, 0


@inlined
def next_turns(games: GameArrays, turns: Turns) -> bool:
    """Takes up more turns, all from one queue. Returns False once every game is finished."""
    turns.first += turns.size
    while turns.first == turns.round_size:
        if not turns.round_size:
            if turns.brought_in == len(games.states):
                return False
            _bring_in(games, turns)
        _start_round(turns)
    queue = turns.tickets[turns.first] >> QUEUE_SHIFT
    turns.size = min(turns.ends[queue] - turns.first, TURNS_AT_ONCE)
    turns.policy, turns.kind = turns.policies[queue // QUEUES_A_PLAYER], queue % KINDS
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
    starts = turns.size_starts
    for size in range(MAX_CANDIDATES):
        starts[size] = 0
    for number in range(turns.size):
        starts[unsigned(turn_number(turns, number).offered)] += 1
    turns.decided = starts[1]
    _add_up(starts, MAX_CANDIDATES)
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
        game = game_at(turns, number)
        start_turn(
            turn_number(turns, number), games.states[game], hand_to_play(games, game), known_bury(games, game)
        )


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
        play_without_net(
            turn_number(turns, number), turns.policy, turns.kind, games.keys[game_at(turns, number)]
        )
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
        tickets = _next_ticket(turns, tickets, state, hands, buries_in_lanes(games, game))
        keep_lanes(turns.next_tickets.ctypes.data + 8 * (turns.first + first), tickets)


@inlined
def make_plays(games: GameArrays, turns: Turns, claims_end_games: bool) -> None:
    if turns.kind not in (LEAD, CLAIM):
        return _make_follows(games, turns)
    for number in range(turns.size):
        game, place = game_at(turns, number), unsigned(turns.first + number)
        state, hands, bury = games.states[game], games.hands[game], load(games.buries, game)
        if claims_end_games and turns.kind == CLAIM:
            take_the_rest(state, bury)
        else:
            make_play(state, hands, chosen_play(turn_number(turns, number)))
        turns.next_tickets[place] = _next_ticket(turns, turns.tickets[place], state, hands, bury)
    return None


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
