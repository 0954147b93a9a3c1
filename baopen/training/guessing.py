"""Gradients for guessing: the terms of the true deal are raised, and those of guessed deals lowered.

That is the gradient of the true deal's likelihood. Where it is zero, guesses have each term as often as
true deals do, and so are calibrated. The chains start from a shuffle and run as long as they do in use, so
the nets also learn to make up for what a short chain misses.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Annotated

import numpy as np

from baopen.cards import SEATS
from baopen.compiler.bits import draw
from baopen.compiler.jit import inlined, kernel
from baopen.compiler.structs import on_stack
from baopen.engine.dealing import below, deal_cards, deal_keys, uniforms
from baopen.engine.planes import NO_CARDS, Ints, Ints2D, Ints3D, load, store
from baopen.engine.state import DECLARER
from baopen.engine.tricks import make_play
from baopen.game.bulk_auctions import RIVALS, SITUATION_OF, hold_auctions, level_of
from baopen.players.bidding.bidder import with_noise
from baopen.players.bidding.strategy import STEADY
from baopen.players.game_arrays import GameArrays
from baopen.players.guessing import features
from baopen.players.guessing.certain import (
    BURY,
    MOST_TURNS,
    History,
    declarers_calls,
    empty_history,
    gather_knowledge,
    new_knowledge,
    new_piles,
    retrace,
)
from baopen.players.guessing.features import FIRST_DECLARER_ROW, GUESSING, LONGEST_ROW_LIST
from baopen.players.guessing.guesser import (
    SWEEPS_BEFORE,
    SWEEPS_BETWEEN,
    SWEEPS_TO_FIND_CALLS,
    GuessModel,
    advance,
    new_chain,
    start_chain,
)
from baopen.players.guessing.odds import (
    PLACES,
    WITH_BLUFFS,
    HeardCalls,
    Terms,
    count_terms,
    fill_odds,
    list_terms,
    no_calls,
    room_for_terms,
)
from baopen.players.learned.network import END, RowLists, RowLists2D, start_list
from baopen.players.learned.weights import PackedNets, Weights
from baopen.players.player import Player
from baopen.players.seat import BASIC, LineUp, Policy
from baopen.rules import LOWEST_BID
from baopen.simulation.playout import begin
from baopen.simulation.runner import Interrupted, Runner
from baopen.training.declaring import searched_buries
from baopen.training.learner import ESTIMATE_TUNING, Float32s, GradientBatch, Learner

# These are set by hand; benchmarks/guesses.py measures a change.
RATE_FROM_NOTHING, RATE_FROM_WEIGHTS = 0.02, 0.002
GAMES_A_PART = 16
# The parts of a step: the players' temperature, in percent, and who is `basic` instead. People are not our
# players, so no play may be read as proof.
LINE_UPS = (
    *[(0, ())] * 12,
    *[(100, ())] * 2,
    (0, (DECLARER,)),
    (200, (1, 2, 3)),
)
SEARCHED = 0  # the part in which the declarer searches for its bury
GAMES_A_STEP = GAMES_A_PART * len(LINE_UPS)
SWEEPS_TO_SHUFFLE, DRAWS = 6, 4
ROOM_A_GAME = 600  # terms; most positions have half as many
AUCTIONS_HEARD = 0.6
DEALS_TO_PICK_FROM = 16  # for each game


class TermCounts:
    odds: Annotated[Ints, (PLACES,)]
    certain_odds: Annotated[Ints, (PLACES,)]  # without the nets' opinion
    surplus: Annotated[Ints, (PLACES,)]  # how much more often the true deal has a term than the guesses


new_counts = on_stack(TermCounts)


def learn_guessing(
    weights: Weights,
    rivals: tuple[Policy, ...],
    games: int,
    seed: int,
    runner: Runner,
    rate: float | None = None,
) -> Weights:
    """Trains the weights' guessing nets, from nothing if need be, on one position of each game.

    The games are those of this player and its `rivals`.
    """
    start = weights.guessing.rows if weights.guessing else None
    learner = Learner.starting_from(start, seed, GUESSING)
    learner.wake_units(filter(learner.lacks, GUESSING.nets), seed)
    steps = max(1, games // GAMES_A_STEP)
    first_rate = rate or (RATE_FROM_NOTHING if start is None else RATE_FROM_WEIGHTS)
    batches: list[GradientBatch] = []
    tunings = dict.fromkeys(GUESSING.net_rows.values(), ESTIMATE_TUNING)
    for step in range(steps + 1):
        # As in self-play, each step's gradients are applied while the next step's are played.
        nets, rate = PackedNets.of_rows(GUESSING, learner.rounded), first_rate * (1 - (step - 1) / steps)
        jobs: list[Callable[[], GradientBatch | None]] = []
        if batches:
            jobs.append(partial(learner.learn, batches, tunings, rate))
        if step < steps:
            play = partial(_guessing_gradients, weights, rivals, seed, nets, step)
            jobs += [partial(play, part) for part in range(len(LINE_UPS))]
        batches = [result for result in runner.map(lambda job: job(), jobs) if result]
        if runner.cancelled:
            raise Interrupted
        runner.expect(steps * GAMES_A_STEP, step * GAMES_A_STEP)
    return replace(weights, guessing=PackedNets.of_rows(GUESSING, learner.used_rows(start)))


def _guessing_gradients(
    weights: Weights, rivals: tuple[Policy, ...], seed: int, nets: PackedNets, step: int, part: int
) -> GradientBatch:
    player, rules = Player("learner", weights=weights), weights.rules
    keys = deal_keys(seed, f"guessing {part}", step * GAMES_A_PART, GAMES_A_PART)
    deals, calls = _deal(player, keys)
    declared = searched_buries(player.fast, rules, deals, keys) if part == SEARCHED else ()
    batch, _ = begin(deals, keys, _line_up((Policy(weights), *rivals), part), rules, DECLARER, *declared)
    games = GameArrays._make(column.copy() for column in batch.games)
    recorded = np.zeros((len(keys), MOST_TURNS, 2), np.int64)
    batch.finish(recorded)
    room = ROOM_A_GAME * len(keys)
    rows, gradients = np.empty((room, LONGEST_ROW_LIST), np.int32), np.empty(room, np.float32)
    history, terms = empty_history(MOST_TURNS), room_for_terms()
    size = _contrast(games, recorded, calls, no_calls(), nets.address, history, terms, rows, gradients)
    return GradientBatch(rows[:size], gradients[:size], len(keys))


def _line_up(policies: tuple[Policy, ...], part: int) -> LineUp:
    temperature, strangers = LINE_UPS[part]
    players = [replace(policy, temperature=temperature) for policy in policies]
    return [[Policy(None, BASIC)] if seat in strangers else players for seat in range(SEATS)]


def _deal(player: Player, keys: Ints) -> tuple[Ints, Ints]:
    """Deals with the declarer in seat 0, and its `declarers_calls`. Users often leave the auction out.

    Each bid is one that won an auction, and the declarer has any hand that would go so high. The
    defenders' calls are evaluated without the nets, so their hands are a plain shuffle of the rest.
    """
    others = deal_keys(int(keys[0]), "declarers", 0, DEALS_TO_PICK_FROM * len(keys))
    hands = deal_cards(others)[:, :SEATS]
    strengths = with_noise(player.bidder.strength(hands), uniforms(others, "noise", SEATS))
    won = hold_auctions(strengths[: len(keys)], player.bidder.strategy.thresholds, 0)
    bids, hands = np.maximum(won.bid, LOWEST_BID), hands[len(keys) :].reshape(-1, 2)
    it_takes = player.bidder.strategy.thresholds[SITUATION_OF[RIVALS - 1, 1, 0], level_of(bids) - 1]
    it_takes = np.maximum(it_takes, STEADY[0])
    tie_breaks = uniforms(keys, "declarer", len(hands))
    reaching = np.minimum(strengths[len(keys) :].ravel(), it_takes[:, None]) + tie_breaks
    is_heard = uniforms(keys, "heard", 1)[:, 0] < AUCTIONS_HEARD
    calls = [declarers_calls(int(bid) if heard else None) for bid, heard in zip(bids, is_heard, strict=True)]
    return deal_cards(keys, hands[reaching.argmax(axis=1)]), np.array(calls, np.int64)


@inlined
def _play_to_a_random_turn(games: GameArrays, game: int, recorded: Ints, room: History) -> History:
    plays = 0
    for place in range(len(recorded)):
        store(room.attempted, plays, load(recorded, place))
        plays += recorded[place, 0] != 0
    turns = below(draw(games.keys[game], -1), plays)
    for turn in range(turns):
        store(room.stood, turn, make_play(games.states[game], games.hands[game], load(room.attempted, turn)))
    attempted, stood, states, later, calls = room
    return History(attempted[:turns], stood[:turns], states[: turns + 1], later[: turns + 1], calls)


@inlined
def _copy_list(source: RowLists, target: RowLists) -> None:
    for place in range(len(source)):
        target[place] = source[place]
        if source[place] == END:
            break


@kernel
def _contrast(
    games: GameArrays,
    recorded: Ints3D,
    calls: Ints2D,
    silence: HeardCalls,
    nets: int,
    room: History,
    terms: Terms,
    rows: RowLists2D,
    gradients: Float32s,
) -> int:
    """Fills `rows` and `gradients` from the view of the seat to play in each game, and counts them."""
    known, truth, chain, counts = new_knowledge(), new_piles(), new_chain(), new_counts()
    size = 0
    for game in range(len(games.states)):
        history = _play_to_a_random_turn(games, game, recorded[game], room)
        retrace(history, games.states[game].options)
        store(history.calls, DECLARER, load(calls, game))
        for seat in range(SEATS):
            store(truth.cards, seat, load(games.hands[game].cards, seat))
        store(truth.cards, BURY, load(games.buries, game))
        seat = games.states[game].turn
        buried = load(truth.cards, BURY) if seat == DECLARER else NO_CARDS
        gather_knowledge(history, seat, load(truth.cards, seat), buried, known)
        listed = list_terms(history, known, terms)
        fill_odds(known, terms, listed, nets, counts.odds)
        for place in range(PLACES):
            counts.surplus[place] = 0
        count_terms(truth.cards, counts.surplus, DRAWS)
        fill_odds(known, terms, 0, nets, counts.certain_odds)
        start_chain(chain, known, counts.certain_odds, truth.cards, games.keys[game])
        only_certain = GuessModel(counts.certain_odds, silence, 0)
        advance(chain, history, known, only_certain, WITH_BLUFFS, SWEEPS_TO_SHUFFLE)
        start_chain(chain, known, counts.odds, chain.piles, ~games.keys[game])
        judges_declarer = seat != DECLARER and size + DRAWS < len(rows)
        model = GuessModel(counts.odds, silence, nets if judges_declarer else 0)
        advance(chain, history, known, model, WITH_BLUFFS, SWEEPS_TO_FIND_CALLS + SWEEPS_BEFORE)
        for guess in range(DRAWS + 1):
            if guess:
                advance(chain, history, known, model, WITH_BLUFFS, 4 * SWEEPS_BETWEEN)
                count_terms(chain.piles, counts.surplus, -1)
            if judges_declarer:
                piles = chain.piles if guess else truth.cards
                found = features.declarers_rows(history, features.course_of(history), piles)
                start_list(rows[size], FIRST_DECLARER_ROW, found)
                gradients[size] = -1 if guess else DRAWS
                size += 1
        for term in range(listed):
            if counts.surplus[terms.places[term]] and size < len(rows):
                _copy_list(terms.rows[term], rows[size])
                gradients[size] = counts.surplus[terms.places[term]]
                size += 1
    return size
