"""Gradients for card play. At each close decision, the runners-up are played out or judged by the critic.

Only the scores depend on hidden cards. The rows that learn from them come from what the player could see.
"""

from math import exp
from typing import NamedTuple

import numpy as np

from baopen.cards import SEATS
from baopen.compiler.bits import LANES, draw, popcount
from baopen.compiler.jit import inlined, kernel, outlined
from baopen.compiler.rows import ROW_BYTES
from baopen.engine.dealing import deal_cards, seated_from, uniform, uniforms
from baopen.engine.planes import TRUMPS, Floats, Ints, Planes, load, suit_of
from baopen.engine.state import DECLARER, PublicState
from baopen.players.bidding.bidder import Bidder, with_noise
from baopen.players.game_arrays import GameArrays, fork_game, game_of, hand_to_play
from baopen.players.learned.decide import (
    DecisionBatch,
    code_of,
    evaluate,
    net_of,
    new_decision_batch,
    run_stage,
    turn_in,
)
from baopen.players.learned.network import (
    MOST_ROWS,
    POINTS_A_NAT,
    VALUE_UNIT,
    RowLists,
    RowLists2D,
    extend_list,
    start_list,
    value_of_list,
)
from baopen.players.learned.weights import PackedNets
from baopen.players.manners import cost_of
from baopen.players.queues import Turns, new_turns, next_turns, start_turns
from baopen.players.seat import Policy
from baopen.players.side_by_side import (
    PlayoutBatch,
    make_plays,
    next_batch,
    offer_plays,
    play_false_cards,
    sample_all,
)
from baopen.players.styles import Tastes
from baopen.players.turn import MAX_CANDIDATES, play_at
from baopen.rules import USUAL_BID, Rules, score_at
from baopen.simulation.playout import begin
from baopen.training.critic import CRITIC_SCALE, find_hidden_rows, list_hidden_rows, new_hidden_rows
from baopen.training.declaring import freak_hands, searched_buries
from baopen.training.learner import GradientBatch

# These are set by hand, like the constants of `learner`.
SURE_ODDS = 0.3  # A runner-up with lower odds than this, relative to the choice, is tried only sometimes.
ROOM_A_DEAL = 400  # trials
WEAK_DECLARERS = 0.2  # users ask about any hand, not only those that win auctions
FREAK_HANDS = 0.02
# A decision whose gradient is less than this many times the average is only sampled, with a weight to match.
SURE_LESSON = 2.0
BESIDE_A_CRITIC = 0.4  # the weight of a playout if there is a critic, which also passes it on to the player
DECLARER_SEATS, DEFENDER_SEATS = 0b0001, 0b1110
NO_CRITIC = 0
POINTS_A_UNIT = POINTS_A_NAT / VALUE_UNIT


class Lesson(NamedTuple):
    """Whose plays are tried, and who judges them.

    A candidate counts e times less for each `temperature` points that the player puts it behind.
    """

    learner: Policy
    declarers: tuple[Policy, ...]  # each deal draws a declarer, and three `defenders`
    defenders: tuple[Policy, ...]
    seats: int  # a bit for each seat that learns, when it has the learner's weights
    rules: Rules
    temperature: float
    critic: PackedNets | None = None
    tastes: Tastes = Tastes()
    searches_bury: bool = False


class TrialOptions(NamedTuple):
    """The part of a `Lesson` that its kernel takes. `learner` and `critic` are addresses."""

    learner: int
    seats: int
    temperature: float
    critic: int
    tastes: Tastes


class Trials(NamedTuple):
    """The plays tried, grouped by decision, with the chosen play first. Values are in points."""

    rows: RowLists2D
    critic_rows: RowLists2D
    lists: Ints  # the trial's index in `rows` and `critic_rows`, which are too large to sort
    moves: Ints  # numbers the decision
    lanes: Ints
    places: Ints
    is_chosen: Ints
    games: Ints  # where its score is found: the deal's own game for a chosen play, or else a fork
    sides: Ints  # 1 for the declarer, -1 for a defender
    costs: Ints  # of bad manners, less what the style's tastes add
    gaps: Floats  # the player's value, less that of the chosen play
    critic_values: Floats
    sample_weights: Floats

    def decisions(self) -> Ints:
        return np.cumsum(self.is_chosen) - 1

    def gradients(self, errors: Floats, shares: Floats) -> Floats:
        """Least-squares gradients on the differences between each decision's plays, weighted by `shares`."""
        decision = self.decisions()
        shares = shares / np.bincount(decision, shares)[decision]
        gradients: Floats = shares * (errors - np.bincount(decision, shares * errors)[decision])
        return self.sample_weights * gradients

    def player_gradients(self, gains: Floats, temperature: float) -> Floats:
        """A play's share is its odds, divided by the chance that it was tried."""
        return self.gradients(gains - self.gaps, np.maximum(np.exp(self.gaps / temperature), SURE_ODDS))


def played_gradients(lesson: Lesson, keys: Ints) -> list[GradientBatch]:
    """Plays the runners-up out on the true deal. That teaches the player, and the critic if there is one."""
    batch = _begin(lesson, keys)
    forks = PlayoutBatch.empty(ROOM_A_DEAL * len(keys), batch.line_up)
    trials, forked = _trials_of(lesson, batch, forks)
    results = batch.finish(), forks.first(forked).finish()
    scores = np.concatenate([score_at(result["base"], result["bid_factor"], USUAL_BID) for result in results])
    gains = (trials.sides * scores[trials.games] - trials.costs).astype(np.float64)
    gradients = trials.player_gradients(gains, lesson.temperature) * (BESIDE_A_CRITIC if lesson.critic else 1)
    batches = [GradientBatch(trials.rows[trials.lists], gradients.astype(np.float32), len(scores))]
    if lesson.critic:
        gradients = trials.gradients(gains - trials.critic_values, np.ones(len(gains)))
        rows = trials.critic_rows[trials.lists]
        batches.append(GradientBatch(rows, gradients.astype(np.float32), 0, for_critic=True))
    return batches


def judged_gradients(lesson: Lesson, keys: Ints) -> list[GradientBatch]:
    """Takes the critic's word for what each play gains, so that a deal is played only once."""
    batch = _begin(lesson, keys)
    trials, _ = _trials_of(lesson, batch, PlayoutBatch.empty(0, batch.line_up))
    gradients = trials.player_gradients(trials.critic_values, lesson.temperature)
    decision = trials.decisions()
    sizes = np.bincount(decision, np.abs(gradients))
    chances = np.minimum(1, len(sizes) * sizes / (SURE_LESSON * sizes.sum() + 1))
    kept = (uniforms(keys[:1], "lessons", len(sizes))[0] < chances)[decision]
    gradients = gradients[kept] / chances[decision[kept]]
    return [GradientBatch(trials.rows[trials.lists[kept]], gradients.astype(np.float32), len(keys))]


def _begin(lesson: Lesson, keys: Ints) -> PlayoutBatch:
    deals = deal_cards(keys, freak_hands(keys, FREAK_HANDS))
    draws = uniforms(keys, "declarer", SEATS + 1)
    worth = Bidder(lesson.learner.weights).worth(deals[:, :SEATS])
    boldest = with_noise(worth, draws[:, :SEATS]).argmax(axis=1)
    seated = seated_from(deals, np.where(draws[:, SEATS] < WEAK_DECLARERS, 0, boldest))
    line_up = [lesson.declarers, *[lesson.defenders] * (SEATS - 1)]
    declared = searched_buries(lesson.learner, lesson.rules, seated, keys) if lesson.searches_bury else ()
    return begin(seated, keys, line_up, lesson.rules, DECLARER, *declared)[0]


def _trials_of(lesson: Lesson, batch: PlayoutBatch, forks: PlayoutBatch) -> tuple[Trials, int]:
    """Plays the games to their end, and counts the forks made. With no room for forks it makes none."""
    room = ROOM_A_DEAL * len(batch.games.keys) + LANES * MAX_CANDIDATES
    lists = np.empty((2, room, MOST_ROWS + 2), np.int32)
    trials = Trials._make([*lists, np.arange(room), *np.empty((7, room), np.int64), *np.empty((3, room))])
    critic = lesson.critic.address if lesson.critic else NO_CRITIC
    options = TrialOptions(lesson.learner.number, lesson.seats, lesson.temperature, critic, lesson.tastes)
    size, forked = _try_plays(batch.games, options, trials, forks.games)
    # By net and then by move, so that what is learnt does not depend on how decisions were batched.
    order = np.lexsort((trials.moves[:size], trials.rows[:size, 0]))
    return Trials._make([*lists, *(column[order] for column in trials[len(lists) :])]), forked


@inlined
def _sample_weight(state: PublicState) -> float:
    """A decision's weight: low where a card can swing hundreds of points, as such luck would drown the rest.

    Two plays differ by about 20 points once the declarer has trump points, 35 while it lacks them or a slam
    is on, and 45 while it has nothing. The weight depends on the public state alone, so it does not change
    which play is best.
    """
    if state.declarer_fives == 0:
        return 0.3
    return 0.5 if state.defender_fives == 0 or state.declarer_trump_fives == 0 else 1.2


@outlined
def list_rows(listed: RowLists, decisions: DecisionBatch, lane: int, place: int, weights: int) -> int:
    code, suit = code_of(decisions.net), suit_of(turn_in(decisions, lane).candidates[place, 0])
    head = (decisions.net - weights) // ROW_BYTES
    size = start_list(listed, head, decisions.shared_rows[: code.shared_tables, lane])
    size = extend_list(listed, size, decisions.suit_rows[suit, : code.suit_tables, lane])
    return extend_list(listed, size, decisions.candidate_rows[place, : code.candidate_tables, lane])


@inlined
def _pick_trials(
    games: GameArrays, decisions: DecisionBatch, temperature: float, trials: Trials, size: int
) -> int:
    """Adds the batch's close decisions to the `size` trials so far, and counts them all."""
    for lane in range(decisions.size):
        turn = turn_in(decisions, lane)
        game, best, first = game_of(games, turn), turn.best, size
        state = games.states[game]
        move = SEATS * state.cards_left + state.position
        key = draw(games.keys[game], -1 - move)
        for step in range(turn.offered):
            place = (best + step) % turn.offered
            gap = POINTS_A_UNIT * (decisions.values[place, lane] - decisions.values[best, lane])
            if SURE_ODDS * uniform(draw(key, place)) < exp(gap / temperature):
                list_rows(trials.rows[size], decisions, lane, place, games.policies[game, state.turn])
                trials.lanes[size], trials.places[size], trials.is_chosen[size] = lane, place, step == 0
                trials.games[size], trials.sides[size] = game, 1 if state.turn == DECLARER else -1
                trials.gaps[size], trials.sample_weights[size] = gap, _sample_weight(state)
                trials.moves[size] = move * len(games.states) + game
                size += 1
        size -= size == first + 1  # a choice with no rival teaches nothing
    return size


@inlined
def _judge(
    games: GameArrays,
    turns: Turns,
    decisions: DecisionBatch,
    critic: int,
    trials: Trials,
    first: int,
    end: int,
) -> None:
    game, players_net, hidden = trials.games[first], decisions.net, new_hidden_rows()
    decisions.net = net_of(critic, games.states[game].turn, turns.kind)
    run_stage(code_of(decisions.net).find_rows, decisions)
    find_hidden_rows(games, decisions, hidden)
    for trial in range(first, end):
        listed, lane, place = trials.critic_rows[trial], trials.lanes[trial], trials.places[trial]
        size = list_rows(listed, decisions, lane, place, critic)
        list_hidden_rows(listed, size, decisions.net, hidden, lane, place)
        trials.critic_values[trial] = CRITIC_SCALE * POINTS_A_UNIT * value_of_list(listed, critic)
    decisions.net = players_net


@inlined
def _liking(tastes: Tastes, state: PublicState, play: Planes) -> int:
    if state.position:
        return 0
    return tastes.trump_lead * ((play.once & TRUMPS) != 0) + tastes.throw * (popcount(play.once) > 1)


@outlined
def _fork(
    games: GameArrays,
    decisions: DecisionBatch,
    tastes: Tastes,
    trials: Trials,
    trial: int,
    forks: GameArrays,
    fork: int,
) -> int:
    """Makes a trial's play in the next fork, and counts the forks. A chosen play needs none."""
    game, lane = trials.games[trial], trials.lanes[trial]
    play = play_at(turn_in(decisions, lane), trials.places[trial])
    state, stood = games.states[game], fork_game(games, game, forks, fork, play)
    cost = cost_of(state, hand_to_play(games, game), load(games.buries, game), play, stood)
    trials.costs[trial] = cost - _liking(tastes, state, play)
    if trials.is_chosen[trial]:
        return fork
    trials.games[trial] = len(games.states) + fork
    return fork + 1


@kernel
def _try_plays(
    games: GameArrays, options: TrialOptions, trials: Trials, forks: GameArrays
) -> tuple[int, int]:
    """Counts the trials and the forks."""
    learner, seats, temperature, critic, tastes = options
    turns, decisions = new_turns(), new_decision_batch()
    size, forked, last_start = 0, 0, len(trials.gaps) - 2 * LANES * MAX_CANDIDATES
    start_turns(turns, 0)
    while next_turns(games, turns):
        offer_plays(games, turns)
        while next_batch(turns, decisions):
            evaluate(decisions)
            sample_all(games, decisions)
            first, game = size, game_of(games, turn_in(decisions, 0))
            seat = games.states[game].turn  # All the decisions of a batch have one role and one player.
            if (seats >> seat) & 1 and games.policies[game, seat] == learner and size <= last_start:
                size = _pick_trials(games, decisions, temperature, trials, size)
            if critic != NO_CRITIC and size > first:
                _judge(games, turns, decisions, critic, trials, first, size)
            for trial in range(first, size if len(forks.states) else first):
                forked = _fork(games, decisions, tastes, trials, trial, forks, forked)
        play_false_cards(games, turns)
        make_plays(games, turns, True)
    return size, forked
