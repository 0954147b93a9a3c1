"""Pricing habits: the best choice that keeps one is played out beside the best that breaks it.

A deal gives a habit at most one occasion, drawn at random from its occasions, so that deals stay independent.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Annotated, Literal, NamedTuple, Self

import numpy as np

from baopen.advice.playbook.best_ways import best_plays, declared_by, laid_out
from baopen.advice.playbook.habits import HABITS
from baopen.advice.playbook.habits.habit import Habit, Measure, Moment, Role
from baopen.advice.playbook.habits.sights import Flags, SeatSight, TurnSight
from baopen.cards import HAND_SIZE, SEATS, SUITS, Cards
from baopen.compiler.jit import kernel
from baopen.engine.dealing import KITTY, seated_from, uniforms
from baopen.engine.planes import TRUMP_SUIT, Ints, Ints3D, each_deal, in_natural_layout, joined, load
from baopen.engine.state import DECLARER
from baopen.engine.tricks import make_play
from baopen.game.bulk_auctions import NOBODY
from baopen.messages import Message
from baopen.players.game_arrays import GameArrays, copy_game
from baopen.players.player import Player
from baopen.players.side_by_side import PlayoutBatch, recorded_row
from baopen.rules import account_of, score_at
from baopen.simulation.contracts import Dealt
from baopen.simulation.intervals import Estimate, mean_interval, rate_interval
from baopen.simulation.playout import begin, line_up_of, play_out
from baopen.simulation.settings import Settings
from baopen.simulation.tallies import Grouped, Groups, Tally
from baopen.store.fields import Key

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
    """`seat` counts from the declarer, and `trick` holds the plays before its own. `do` keeps the habit."""

    seat: int
    hand: Cards
    trick: tuple[Cards, ...]
    do: ExampleChoice
    instead: ExampleChoice

    @classmethod
    def of(cls, row: Ints) -> Self:
        """A row has the trump and the seat; the hand and the trick as planes; each way's trump and planes."""
        (trump, seat), seen, ways = np.split(row, [2, 2 + 2 * SEATS])
        hand, *trick = (_cards(planes, trump) for planes in seen.reshape(SEATS, 2))
        choices = (ExampleChoice(SUITS[way[0]], _cards(way[1:], way[0])) for way in ways.reshape(2, 3))
        return cls(int(seat), hand, tuple(filter(None, trick)), *choices)


@dataclass(frozen=True)
class Examples:
    """One occasion at each value of a habit's measure. The key is `~value` where the nets would break it."""

    keys: Annotated[Ints, Key("keys")]
    rows: Annotated[Ints, Key("rows")]

    def __add__(self, later: Self) -> Self:
        keys, firsts = np.unique(np.concatenate([self.keys, later.keys]), return_index=True)
        return type(self)(keys, np.concatenate([self.rows, later.rows])[firsts])

    def first_at(self, values: Iterable[int], keeping: bool) -> Example | None:
        """An occasion with the first of these values that has one, at which the nets would be `keeping`."""
        rows = dict(zip(self.keys.tolist(), self.rows, strict=True))
        keys = (value if keeping else ~value for value in values)
        return next((Example.of(rows[key]) for key in keys if key in rows), None)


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
    """Where a habit's choice comes up. Each of the two choices is a trump and the cards, in its layout."""

    deals: Ints
    turns: Ints  # for a play, the rows of the kept turns
    positions: Ints  # as an example's row begins
    measured: Ints
    keeping: Ints
    breaking: Ints
    prefers_keeping: Flags

    def picked(self, kept: Flags) -> "_Occasions":
        return _Occasions._make(part[kept] for part in self)


def price_habits(
    settings: Settings, role: Role, opponents: Player, first: int, budget: int
) -> tuple[dict[str, HabitTally], int]:
    """Tallies each habit of a role among these opponents. Also returns the playouts, at most `budget`."""
    games = _after_auctions(settings, role, first, budget // PLAYOUTS_A_DEAL[role])
    played = _PlayedGames(games, replace(settings, opponents=opponents))
    found = {name: played.occasions_of(habit) for name, habit in HABITS.items() if habit.role == role}
    count = len(games.bids)
    costs = 2 * np.bincount(np.concatenate([each.deals for each in found.values()]), minlength=count).cumsum()
    affordable = int(np.searchsorted(costs, budget - count, side="right"))
    found = {name: each.picked(each.deals < affordable) for name, each in found.items()}
    tallies = {name: played.tally(HABITS[name], each, affordable) for name, each in found.items()}
    return tallies, count + 2 * sum(len(each.deals) for each in found.values())


def _after_auctions(settings: Settings, role: Role, first: int, count: int) -> _Games:
    """The user takes the winner's chair, or each defender's in turn."""
    dealt, numbers = Dealt.of(settings.seed, f"habits {role}", first, count), np.arange(count, dtype=np.int64)
    winners, bids, _ = dealt.auctions(settings, numbers % SEATS)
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
        self._bury_sight = SeatSight(laid_out(self._held, trumps))

    def _sight_at(self, turns: Ints) -> TurnSight:
        games = self._turns.games
        states = games.states[turns]
        return TurnSight.of(games.hands["cards"][turns, states["turn"]], games.buries[turns], states)

    def occasions_of(self, habit: Habit) -> _Occasions:
        if habit.moment == "bury":
            return self._bury_occasions(habit)
        sight = self._sights[habit.moment]
        turns = self._turns_of[habit.moment][habit.fork(sight).comes_up(sight.hand)]
        deals, firsts, counts = np.unique(turns // HAND_SIZE, return_index=True, return_counts=True)
        drawn = uniforms(self._games.dealt.keys[deals], habit.name, 1)[:, 0]
        turns = turns[firsts + (drawn * counts).astype(np.int64)]
        fork = habit.fork(sight := self._sight_at(turns))
        best, trumps = best_plays(fork, sight, self._settings.player), self._declared[0][deals]
        keeping, breaking = (np.column_stack([trumps, plays]) for plays in (best.keeping, best.breaking))
        seats, measured = sight.states["turn"], each_deal(fork.by, len(deals))
        positions = np.column_stack([trumps, seats, sight.hand.planes, *self._trick(deals, sight)])
        found = _Occasions(deals, turns, positions, measured, keeping, breaking, best.prefers_keeping)
        return found.picked(best.has_both)

    def _trick(self, deals: Ints, sight: TurnSight) -> list[Ints]:
        """The planes of a trick's first three plays, with no cards for those that are yet to come."""
        lead, played = SEATS * (HAND_SIZE - sight.cards_left), sight.states["position"][:, None]
        return [self._recorded[deals, lead + place] * (place < played) for place in range(SEATS - 1)]

    def _bury_occasions(self, habit: Habit) -> _Occasions:
        fork, hand, settings = habit.fork(self._bury_sight), self._bury_sight.hand, self._settings
        deals, choices = np.flatnonzero(fork.comes_up(hand)), []
        for way, obeys in (fork.do, True), (fork.instead or fork.do, bool(fork.instead)):
            trumps, buries = declared_by(
                way, obeys, deals, self._held, self._declared, settings.player, settings.rules
            )
            choices.append(np.column_stack([trumps, laid_out(buries, trumps).planes]))
        is_kept, _ = fork.sides_of(TRUMP_SUIT, laid_out(*reversed(self._declared)), hand)
        no_trick = np.zeros((len(deals), 2 * (SEATS - 1)), np.int64)
        seats, measured = each_deal(DECLARER, len(deals)), each_deal(fork.by, len(is_kept))[deals]
        positions = np.column_stack([self._declared[0][deals], seats, hand.planes[deals], no_trick])
        return _Occasions(deals, deals, positions, measured, choices[0], choices[1], is_kept[deals])

    def tally(self, habit: Habit, found: _Occasions, deals: int) -> HabitTally:
        score = self._score_buries if habit.moment == "bury" else self._score_plays
        gains = account_of(
            score(found, found.keeping) - score(found, found.breaking), habit.role == "declarer"
        )
        chooses = found.deals % CHOOSING_STEP == 0
        choosing, shown = (
            Groups(found.measured[part]).sums(gains[part], gains[part] ** 2) for part in (chooses, ~chooses)
        )
        order = uniforms(self._games.dealt.keys[found.deals], f"{habit.name} example", 1)[:, 0].argsort()
        keys = np.where(found.prefers_keeping, found.measured, ~found.measured)
        keys, firsts = np.unique(keys[order], return_index=True)
        rows = np.hstack([found.positions, found.keeping, found.breaking])
        return HabitTally(deals, choosing, shown, Examples(keys, rows[order[firsts]]))

    def _score_buries(self, found: _Occasions, choices: Ints) -> Ints:
        settings, (dealt, _, bids), deals = self._settings, self._games, found.deals
        trumps, buries = choices[:, 0], choices[:, 1:].copy()
        for trump in range(len(SUITS)):
            buries[trumps == trump] = in_natural_layout(buries[trumps == trump], trump)
        played = play_out(
            dealt.cards[deals], dealt.keys[deals], settings.seats, settings.rules, 0, trumps, buries
        )
        return played.score(bids[deals])

    def _score_plays(self, found: _Occasions, choices: Ints) -> Ints:
        results = self._turns.forked(found.turns, choices[:, 1:].copy()).finish()
        return score_at(results["base"], results["bid_factor"], self._games.bids[found.deals])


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


@dataclass(frozen=True)
class TurningPoint:
    """The gain `below` the value `at` of a `measure`, and `from_there` up. Separate deals chose `at`."""

    measure: Measure
    at: int
    below: Estimate
    from_there: Estimate

    def gain_at(self, value: int) -> Estimate:
        return self.below if value < self.at else self.from_there


Side = Literal["always", "below", "from_there"]


class Lesson(NamedTuple):
    """What to do on one `side` of a habit's turning point, and what that gains each time."""

    side: Side
    advice: Message
    gain: Estimate
    is_maxim: bool


@dataclass(frozen=True)
class HabitPrice:
    """What a habit gains in the seat's account. Its choice comes up in this `share` of a seat's deals.

    `gain` is for one occasion, against the best choice that breaks the habit. `worth` is for a deal,
    counting at most one occasion. Where the gain is negative, the `contrary` is the better advice.
    """

    habit: str
    role: Role
    moment: Moment
    maxim: Message
    contrary: Message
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
        # The example shows the advice that is right on the whole, on its own side of any turning point.
        is_true = total > 0
        agreeing = [at for at in seen if not turning_point or (turning_point.gain_at(at).mean > 0) == is_true]
        among_level2, among_basic = (mean_interval(*check.sums.totals()) for check in checks)
        return cls(
            habit=habit.name,
            role=habit.role,
            moment=habit.moment,
            maxim=habit.maxim,
            contrary=habit.contrary,
            share=rate_interval(times, tally.deals).times(ROLE_SHARES[habit.role]),
            gain=mean_interval(times, total, squares),
            worth=mean_interval(tally.deals, total, squares).times(ROLE_SHARES[habit.role]),
            among_level2=among_level2,
            among_basic=among_basic,
            turning_point=turning_point,
            example=tally.examples.first_at(sorted(agreeing, key=seen.__getitem__, reverse=True), is_true),
        )

    @property
    def lessons(self) -> list[Lesson]:
        """The right advice on the whole, and then any for the other side of a turning point."""
        sides: list[tuple[Side, Estimate]] = [("always", self.gain)]
        if point := self.turning_point:
            sides = [("below", point.below), ("from_there", point.from_there)]
        lessons = [
            Lesson(side, self.maxim, gain, True)
            if gain.mean > 0
            else Lesson(side, self.contrary, gain.times(-1), False)
            for side, gain in sides
        ]
        return sorted(lessons, key=lambda lesson: lesson.is_maxim != (self.gain.mean > 0))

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
