"""The order in which games side by side take their turns: many alike at a time."""

from typing import Annotated

from baopen.cards import SEATS
from baopen.compiler.bits import LANES, narrow, select, unsigned
from baopen.compiler.jit import inlined, outlined
from baopen.compiler.structs import on_stack
from baopen.engine.planes import Ints, Planes, load, only_if
from baopen.engine.state import DECLARER, Hands, PublicState
from baopen.players.game_arrays import GameArrays
from baopen.players.seat import BASIC, RANDOM, kind_of_turn
from baopen.players.turn import FORCED, KINDS, MAX_CANDIDATES, TURN_BYTES, TurnToPlay, turn_at

SIDE_BY_SIDE = 4096  # Many games keep each net in the cache while it is used. More were no faster.
TURNS_AT_ONCE = 256  # They take 300 KB of a thread's stack.
HALTED = -1  # a policy that halts each game at its seat's turn

# Games wait for their next play in queues. A game's *ticket* is one word:
#
#     bit   0-31        32-47                          48 up
#           the game    each seat's player, in 4 bits  the queue: the player, its role, and the kind of turn
#
# A *player* is an index into `Turns.policies`. Turns that end a trick have queues of their own.
PLAYERS_SHIFT, QUEUE_SHIFT, PLAYER_BITS = 32, 48, 4
MOST_PLAYERS = 1 << PLAYER_BITS
QUEUES_A_PLAYER = 2 * 2 * KINDS
HALTED_PLAYER, RANDOM_PLAYER, BASIC_PLAYER = range(3)  # Those with weights follow.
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
def game_at(turns: Turns, number: int) -> int:
    return unsigned(turns.tickets[unsigned(turns.first + number)] & ((1 << PLAYERS_SHIFT) - 1))


@inlined
def turn_number(turns: Turns, number: int) -> TurnToPlay:
    return turn_at(turns.room.ctypes.data + TURN_BYTES * number)


@inlined
def next_ticket(turns: Turns, ticket: int, state: PublicState, hands: Hands, bury: Planes) -> int:
    """A game's ticket, with the queue for its next play."""
    player = narrow(ticket >> (PLAYERS_SHIFT + PLAYER_BITS * state.turn)) & (MOST_PLAYERS - 1)
    hand, buried = load(hands.cards, state.turn & 3), only_if(state.turn == DECLARER, bury)
    kind = kind_of_turn(state, hand, buried, player > BASIC_PLAYER)
    # A forced play is the same whoever makes it, so all such turns go to one player.
    who = select(kind == FORCED, 2 * BASIC_PLAYER, 2 * player + (state.turn != DECLARER))
    queue = KINDS * (2 * who + (state.position == SEATS - 1)) + kind
    goes_on = (state.cards_left > turns.stop) & (player != HALTED_PLAYER)
    in_wide_lanes = (ticket & 0) | select(goes_on, queue, NO_QUEUE)
    return (ticket & ((1 << QUEUE_SHIFT) - 1)) | (in_wide_lanes << QUEUE_SHIFT)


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
    for policy in HALTED, RANDOM, BASIC:
        _player_for(turns, policy)
    last = min(turns.brought_in + SIDE_BY_SIDE, len(games.states))
    while turns.brought_in < last and turns.players <= MOST_PLAYERS - SEATS:
        game = ticket = turns.brought_in
        for seat in range(SEATS):
            ticket |= _player_for(turns, games.policies[game, seat]) << (PLAYERS_SHIFT + PLAYER_BITS * seat)
        ticket = next_ticket(turns, ticket, games.states[game], games.hands[game], load(games.buries, game))
        turns.next_tickets[turns.round_size] = ticket
        turns.round_size, turns.brought_in = turns.round_size + 1, game + 1


@inlined
def start_turns(turns: Turns, stop: int) -> None:
    turns.stop = stop
    turns.brought_in = turns.round_size = turns.first = turns.size = turns.players = 0


@inlined
def add_up(starts: Ints, size: int) -> None:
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
    add_up(starts, queues)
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
