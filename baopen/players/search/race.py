"""Trying plays on guessed deals: each is played out, in rounds that drop the plays with little hope."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial
from math import erfc, exp, pi, sqrt
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from baopen.cards import SEATS, Cards
from baopen.compiler.bits import draw
from baopen.compiler.jit import kernel
from baopen.engine.dealing import deal_keys
from baopen.engine.planes import Floats, Ints, Ints2D, Ints3D, load, store
from baopen.engine.state import DECLARER, States
from baopen.engine.tricks import lead_that_stands, make_play
from baopen.game.view import View
from baopen.players.game_arrays import GameArrays, hand_to_play, seat_policy
from baopen.players.guessing.certain import BURY
from baopen.players.guessing.guesser import DRAWS_A_CHAIN, Guesser
from baopen.players.later_plays import NO_LATER_PLAYS
from baopen.players.learned.network import POINTS_A_NAT
from baopen.players.manners import cost_of
from baopen.players.search.plays import (
    Plays,
    as_cards,
    list_plays,
    without_false_cards,
    without_hopeless_throws,
)
from baopen.players.seat import Policy, draw_policies, styles_like
from baopen.players.side_by_side import PLAY_DRAW, PlayoutBatch
from baopen.rules import USUAL_BID, score_at


@dataclass(frozen=True)
class Lines:
    """Lines of play from one position, whose public state is the only item of `states`.

    For each deal, the seat to play draws one of its `own` policies, and each other seat one of the `others`.
    """

    states: States
    bid: int
    own: tuple[Policy, ...]
    others: tuple[Policy, ...]
    later: Ints = field(default_factory=NO_LATER_PLAYS.copy)  # plays that replace those of its own policies

    @classmethod
    def of(cls, view: View, own: tuple[Policy, ...], others: tuple[Policy, ...]) -> Self:
        return cls(view.states.copy(), view.bid or USUAL_BID, own, others)

    @property
    def seat(self) -> int:
        return int(self.states["turn"][0])

    @property
    def side(self) -> int:
        """What a point of the declarer's score is worth to the seat to play."""
        return 1 if self.seat == DECLARER else -1

    def begin(self, deals: Ints, keys: Ints, plays: Ints) -> tuple[PlayoutBatch, Ints]:
        """A batch with every play on the first deal, then on the second, and so on; and the plays' costs."""
        line_up = [self.own if seat == self.seat else self.others for seat in range(SEATS)]
        batch = PlayoutBatch.empty(len(deals) * len(plays), line_up)
        policies, costs = draw_policies(line_up, keys), np.empty((len(deals), len(plays)), np.int64)
        _begin_lines(self.states, deals, keys, np.ascontiguousarray(plays), policies, batch.games, costs)
        return batch, costs

    def gains(self, deals: Ints, keys: Ints, plays: Ints) -> Ints:
        """The score from the side of the seat to play, less the cost of bad manners, by deal and play."""
        batch, costs = self.begin(deals, keys, plays)
        return self.side * self.scores(batch.finish(later=self.later)).reshape(costs.shape) - costs

    def scores(self, results: Mapping[str, Ints]) -> Ints:
        return score_at(results["base"], results["bid_factor"], self.bid)


@kernel
def _begin_lines(
    states: States,
    deals: Ints3D,
    keys: Ints,
    plays: Ints2D,
    policies: Ints3D,
    games: GameArrays,
    costs: Ints2D,
) -> None:
    """A throw that fails is played as the lead that it forces: misleading simulated seats earns nothing."""
    for game in range(len(games.states)):
        deal, play = divmod(game, len(plays))
        games.states[game], games.keys[game] = states[0], draw(keys[deal], PLAY_DRAW)
        for seat in range(SEATS):
            store(games.hands[game].cards, seat, load(deals[deal], seat))
            seat_policy(games, game, seat, policies[deal, seat])
        store(games.buries, game, load(deals[deal], BURY))
        state, hands, cards = games.states[game], games.hands[game], load(plays, play)
        stood = cards if state.position else lead_that_stands(state, hands, cards)
        costs[deal, play] = cost_of(state, hand_to_play(games, game), load(games.buries, game), cards, stood)
        make_play(state, hands, stood)


# These were fitted to long playouts of 1,300 positions; benchmarks/play_regret.py measures a change.
UNLISTED_NATS = 0.5  # held against a play that the net was not trained on
PRIOR_DEALS = 20  # the net's opinion is a prior that counts as this many deals
USUAL_SPREAD, SPREAD_DEALS = 30.0, 3  # a prior for a gap's standard deviation, and its weight in deals
ENTRANTS_SCALE, FEWEST_ENTRANTS, MOST_ENTRANTS = 0.28, 2, 40  # entrants grow with the budget's square root
FIRST_ROUND_SHARE, ROUND_SHARE = 0.1, 0.5  # of the budget, and then of what is left
# A play stays in while its `expected_gain` on the leader, times the budget's square root, is above this.
WORTH_RACING = 8.0
CLEARLY = 1.0  # the standard errors by which a play must beat the player's own


@dataclass(frozen=True)
class Gains:
    """Sums over deals of some plays' gains, and of their products."""

    deals: int
    totals: Floats
    products: Floats

    @classmethod
    def of(cls, gains: ArrayLike) -> Self:
        table = np.asarray(gains, np.float64)
        return cls(len(table), table.sum(axis=0), np.einsum("di,dj->ij", table, table))

    def __add__(self, other: "Gains") -> "Gains":
        return Gains(self.deals + other.deals, self.totals + other.totals, self.products + other.products)

    def among(self, plays: list[int]) -> Self:
        return type(self)(self.deals, self.totals[plays], self.products[np.ix_(plays, plays)])

    def errors_against(self, play: int) -> Floats:
        """The standard error of each play's gap to this one."""
        squares = self.products.diagonal() - 2 * self.products[play] + self.products[play, play]
        scatter = np.maximum(0, squares - (self.totals - self.totals[play]) ** 2 / self.deals)
        variances = (scatter + SPREAD_DEALS * USUAL_SPREAD**2) / (self.deals + SPREAD_DEALS)
        errors: Floats = np.sqrt(variances / (self.deals + PRIOR_DEALS))
        return errors


class Round(NamedTuple):
    number: int
    plays: Ints
    deals: int


class Race:
    """Ask for the `next_round`, play it, and `learn` its gains, until there is none.

    A race uses at most `playouts`, in whole groups of deals. The player's own play runs in every round,
    and all others are measured from it.
    """

    def __init__(self, plays: Plays, playouts: int, group: int) -> None:
        nats = np.minimum(0, plays.values - plays.values[0]) - UNLISTED_NATS * ~plays.shortlisted
        nats[0] = 0
        order = np.argsort(-nats, kind="stable")
        self._plays, self._priors = plays.cards[order], POINTS_A_NAT * nats[order]
        self._gaps = self._priors.copy()
        self._is_claim, self._playouts, self._left, self._group = plays.is_claim, playouts, playouts, group
        room = min(max(round(ENTRANTS_SCALE * sqrt(playouts)), FEWEST_ENTRANTS), MOST_ENTRANTS)
        self._running = list(range(min(room, len(order))))
        self._gains: Gains | None = None
        self._rounds = self._best = self.entrants = 0

    def next_round(self) -> Round | None:
        if self._gains is None:
            wanted = max(self._group, int(FIRST_ROUND_SHARE * self._playouts) // len(self._running))
        else:
            wanted = self._gains.deals
        deals = min(wanted, self._left // len(self._running)) // self._group * self._group
        if not deals or len(self._running) <= 1:
            return None
        return Round(self._rounds, self._plays[self._running], deals)

    def learn(self, gains: Gains) -> None:
        self._rounds += 1
        self._left -= gains.deals * len(self._running)
        self.entrants = self.entrants or len(self._running)
        gains = gains if self._gains is None else self._gains + gains
        ahead = gains.totals - gains.totals[0] + PRIOR_DEALS * self._priors[self._running]
        gaps = ahead / (gains.deals + PRIOR_DEALS)
        self._gaps[self._running] = gaps
        leader = int(gaps.argmax())
        is_clear = gaps > CLEARLY * gains.errors_against(0)
        self._best = self._running[int(np.where(is_clear, gaps, 0).argmax())] * (not self._is_claim)

        hopes = np.array(list(map(expected_gain, gaps - gaps[leader], gains.errors_against(leader))))
        is_hopeful = hopes * sqrt(self._playouts) > WORTH_RACING
        rivals = [at for at in np.argsort(hopes)[::-1].tolist() if is_hopeful[at] and at != leader]
        room = max(1, int(ROUND_SHARE * self._left / gains.deals) - 1)
        staying = sorted({0, leader, *rivals[:room]}) if rivals else [0]
        self._running, self._gains = [self._running[at] for at in staying], gains.among(staying)

    def ranking(self) -> Ints:
        """The best first, then the others that were raced, then those that were not."""
        places = np.arange(len(self._plays))
        return self._plays[np.lexsort((-self._gaps, places >= self.entrants, places != self._best))]


def expected_gain(gap: float, error: float) -> float:
    """The mean of the positive part of a normal gap: what knowing it exactly would be worth."""
    if error <= 0:
        return max(gap, 0.0)
    z = gap / error
    return gap * erfc(-z / sqrt(2)) / 2 + error * exp(-z * z / 2) / sqrt(2 * pi)


# A bot's budget for one decision, in cards played out by each seat: late in a deal, it buys more playouts.
SEARCH_CARDS = 20_000
MOST_PLAYOUTS = 3000
DECLARER_TIMES = 3  # The declarer's plays swing more points, so they need more playouts.


def searched_play(view: View, fast: Policy) -> Cards:
    """A bot's play by a small race on one thread. `fast` suggests the first play, and plays this seat."""
    own = fast.play(view)
    listed = without_false_cards(view, list_plays(view, fast.weights, own))
    if len(listed.cards) == 1 or listed.is_claim:
        return own
    guesser, lines = Guesser.of(view, fast), Lines.of(view, (fast,), styles_like(fast))
    throw_keys = partial(deal_keys, fast.seed, f"throws {len(view.history)}", 0)
    listed = without_hopeless_throws(view, listed, lambda deals: guesser.draw(throw_keys(deals)))
    playouts = min(MOST_PLAYOUTS, SEARCH_CARDS // len(view.hand))
    race = Race(listed, playouts * (DECLARER_TIMES if view.declares else 1), DRAWS_A_CHAIN)
    while round_ := race.next_round():
        keys = deal_keys(fast.seed, f"search {len(view.history)} {round_.number}", 0, round_.deals)
        race.learn(Gains.of(lines.gains(guesser.draw(keys), keys, round_.plays)))
    return as_cards(view, race.ranking()[0])
