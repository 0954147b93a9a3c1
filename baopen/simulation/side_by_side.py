"""Playing many games side by side, so that the learned player can answer eight decisions at once."""

from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import NDArray

from baopen.cards import HAND_SIZE, SEATS
from baopen.engine.bits import select
from baopen.engine.chance import draw
from baopen.engine.jit import inlined, kernel, outlined
from baopen.engine.lanes import LANES
from baopen.engine.planes import DECK, Ints, add, load, natural, remove, store, with_trump, within
from baopen.engine.records import on_stack
from baopen.engine.scoring import outcome_of, price_of
from baopen.engine.shuffle import KITTY
from baopen.engine.table import DECLARER, HANDS_LAYOUT, TABLE_LAYOUT, Tables, start_deal
from baopen.engine.tricks import make_play
from baopen.players.learned.answers import answer
from baopen.players.learned.questions import new_questions
from baopen.players.seat import Seat, choose_or_ask

PLAY_DRAW = -1  # keeps the random player's numbers apart from the shuffle's
SIDE_BY_SIDE = 64


class Contracts(NamedTuple):
    declarers: Ints
    trumps: Ints
    buries: Ints


class Games(NamedTuple):
    """Deals under way. Seats count from the declarer, and cards are laid out for the trump."""

    tables: Tables
    hands: NDArray[np.void]
    buries: Ints
    minds: Ints
    keys: Ints


def room_for_games(count: int) -> Games:
    numbers = (np.empty(shape, np.int64) for shape in ((count, 2), (count, SEATS), count))
    return Games(np.empty(count, TABLE_LAYOUT), np.empty(count, HANDS_LAYOUT), *numbers)


class Round:
    """The games being played side by side, and the play that each is about to make."""

    games: Annotated[Ints, (SIDE_BY_SIDE,)]
    plays: Annotated[Ints, (SIDE_BY_SIDE, 2)]
    size: int


new_round = on_stack(Round)


@kernel
def start_games(
    deals: Ints, keys: Ints, contracts: Contracts, minds: Ints, options: int, games: Games
) -> None:
    for i in range(len(deals)):
        declarer, trump, buried = contracts.declarers[i], contracts.trumps[i], load(contracts.buries, i)
        for seat in range(SEATS):
            hand = load(deals[i], declarer + seat & 3)
            if seat == DECLARER:
                hand = remove(add(hand, load(deals[i], KITTY)), buried)
            store(games.hands[i].cards, seat, with_trump(hand, trump))
            games.minds[i, seat] = minds[declarer + seat & 3]
        store(games.buries, i, with_trump(buried, trump))
        games.keys[i] = draw(keys[i], PLAY_DRAW)
        start_deal(games.tables[i], options, HAND_SIZE)


@inlined
def seat_to_play(games: Games, game: int) -> Seat:
    """Only the declarer knows the bury."""
    seat = games.tables[game].turn & 3
    buried = within(load(games.buries, game), select(seat == DECLARER, DECK, 0))
    return Seat(load(games.hands[game].cards, seat), buried, games.minds[game, seat], games.keys[game])


@outlined
def _play_position(games: Games, active: Round, position: int, recorded: Ints) -> None:
    """One play in each game whose trick has reached this position."""
    questions = new_questions()
    questions.size = 0
    for slot in range(active.size):
        game = max(active.games[slot], 0)  # tells the compiler that it does not count from the end
        if games.tables[game].position == position:
            store(
                active.plays,
                slot,
                choose_or_ask(games.tables[game], seat_to_play(games, game), questions, slot),
            )
        if questions.size == LANES or (questions.size and slot == active.size - 1):
            answer(questions, position, active.plays)
            questions.size = 0
    for slot in range(active.size):
        game = max(active.games[slot], 0)
        table = games.tables[game]
        if table.position == position:
            if len(recorded):
                store(
                    recorded[game],
                    SEATS * (HAND_SIZE - table.cards_left) + position,
                    load(active.plays, slot),
                )
            make_play(table, games.hands[game], load(active.plays, slot))


@kernel
def finish_games(games: Games, results: Ints, recorded: Ints) -> None:
    """Plays on from any point, and fills a column of `results` with each game's Outcome and Price.

    Unless `recorded` is empty, a game's plays go to its rows in order, with gaps.
    """
    active, waiting = new_round(), 0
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
