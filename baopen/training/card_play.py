"""Lessons in card play: at each close decision, the runners-up are played out on the true deal too.

Only the scores depend on hidden cards. The rows that they are pinned to come from what the seat knew.
"""

from math import exp
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from baopen.cards import SEATS
from baopen.engine.chance import draw, uniform
from baopen.engine.jit import inlined, kernel
from baopen.engine.planes import Ints, Planes, add, suit_of
from baopen.engine.table import DECLARER
from baopen.engine.tricks import make_play
from baopen.players.bidding import draw_ceilings
from baopen.players.learned import features
from baopen.players.learned.network import ROW_BYTES, VALUE_UNIT
from baopen.players.learned.questions import (
    MAX_CANDIDATES,
    Questions,
    candidate,
    cards_in_lane,
    new_questions,
)
from baopen.players.player import Player
from baopen.players.seat import choose_play
from baopen.rules import USUAL_BID, Rules
from baopen.simulation.dealing import deal_cards, uniforms
from baopen.simulation.playout import begin, finish
from baopen.simulation.side_by_side import Games, room_for_games, seat_to_play
from baopen.training.lessons import Lessons, RowLists, extend_list, row_lists, start_list

SURE_ODDS = 0.3  # a runner-up with longer odds than these against the choice is tried only now and then
ROOM_A_DEAL = 400
WEAK_DECLARERS = 0.2  # users ask about any hand, not only those that win auctions
DECLARER_SEATS, DEFENDER_SEATS = 0b0001, 0b1110


class Trials(NamedTuple):
    """The plays tried. Those of one decision are together, the one chosen first."""

    rows: RowLists
    games: Ints  # where its score is found: a deal's own game if it was chosen, or else a fork after those
    sides: Ints  # 1 for the declarer, -1 for a defender
    leads: NDArray[np.float64]  # the net's value, less that of the chosen play


def play_lessons(player: Player, rules: Rules, keys: Ints, seats: int, temperature: float) -> Lessons:
    """Pulls the softmax over candidates toward better scores, less `temperature` points a nat of entropy."""
    deals = deal_cards(keys)
    luck = uniforms(keys, "declarer", SEATS + 1)
    boldest = draw_ceilings(player.worth(deals[:, :SEATS]), luck[:, :SEATS]).argmax(axis=1)
    games, _ = begin(
        deals, keys, [player] * SEATS, rules, np.where(luck[:, SEATS] < WEAK_DECLARERS, 0, boldest)
    )
    room = ROOM_A_DEAL * len(keys)
    trials = Trials(row_lists(room), np.empty(room, np.int64), np.empty(room, np.int64), np.empty(room))
    forks = room_for_games(room)
    size, forked = _try_plays(games, seats, np.empty((1, 2), np.int64), trials, forks)
    rows, played_in, sides, leads = Trials._make(column[:size] for column in trials)
    results = finish(games), finish(Games._make(column[:forked] for column in forks))
    scores = np.concatenate([result["base"] - USUAL_BID * result["bid_factor"] for result in results])

    decisions = np.cumsum(played_in < len(keys)) - 1
    shares = np.maximum(np.exp(leads), SURE_ODDS)  # the odds, over the chance of being tried
    shares /= np.bincount(decisions, shares)[decisions]
    gains = sides * scores[played_in] - temperature * leads
    pulls = shares * (gains - np.bincount(decisions, shares * gains)[decisions])
    return Lessons(rows, pulls.astype(np.float32), len(scores))


@inlined
def _list_rows(listed: RowLists, questions: Questions, place: int, weights: int, following: int) -> None:
    size = start_list(listed, (questions.net[0] - weights) // ROW_BYTES)
    if following:
        size = extend_list(listed, size, questions.shared_rows[: features.FOLLOW_SITUATION_TABLES, 0])
        extend_list(listed, size, questions.candidate_rows[place, : features.FOLLOW_TABLES, 0])
    else:
        suit = suit_of(candidate(questions, 0, place).once)
        size = extend_list(listed, size, questions.shared_rows[: features.LEAD_HAND_TABLES, 0])
        size = extend_list(listed, size, questions.suit_rows[suit, : features.LEAD_SUIT_TABLES, 0])
        extend_list(listed, size, questions.candidate_rows[place, : features.LEAD_TABLES, 0])


@inlined
def _fork(games: Games, game: int, forks: Games, fork: int, play: Planes) -> None:
    forks.tables[fork], forks.hands[fork], forks.keys[fork] = games.tables[game], games.hands[game], 0
    for plane in range(2):
        forks.buries[fork, plane] = games.buries[game, plane]
    for seat in range(SEATS):
        forks.minds[fork, seat] = games.minds[game, seat]
    make_play(forks.tables[fork], forks.hands[fork], play)


@kernel
def _try_plays(games: Games, seats: int, buffer: Ints, trials: Trials, forks: Games) -> tuple[int, int]:
    """Plays the games to their end, forking each at its close decisions. Counts the trials and the forks."""
    questions = new_questions()
    size = forked = 0
    for game in range(len(games.tables)):
        table, key = games.tables[game], games.keys[game]
        last_start = size + ROOM_A_DEAL - MAX_CANDIDATES
        while table.cards_left:
            seat = seat_to_play(games, game)
            play = choose_play(table, seat, questions, buffer)
            if questions.size and seats >> table.turn & 1 and size <= last_start:
                best, first, key = questions.best[0], size, draw(key, -1)
                for step in range(questions.offered[0]):
                    place = (best + step) % questions.offered[0]
                    lead = (questions.values[place, 0] - questions.values[best, 0]) / VALUE_UNIT
                    if SURE_ODDS * uniform(draw(key, place)) < exp(lead):
                        _list_rows(trials.rows[size], questions, place, seat.mind, table.position)
                        trials.sides[size], trials.leads[size] = 1 if table.turn == DECLARER else -1, lead
                        trials.games[size] = len(games.tables) + forked if step else game
                        size += 1
                        if step:
                            other = add(cards_in_lane(questions.forced, 0), candidate(questions, 0, place))
                            _fork(games, game, forks, forked, other)
                            forked += 1
                size -= size == first + 1  # a choice with no rival teaches nothing
            make_play(table, games.hands[game], play)
    return size, forked
