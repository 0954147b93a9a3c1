"""Many deals under way, as arrays with a row for each game."""

from typing import NamedTuple

from baopen.cards import SEATS
from baopen.compiler.bits import pair_at
from baopen.compiler.jit import inlined
from baopen.compiler.structs import address_of
from baopen.engine.planes import Ints, Ints2D, Planes, load, only_if, store
from baopen.engine.state import DECLARER, HANDS_LAYOUT, STATE_LAYOUT, AllHands, States
from baopen.engine.tricks import make_play
from baopen.players.seat import FALSE_CARDS, NUMBER, TEMPERATURE
from baopen.players.turn import TurnToPlay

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
def game_of(games: GameArrays, turn: TurnToPlay) -> int:
    return (turn.state - address_of(games.states[0])) >> STATE_SHIFT


@inlined
def hands_address(games: GameArrays, game: int) -> int:
    return address_of(games.hands[0]) + HANDS_BYTES * game


@inlined
def buries_in_lanes(games: GameArrays, game: int) -> Planes:
    once, twice = pair_at(games.buries.ctypes.data, game)
    return Planes(once, twice)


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
