"""Lessons in card play: at each close decision, the runners-up are played out on the true deal too.

Only the scores depend on hidden cards. The rows that they are pinned to come from what the seat knew.
"""

from math import exp
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from baopen.cards import HAND_SIZE, SEATS
from baopen.engine.bits import select
from baopen.engine.chance import draw, uniform
from baopen.engine.jit import inlined, kernel, outlined
from baopen.engine.options import options_of
from baopen.engine.planes import Ints, Planes, add, load, remove, suit_of, with_trump
from baopen.engine.records import copy_record
from baopen.engine.scoring import outcome_of, price_of
from baopen.engine.shuffle import KITTY
from baopen.engine.table import DECLARER, Hands, Table, new_hands, new_table, start_deal
from baopen.engine.tricks import make_play, rank_in_trick
from baopen.players.batches import joined
from baopen.players.bidding import draw_ceilings
from baopen.players.learned import features, play_facts
from baopen.players.learned.candidates import MAX_CANDIDATES, Candidates, candidate, new_candidates
from baopen.players.learned.network import VALUE_UNIT
from baopen.players.learned.play import first_row_for, sight_of
from baopen.players.player import Player
from baopen.players.seat import choose_play
from baopen.rules import USUAL_BID, Rules
from baopen.simulation.dealing import deal_cards, uniforms
from baopen.simulation.kernels import Contracts, known_bury, take_seats
from baopen.training.lessons import Lessons, RowLists, extend_list, row_lists, start_list

SURE_ODDS = 0.3  # a runner-up with longer odds than these against the choice is tried only now and then
ROOM_A_DEAL = 250
WEAK_DECLARERS = 0.2  # users ask about any hand, not only those that win auctions
DECLARER_SEATS, DEFENDER_SEATS = 0b0001, 0b1110


class Trials(NamedTuple):
    """The plays tried. Those of one decision are together, the one chosen first."""

    rows: RowLists
    chosen: NDArray[np.bool_]
    leads: NDArray[np.float64]  # the net's value, less that of the chosen play
    scores: NDArray[np.float64]  # for the side that played


def play_lessons(player: Player, rules: Rules, keys: Ints, seats: int, temperature: float) -> Lessons:
    """Pulls the softmax over candidates toward better scores, less `temperature` points a nat of entropy."""
    deals = deal_cards(keys)
    luck = uniforms(keys, "declarer", SEATS + 1)
    boldest = draw_ceilings(player.worth(deals[:, :SEATS]), luck[:, :SEATS]).argmax(axis=1)
    declarers = np.where(luck[:, SEATS] < WEAK_DECLARERS, 0, boldest)
    cards = joined(deals[np.arange(len(keys)), declarers], deals[:, KITTY])
    contracts = Contracts(declarers, *player.choose_buries(cards, None, rules))
    room = ROOM_A_DEAL * len(keys) + MAX_CANDIDATES
    trials = Trials(row_lists(room), np.empty(room, bool), np.empty(room), np.empty(room))
    size = _try_plays(deals, keys, contracts, player.mind, options_of(rules), seats, trials)
    rows, chosen, leads, scores = (column[:size] for column in trials)

    decisions = np.cumsum(chosen) - 1
    shares = np.maximum(np.exp(leads), SURE_ODDS)  # the odds, over the chance of being tried
    shares /= np.bincount(decisions, shares)[decisions]
    gains = scores - temperature * leads
    pulls = shares * (gains - np.bincount(decisions, shares * gains)[decisions])
    return Lessons(rows, pulls.astype(np.float32), len(keys) + size - int(chosen.sum()))


@outlined
def _list_rows(
    listed: RowLists, table: Table, hand: Planes, buried: Planes, chosen: Planes, forced: Planes
) -> None:
    size = start_list(listed, first_row_for(table))
    sight = sight_of(table, hand, buried)
    outlook = play_facts.hand_facts(table, sight, buried)
    suit = table.lead_suit if table.position else suit_of(chosen.once)
    in_suit = play_facts.suit_facts(table, sight, suit)
    if table.position:
        trick = play_facts.trick_facts(table, sight)
        follow = play_facts.follow_facts(
            table, sight, chosen, select(forced.once, 0, rank_in_trick(table, chosen))
        )
        size = extend_list(listed, size, features.follow_situation_rows((outlook, in_suit, trick)))
        extend_list(listed, size, features.follow_rows((outlook, in_suit, trick, follow)))
    else:
        lead = play_facts.lead_facts(table, sight, suit, chosen)
        size = extend_list(listed, size, features.lead_hand_rows((outlook,)))
        size = extend_list(listed, size, features.lead_suit_rows((outlook, in_suit)))
        extend_list(listed, size, features.lead_rows((outlook, in_suit, lead)))


@inlined
def _next_play(table: Table, hands: Hands, buried: Planes, weights: int, candidates: Candidates) -> Planes:
    return choose_play(
        table, load(hands.cards, table.turn & 3), known_bury(table, buried), weights, 0, candidates
    )


@inlined
def _final_score(table: Table, buried: Planes) -> int:
    price = price_of(outcome_of(table, buried), table.options)
    return price.base - price.bid_factor * USUAL_BID


@outlined
def _score_after(start: Table, start_hands: Hands, buried: Planes, weights: int, play: Planes) -> int:
    table, hands, candidates = new_table(), new_hands(), new_candidates()
    copy_record(table, start)
    copy_record(hands, start_hands)
    while True:
        make_play(table, hands, play)
        if table.cards_left == 0:
            return _final_score(table, buried)
        play = _next_play(table, hands, buried, weights, candidates)


@inlined
def _best_place(candidates: Candidates) -> int:
    best = 0
    for place in range(candidates.size):
        if candidates.values[place] >= candidates.values[best]:
            best = place
    return best


@kernel
def _try_plays(
    deals: Ints, keys: Ints, contracts: Contracts, weights: int, options: int, seats: int, trials: Trials
) -> int:
    table, hands, candidates = new_table(), new_hands(), new_candidates()
    size = 0
    for i in range(len(deals)):
        take_seats(hands, deals[i], contracts.declarers[i], contracts.trumps[i], load(contracts.buries, i))
        buried = with_trump(load(contracts.buries, i), contracts.trumps[i])
        start_deal(table, options, HAND_SIZE)
        first, key = size, keys[i]
        while table.cards_left:
            candidates.size = 0
            play = _next_play(table, hands, buried, weights, candidates)
            if candidates.size > 1 and seats >> table.turn & 1 and size + MAX_CANDIDATES <= len(trials.rows):
                key = draw(key, -2)
                size = _try_runners_up(table, hands, buried, weights, candidates, play, key, trials, size)
            make_play(table, hands, play)
        for trial in range(first, size):
            if trials.chosen[trial]:
                trials.scores[trial] *= _final_score(table, buried)
    return size


@inlined
def _try_runners_up(
    table: Table,
    hands: Hands,
    buried: Planes,
    weights: int,
    candidates: Candidates,
    play: Planes,
    key: int,
    trials: Trials,
    size: int,
) -> int:
    """Adds this decision's trials, if any. The chosen play's score is left as a sign, until the deal ends."""
    best, side = _best_place(candidates), 1 if table.turn == DECLARER else -1
    forced = remove(play, candidate(candidates, best))
    hand, known = load(hands.cards, table.turn), known_bury(table, buried)
    end = size + 1
    for place in range(candidates.size):
        lead = (candidates.values[place] - candidates.values[best]) / VALUE_UNIT
        if place != best and SURE_ODDS * uniform(draw(key, place)) < exp(lead):
            other = candidate(candidates, place)
            _list_rows(trials.rows[end], table, hand, known, other, forced)
            trials.chosen[end], trials.leads[end] = False, lead
            trials.scores[end] = side * _score_after(table, hands, buried, weights, add(forced, other))
            end += 1
    if end == size + 1:
        return size
    _list_rows(trials.rows[size], table, hand, known, candidate(candidates, best), forced)
    trials.chosen[size], trials.leads[size], trials.scores[size] = True, 0, side
    return end
