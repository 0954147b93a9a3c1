"""Pricing habits: wherever a choice comes up, both ways are played out on the same deal.

A deal gives a habit at most one occasion, drawn at random from its occasions, so that deals stay independent.
"""

from dataclasses import dataclass, replace
from typing import Annotated, Any, NamedTuple, Self

import numpy as np

from baopen.advice.playbook.bury_ways import declared_by, laid_out
from baopen.advice.playbook.habits import HABITS
from baopen.advice.playbook.habits.habit import BuryWay, Fork, Habit, Measure, Moment, PlayWay, Role
from baopen.advice.playbook.habits.sights import BurySight, TurnSight
from baopen.cards import HAND_SIZE, SEATS, SUITS, Cards
from baopen.compiler.jit import kernel
from baopen.engine.dealing import KITTY, seated_from, uniforms
from baopen.engine.planes import Ints, Ints2D, Ints3D, each_deal, in_natural_layout, joined, load
from baopen.engine.state import DECLARER
from baopen.engine.tricks import make_play
from baopen.game.bulk_auctions import NOBODY, hold_auctions
from baopen.messages import Message
from baopen.players.player import Player
from baopen.players.side_by_side import GameArrays, PlayoutBatch, copy_game, fork_game, recorded_row
from baopen.rules import account_of, score_at
from baopen.simulation.contracts import Dealt
from baopen.simulation.intervals import Estimate, mean_interval, rate_interval
from baopen.simulation.playout import begin, line_up_of, play_out
from baopen.simulation.settings import Settings
from baopen.simulation.tallies import Grouped, Groups, Tally
from baopen.store.fields import Key

# An example's row: the trump and the seat; the hand and the trick as planes; each way's trump and planes.
EXAMPLE_SIZE = 2 + 2 * SEATS + 2 * 3

# About what a deal costs: its own playout, and two for each habit that comes up.
PLAYOUTS_A_DEAL: dict[Role, int] = {"declarer": 22, "defender": 7}
CHOOSING_STEP = 3  # Every third deal chooses the turning points, and the others measure them.

ROLE_SHARES: dict[Role, float] = {"declarer": 1 / SEATS, "defender": 1 - 1 / SEATS}


@dataclass(frozen=True)
class ExampleChoice:
    trump: str
    cards: Cards  # played, or buried


def _cards(planes: Ints, trump: int) -> Cards:
    return Cards.from_planes(in_natural_layout(planes, trump))


@dataclass(frozen=True)
class Example:
    """`seat` counts from the declarer, and `trick` holds the plays before its own."""

    seat: int
    hand: Cards
    trick: tuple[Cards, ...]
    do: ExampleChoice
    instead: ExampleChoice

    @classmethod
    def of(cls, row: Ints) -> Self:
        (trump, seat), seen, ways = np.split(row, [2, 2 + 2 * SEATS])
        hand, *trick = (_cards(planes, trump) for planes in seen.reshape(SEATS, 2))
        choices = (ExampleChoice(SUITS[way[0]], _cards(way[1:], way[0])) for way in ways.reshape(2, 3))
        return cls(int(seat), hand, tuple(filter(None, trick)), *choices)


@dataclass(frozen=True)
class Examples:
    """One occasion at each value of a habit's measure."""

    keys: Annotated[Ints, Key("keys")]
    rows: Annotated[Ints, Key("rows")]

    def __add__(self, later: Self) -> Self:
        keys, firsts = np.unique(np.concatenate([self.keys, later.keys]), return_index=True)
        return type(self)(keys, np.concatenate([self.rows, later.rows])[firsts])

    def __getitem__(self, key: int) -> Example:
        return Example.of(self.rows[np.searchsorted(self.keys, key)])


@dataclass(frozen=True)
class HabitTally(Tally):
    """The count, sum and squares of the gains in `deals` deals, by the value of the habit's measure."""

    deals: Annotated[int, Key("deals")]
    choosing: Annotated[Grouped, Key("choosing")]
    shown: Annotated[Grouped, Key("shown")]
    examples: Annotated[Examples, Key("examples")]

    @property
    def sums(self) -> Grouped:
        return self.choosing + self.shown

    def without_examples(self) -> Self:
        return replace(self, examples=Examples(self.examples.keys[:0], self.examples.rows[:0]))


class _Games(NamedTuple):
    """Deals in which the user has seat 0, after a real auction."""

    dealt: Dealt
    declarers: Ints
    bids: Ints


class _Occasions(NamedTuple):
    """Where a habit's choice comes up: the `rows` of its sight, and their `deals`."""

    habit: Habit
    fork: Fork[Any]
    rows: Ints
    deals: Ints
    measured: Ints

    def before(self, deals: int) -> "_Occasions":
        kept = self.deals < deals
        return self._replace(rows=self.rows[kept], deals=self.deals[kept], measured=self.measured[kept])


def price_habits(
    settings: Settings, role: Role, opponents: Player, first: int, budget: int
) -> tuple[dict[str, HabitTally], int]:
    """Tallies each habit of a role among these opponents. Also returns the playouts, at most `budget`."""
    games = _after_auctions(settings, role, first, budget // PLAYOUTS_A_DEAL[role])
    played = _PlayedGames(games, replace(settings, opponents=opponents))
    found = [played.occasions_of(habit) for habit in HABITS.values() if habit.role == role]
    count = len(games.bids)
    costs = 2 * np.bincount(np.concatenate([each.deals for each in found]), minlength=count).cumsum()
    affordable = int(np.searchsorted(costs, budget - count, side="right"))
    found = [each.before(affordable) for each in found]
    tallies = {each.habit.name: played.tally(each, affordable) for each in found}
    return tallies, count + 2 * sum(len(each.deals) for each in found)


def _after_auctions(settings: Settings, role: Role, first: int, count: int) -> _Games:
    """The user takes the winner's chair, or each defender's in turn."""
    dealt, numbers = Dealt.of(settings.seed, f"habits {role}", first, count), np.arange(count, dtype=np.int64)
    winners, bids = hold_auctions(dealt.ceilings(settings), numbers % SEATS)
    after_declarer = (1 + numbers // CHOOSING_STEP % (SEATS - 1)) * (role == "defender")
    won, cards = winners != NOBODY, seated_from(dealt.cards, winners + after_declarer)
    return _Games(Dealt(dealt.keys[won], cards[won]), -after_declarer[won] % SEATS, bids[won])


class _PlayedGames:
    """Games that were played once, with the position at each of the user's turns."""

    def __init__(self, games: _Games, settings: Settings) -> None:
        self._games, self._settings = games, settings
        dealt, count = games.dealt, len(games.bids)
        start = dealt.cards, dealt.keys, line_up_of(settings.seats), settings.rules, games.declarers
        batch, (_, trumps, buries) = begin(*start)
        self._declared, self._held = (trumps, buries), joined(dealt.cards[:, 0], dealt.cards[:, KITTY])
        self._recorded = np.zeros((count, SEATS * HAND_SIZE, 2), np.int64)
        batch.finish(self._recorded)
        self._turns = PlayoutBatch.empty(count * HAND_SIZE, batch.line_up)
        is_turn = np.zeros(count * HAND_SIZE, np.int64)
        seats = -games.declarers % SEATS
        _keep_turns(begin(*start, trumps, buries)[0].games, self._recorded, seats, self._turns.games, is_turn)
        turns = np.flatnonzero(is_turn).astype(np.int64)
        states = self._turns.games.states[turns]
        leads = states["position"] == 0
        self._turns_of = {"lead": turns[leads], "follow": turns[~leads & (states["lead_size"] == 1)]}
        self._sights = {moment: self._sight_at(turns) for moment, turns in self._turns_of.items()}
        self._bury_sight = BurySight(laid_out(self._held, trumps))

    def _sight_at(self, turns: Ints) -> TurnSight:
        games = self._turns.games
        states = games.states[turns]
        return TurnSight.of(games.hands["cards"][turns, states["turn"]], games.buries[turns], states)

    def occasions_of(self, habit: Habit) -> _Occasions:
        sight = self._bury_sight if habit.moment == "bury" else self._sights[habit.moment]
        fork = habit.fork(sight)
        rows = np.flatnonzero(fork.comes_up(sight.hand))
        deals = rows if habit.moment == "bury" else self._turns_of[habit.moment][rows] // HAND_SIZE
        deals, firsts, counts = np.unique(deals, return_index=True, return_counts=True)
        drawn = uniforms(self._games.dealt.keys[deals], habit.name, 1)[:, 0]
        rows = rows[firsts + (drawn * counts).astype(np.int64)]
        return _Occasions(habit, fork, rows, deals, each_deal(fork.by, len(sight.hand.once))[rows])

    def tally(self, found: _Occasions, deals: int) -> HabitTally:
        score = self._score_buries if found.habit.moment == "bury" else self._score_plays
        done, how = score(found, found.fork.do)
        instead, how_instead = score(found, found.fork.instead)
        gains = account_of(done - instead, found.habit.role == "declarer")
        chooses = found.deals % CHOOSING_STEP == 0
        choosing, shown = (
            Groups(found.measured[part]).sums(gains[part], gains[part] ** 2) for part in (chooses, ~chooses)
        )
        draws = uniforms(self._games.dealt.keys[found.deals], f"{found.habit.name} example", 1)
        order = draws[:, 0].argsort()
        keys, firsts = np.unique(found.measured[order], return_index=True)
        rows = [[*self._position(found, at), *how[at], *how_instead[at]] for at in order[firsts]]
        examples = Examples(keys, np.array(rows, np.int64).reshape(-1, EXAMPLE_SIZE))
        return HabitTally(deals, choosing, shown, examples)

    def _score_buries(self, found: _Occasions, way: BuryWay) -> tuple[Ints, Ints]:
        """The scores, and each one's trump and cards."""
        settings, (dealt, _, bids), deals = self._settings, self._games, found.deals
        trumps, buries = declared_by(way, deals, self._held, self._declared, settings.player, settings.rules)
        cards, keys = dealt.cards[deals], dealt.keys[deals]
        played = play_out(cards, keys, settings.seats, settings.rules, 0, trumps, buries)
        return played.score(bids[deals]), np.column_stack([trumps, laid_out(buries, trumps).planes])

    def _score_plays(self, found: _Occasions, way: PlayWay) -> tuple[Ints, Ints]:
        plays, turns = way.cards.planes[found.rows], self._turns_of[found.habit.moment][found.rows]
        forks = PlayoutBatch.empty(len(plays), self._turns.line_up)
        _fork_games(self._turns.games, turns, plays, forks.games)
        results = forks.finish()
        scores = score_at(results["base"], results["bid_factor"], self._games.bids[found.deals])
        return scores, np.column_stack([self._declared[0][found.deals], plays])

    def _position(self, found: _Occasions, at: int) -> list[int]:
        """The trump, the seat counted from the declarer, its hand, and the trick so far."""
        deal, row = found.deals[at], found.rows[at]
        trump, trick = self._declared[0][deal], np.zeros((SEATS - 1, 2), np.int64)
        if found.habit.moment == "bury":
            return [trump, DECLARER, *self._bury_sight.hand.planes[row], *trick.ravel()]
        sight = self._sights[found.habit.moment]
        state, lead = sight.states[row], SEATS * (HAND_SIZE - sight.cards_left[row])
        trick[: state["position"]] = self._recorded[deal, lead : lead + state["position"]]
        return [trump, state["turn"], sight.hand.once[row], sight.hand.twice[row], *trick.ravel()]


@kernel
def _keep_turns(games: GameArrays, recorded: Ints3D, seats: Ints, turns: GameArrays, is_turn: Ints) -> None:
    """Plays the games again, and copies each at its seat's turns: HAND_SIZE rows a game, with gaps."""
    for game in range(len(seats)):
        state = games.states[game]
        while state.cards_left:
            if state.turn == seats[game]:
                turn = (game + 1) * HAND_SIZE - state.cards_left
                copy_game(games, game, turns, turn)
                is_turn[turn] = True
            make_play(state, games.hands[game], load(recorded[game], recorded_row(state)))


@kernel
def _fork_games(games: GameArrays, rows: Ints, plays: Ints2D, forks: GameArrays) -> None:
    for fork in range(len(rows)):
        fork_game(games, rows[fork], forks, fork, load(plays, fork))


@dataclass(frozen=True)
class TurningPoint:
    """The gain `below` the value `at` of a `measure`, and `from_there` up. Separate deals chose `at`."""

    measure: Measure
    at: int
    below: Estimate
    from_there: Estimate

    def gain_at(self, value: int) -> Estimate:
        return self.below if value < self.at else self.from_there


@dataclass(frozen=True)
class HabitPrice:
    """What a habit gains in the seat's account. Its choice comes up in this `share` of a seat's deals.

    `gain` is for one occasion, against the opposite way. `worth` is for a deal, counting at most one
    occasion.
    """

    habit: str
    role: Role
    moment: Moment
    maxim: Message
    share: Estimate
    gain: Estimate
    worth: Estimate
    among_level2: Estimate
    among_basic: Estimate
    turning_point: TurningPoint | None
    example: Example | None

    @classmethod
    def of(cls, habit: Habit, tally: HabitTally, *checks: HabitTally) -> Self:
        times, total, squares = tally.sums.totals()
        turning_point = habit.measure and _turning_point(habit.measure, tally)
        seen = dict(tally.sums.items())
        paying = [value for value in seen if not turning_point or turning_point.gain_at(value).mean > 0]
        commonest = max(paying, key=seen.__getitem__, default=None)
        among_level2, among_basic = (mean_interval(*check.sums.totals()) for check in checks)
        return cls(
            habit=habit.name,
            role=habit.role,
            moment=habit.moment,
            maxim=habit.maxim,
            share=rate_interval(times, tally.deals).times(ROLE_SHARES[habit.role]),
            gain=mean_interval(times, total, squares),
            worth=mean_interval(tally.deals, total, squares).times(ROLE_SHARES[habit.role]),
            among_level2=among_level2,
            among_basic=among_basic,
            turning_point=turning_point,
            example=None if commonest is None else tally.examples[commonest],
        )

    @property
    def checks(self) -> dict[str, Estimate]:
        return {"level2": self.among_level2, "basic": self.among_basic}

    @property
    def turns_among(self) -> list[str]:
        """The players among whom its gain has the other sign."""
        return [others for others, gain in self.checks.items() if gain.mean * self.gain.mean < 0]

    def gain_at(self, value: int) -> Estimate:
        """The gain at this value of the habit's measure."""
        return self.turning_point.gain_at(value) if self.turning_point else self.gain


def _turning_point(measure: Measure, tally: HabitTally) -> TurningPoint | None:
    """Among the values at which the gain clearly changes sign, the one that gains most to act on."""

    def split(sums: Grouped, at: int) -> TurningPoint:
        return TurningPoint(measure, at, *(mean_interval(*side) for side in _sides(sums, at)))

    def worth_of_heeding(at: int) -> int:
        return max(total for _, total, _ in _sides(tally.choosing, at))

    clear = [at for at in tally.choosing.keys.tolist() if _changes_sign(split(tally.choosing, at))]
    found = split(tally.shown, max(clear, key=worth_of_heeding)) if clear else None
    return found if found and found.below.mean * found.from_there.mean < 0 else None


def _sides(sums: Grouped, at: int) -> list[list[int]]:
    return [sums.sums[side].sum(axis=0).tolist() for side in (sums.keys < at, sums.keys >= at)]


def _changes_sign(point: TurningPoint) -> bool:
    lower, higher = sorted((point.below, point.from_there), key=lambda gain: gain.mean)
    return lower.clearly_negative and higher.clearly_positive
