"""Searching a seat's later choices in the last tricks, so that a play's figures hold no blunder of its own.

On each guessed deal, the seat tries every play at each of its turns, while the others play as usual. Working
back from the last turn, the deals are grouped by the seat's *situation*, and all of a group get one play: the
fast player's, unless another clearly gains on it.
"""

import numpy as np
from numpy.typing import NDArray

from baopen.compiler.bits import lowest_bit
from baopen.compiler.jit import inlined, kernel
from baopen.engine.planes import NO_CARDS, Ints, Ints3D, Planes, add, one_card, remove, store
from baopen.engine.state import unseen_cards
from baopen.engine.tricks import LEGAL, fault_of
from baopen.players.game_arrays import GameArrays, hand_to_play, known_bury
from baopen.players.later_plays import NO_LATER_PLAYS, situation_of
from baopen.players.picks import master_ranks
from baopen.players.queues import HALTED, SIDE_BY_SIDE
from baopen.players.search.race import Lines
from baopen.players.seat import play_alone
from baopen.players.side_by_side import PlayoutBatch

MOST_CARDS = 5  # in the hand, for its later choices to be searched
CLEARLY = 1.3  # standard errors; it takes more than one deal to get so far


def search_later_plays(lines: Lines, deals: Ints, keys: Ints, plays: Ints) -> Ints:
    """The table of later plays for the seat on turn, after any of these first `plays`."""
    tables = [NO_LATER_PLAYS]
    _gains_with_search(lines, lines.begin(deals, keys, plays)[0], tables)
    table = np.concatenate(tables)
    distinct: Ints = table[np.unique(table[:, 0], return_index=True)[1]]
    return distinct


def _gains_with_search(lines: Lines, batch: PlayoutBatch, tables: list[Ints]) -> Ints:
    """Each game's score for the seat's side. The plays that it finds are added to `tables`."""
    games, own = batch.games, batch.games.policies[:, lines.seat].copy()
    may_choose = np.bitwise_count(games.hands["cards"][:, lines.seat]).sum(axis=1) > 1
    games.policies[may_choose, lines.seat] = HALTED
    gains = lines.side * lines.scores(batch.finish())
    games.policies[:, lines.seat] = own
    waiting = np.flatnonzero(games.states["cards_left"]).astype(np.int64)  # A browser's indices are narrower.
    if not len(waiting):
        return gains
    situations, sizes, options = _options_in(games, waiting)
    firsts, rows = sizes.cumsum() - sizes, np.repeat(np.arange(len(waiting)), sizes)
    by_option = np.empty(len(options), np.int64)
    # Most forks leave one card, and so nothing to search. Those are played a few at a time, to save memory.
    is_last = games.states["cards_left"][waiting[rows]] <= 2
    last = np.array_split(np.flatnonzero(is_last), 1 + len(rows) // SIDE_BY_SIDE)
    for part in *last, np.flatnonzero(~is_last):
        forks = batch.forked(waiting[rows[part]], options[part])
        by_option[part] = _gains_with_search(lines, forks, tables)

    distinct, examples, groups = np.unique(situations, return_index=True, return_inverse=True)
    width, columns = int(sizes.max()), np.arange(len(rows)) - firsts[rows]
    ahead, cells = by_option - by_option[firsts[rows]], (groups[rows] * width + columns).astype(np.intp)
    totals, squares = (
        np.bincount(cells, ahead**power, len(distinct) * width).reshape(-1, width) for power in (1, 2)
    )
    best = np.where(totals > CLEARLY * np.sqrt(squares), totals, 0).argmax(axis=1)
    tables.append(np.column_stack([distinct, options[firsts[examples] + best]])[best > 0])
    gains[waiting] = by_option[firsts + best[groups]]
    return gains


def _options_in(games: GameArrays, waiting: Ints) -> tuple[Ints, NDArray[np.intp], Ints]:
    """Each waiting game's situation and its number of plays, and all those plays one after another."""
    width = 2 ** int(games.states["cards_left"].max()) - 1  # every set of the cards
    situations, options = np.empty(len(waiting), np.int64), np.zeros((len(waiting), width, 2), np.int64)
    _list_options(games, waiting, situations, options)
    return situations, np.count_nonzero(options[..., 0], axis=1), options[options[..., 0] != 0]


@inlined
def _some_of(hand: Planes, choice: int) -> Planes:
    """The cards for which the `choice` has a bit, counting from the lowest card."""
    cards = NO_CARDS
    while hand.once:
        card = one_card(lowest_bit(hand.once))
        cards, hand, choice = add(cards, card) if choice & 1 else cards, remove(hand, card), choice >> 1
    return cards


@kernel
def _list_options(games: GameArrays, waiting: Ints, situations: Ints, options: Ints3D) -> None:
    """The fast player's play comes first. A throw is left out if an unseen card beats one of its singles."""
    for row in range(len(waiting)):
        game = waiting[row]
        state, hand, buried = games.states[game], hand_to_play(games, game), known_bury(games, game)
        at = game, state.turn & 3
        policy = games.policies[at], games.temperatures[at], games.false_cards[at]
        fast = play_alone(state, hand, buried, policy, games.keys[game])
        situations[row], listed = situation_of(state, hand, buried, fast), 1
        store(options[row], 0, fast)
        losers = ~master_ranks(unseen_cards(state, hand, buried).once)
        for choice in range(1, 1 << state.cards_left):
            play = _some_of(hand, choice)
            is_throw = not state.position and play.once & (play.once - 1)
            is_doomed = is_throw and play.once & ~play.twice & losers
            is_wanted = not is_doomed and fault_of(state, hand, play) == LEGAL
            for earlier in range(listed):
                is_wanted &= options[row, earlier, 0] != play.once or options[row, earlier, 1] != play.twice
            if is_wanted:
                store(options[row], listed, play)
                listed += 1
