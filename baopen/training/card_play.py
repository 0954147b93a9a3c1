"""Gradients for card play: at each close decision, the runners-up are played out on the true deal too.

Only the scores depend on hidden cards. The rows that they are pinned to come from what the seat knew.
"""

from collections.abc import Sequence
from math import exp
from typing import NamedTuple

import numpy as np

from baopen.cards import SEATS
from baopen.compiler.bits import draw
from baopen.compiler.jit import inlined, large_kernel
from baopen.compiler.rows import ROW_BYTES
from baopen.engine.dealing import deal_cards, seated_from, uniform, uniforms
from baopen.engine.planes import Floats, Ints, add, suit_of
from baopen.engine.table import DECLARER, Table
from baopen.engine.tricks import make_play
from baopen.messages import message
from baopen.players.bidding import draw_ceilings
from baopen.players.learned import features
from baopen.players.learned.batch import (
    DecisionBatch,
    candidate,
    cards_in_lane,
    new_decision_batch,
)
from baopen.players.learned.candidates import MAX_CANDIDATES
from baopen.players.learned.network import VALUE_UNIT, RowLists, extend_list, start_list
from baopen.players.player import Player
from baopen.players.seat import choose_play
from baopen.players.side_by_side import GameArrays, PlayoutBatch, fork_game, seat_to_play
from baopen.rules import USUAL_BID, Rules
from baopen.settlement import score_at
from baopen.simulation.playout import begin
from baopen.training.hands import freak_hands
from baopen.training.learner import GradientBatch, row_lists

# These are set by hand, like the constants of `learner`.
SURE_ODDS = 0.3  # a runner-up with longer odds than these against the choice is tried only now and then
ROOM_A_DEAL = 400
WEAK_DECLARERS = 0.2  # users ask about any hand, not only those that win auctions
FREAK_HANDS = 0.02
DECLARER_SEATS, DEFENDER_SEATS = 0b0001, 0b1110


class Trials(NamedTuple):
    """The plays tried. Those of one decision are together, the one chosen first."""

    rows: RowLists
    games: Ints  # where its score is found: a deal's own game if it was chosen, or else a fork after those
    sides: Ints  # 1 for the declarer, -1 for a defender
    value_gaps: Floats  # the net's value, less that of the chosen play
    sample_weights: Floats


def play_gradients(
    players: Sequence[Player], rules: Rules, keys: Ints, seats: int, temperature: float
) -> GradientBatch:
    """Moves the softmax over candidates toward better scores, less `temperature` points a nat of entropy.

    `players` are the declarer and the defenders. Gradients are for the `seats` given, a bit each.
    """
    deals = deal_cards(keys, freak_hands(keys, FREAK_HANDS))
    declarer, defender = players
    judge = declarer if declarer.weights else defender
    draws = uniforms(keys, "declarer", SEATS + 1)
    boldest = draw_ceilings(judge.worth(deals[:, :SEATS]), draws[:, :SEATS]).argmax(axis=1)
    chosen = np.where(draws[:, SEATS] < WEAK_DECLARERS, 0, boldest)
    batch, _ = begin(seated_from(deals, chosen), keys, [declarer, *[defender] * (SEATS - 1)], rules, DECLARER)
    room = ROOM_A_DEAL * len(keys)
    trials = Trials(row_lists(room), *np.empty((2, room), np.int64), *np.empty((2, room)))
    forks = PlayoutBatch.empty(room, batch.players)
    size, forked = _try_plays(batch.games, seats, trials, forks.games)
    rows, played_in, sides, value_gaps, sample_weights = Trials._make(column[:size] for column in trials)
    results = batch.finish(), forks.first(forked).finish()
    scores = np.concatenate([score_at(result["base"], result["bid_factor"], USUAL_BID) for result in results])

    decision = np.cumsum(played_in < len(keys)) - 1
    shares = np.maximum(np.exp(value_gaps), SURE_ODDS)  # the odds, over the chance of being tried
    shares /= np.bincount(decision, shares)[decision]
    gains = sides * scores[played_in] - temperature * value_gaps
    gradients = sample_weights * shares * (gains - np.bincount(decision, shares * gains)[decision])
    return GradientBatch(rows, gradients.astype(np.float32), len(scores))


@inlined
def _sample_weight(table: Table) -> float:
    """Is low where one card can still swing hundreds of points, as such luck would drown the rest.

    Two plays differ by about 17 points once each side has points and the declarer has trump points, 35 while
    a slam is on or the declarer lacks trump points, and 60 while the declarer has nothing. The weight
    depends on the public table alone, so it does not change which play is best.
    """
    if table.declarer_fives == 0:
        return 0.25
    return 0.4 if table.defender_fives == 0 or table.declarer_trump_fives == 0 else 1.3


@inlined
def _list_rows(listed: RowLists, decisions: DecisionBatch, place: int, weights: int, following: int) -> None:
    size = start_list(listed, (decisions.net[0] - weights) // ROW_BYTES)
    if following:
        size = extend_list(listed, size, decisions.shared_rows[: features.FOLLOW_SITUATION_TABLES, 0])
        extend_list(listed, size, decisions.candidate_rows[place, : features.FOLLOW_TABLES, 0])
    else:
        suit = suit_of(candidate(decisions, 0, place).once)
        size = extend_list(listed, size, decisions.shared_rows[: features.LEAD_HAND_TABLES, 0])
        size = extend_list(listed, size, decisions.suit_rows[suit, : features.LEAD_SUIT_TABLES, 0])
        extend_list(listed, size, decisions.candidate_rows[place, : features.LEAD_TABLES, 0])


@large_kernel(message("compiler.play_lessons"))
def _try_plays(games: GameArrays, seats: int, trials: Trials, forks: GameArrays) -> tuple[int, int]:
    """Plays the games to their end, forking each at its close decisions. Counts the trials and the forks."""
    decisions = new_decision_batch()
    size = forked = 0
    for game in range(len(games.tables)):
        table, key = games.tables[game], games.keys[game]
        last_start = size + ROOM_A_DEAL - MAX_CANDIDATES
        while table.cards_left:
            seat = seat_to_play(games, game)
            play = choose_play(table, seat, decisions)
            if decisions.size and (seats >> table.turn) & 1 and size <= last_start:
                best, first, key = decisions.best[0], size, draw(key, -1)
                for step in range(decisions.offered[0]):
                    place = (best + step) % decisions.offered[0]
                    value_gap = (decisions.values[place, 0] - decisions.values[best, 0]) / VALUE_UNIT
                    if SURE_ODDS * uniform(draw(key, place)) < exp(value_gap):
                        _list_rows(trials.rows[size], decisions, place, seat.policy, table.position)
                        trials.sides[size], trials.value_gaps[size] = (
                            1 if table.turn == DECLARER else -1,
                            value_gap,
                        )
                        trials.sample_weights[size] = _sample_weight(table)
                        trials.games[size] = len(games.tables) + forked if step else game
                        size += 1
                        if step:
                            other = add(cards_in_lane(decisions.forced, 0), candidate(decisions, 0, place))
                            fork_game(games, game, forks, forked, other)
                            forked += 1
                size -= size == first + 1  # a choice with no rival teaches nothing
            make_play(table, games.hands[game], play)
    return size, forked
