"""Setting up games for a `PlayoutBatch`: from the deal, or by forking one under way."""

from typing import NamedTuple

from baopen.cards import HAND_SIZE, SEATS
from baopen.compiler.bits import draw
from baopen.compiler.jit import inlined, kernel
from baopen.engine.dealing import KITTY
from baopen.engine.planes import Ints, Planes, add, load, natural, remove, store, with_trump
from baopen.engine.table import DECLARER, start_deal
from baopen.engine.tricks import make_play
from baopen.players.side_by_side import PLAY_DRAW, GameArrays


class Declarations(NamedTuple):
    declarers: Ints
    trumps: Ints
    buries: Ints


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


@kernel
def restore_suits(recorded: Ints, trumps: Ints) -> None:
    for i in range(len(recorded)):
        for play in range(recorded.shape[1]):
            store(recorded[i], play, natural(load(recorded[i], play), trumps[i]))
