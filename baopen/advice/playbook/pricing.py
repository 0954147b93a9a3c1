"""Pricing habits: wherever a choice comes up, both ways are played out on the same deal.

A deal gives a habit one occasion at most, drawn from those that it has, so that deals stay independent.
"""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

import numpy as np

from baopen.advice.playbook.bury_ways import declared_by, laid_out
from baopen.advice.playbook.examples import EXAMPLE_SIZE, Examples
from baopen.advice.playbook.habits import HABITS
from baopen.advice.playbook.habits.habit import Habit, Role
from baopen.advice.playbook.habits.sights import BurySight, TurnSight
from baopen.advice.playbook.habits.ways import BuryWay, Fork, PlayWay
from baopen.cards import HAND_SIZE, SEATS
from baopen.compiler.jit import kernel
from baopen.engine.dealing import KITTY, seated_from, uniforms
from baopen.engine.planes import Ints, Ints2D, Ints3D, each_deal, joined, load
from baopen.engine.table import DECLARER
from baopen.engine.tricks import make_play
from baopen.game.bulk_auctions import NOBODY, hold_auctions
from baopen.players.player import Player
from baopen.players.side_by_side import GameArrays, PlayoutBatch, copy_game, fork_game, recorded_row
from baopen.settlement import account_of, score_at
from baopen.simulation.contracts import Dealt
from baopen.simulation.playout import begin, line_up_of, play_out
from baopen.simulation.settings import Settings
from baopen.simulation.tallies import Grouped, Groups, Tally

# About what a deal costs: its own playout, and two for each habit that comes up.
PLAYOUTS_A_DEAL: dict[Role, int] = {"declarer": 22, "defender": 7}
CHOOSING_STEP = 3  # One deal in so many looks for turning points, and the others measure them.


@dataclass(frozen=True)
class HabitTally(Tally):
    """Of so many `deals`, the number, sum and squares of the gains, by the value of the habit's measure."""

    deals: int
    choosing: Grouped
    shown: Grouped
    examples: Examples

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
    """Each habit of a role among these opponents, and the playouts spent: `budget` at most."""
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
        tables = self._turns.games.tables[turns]
        leads = tables["position"] == 0
        self._turns_of = {"lead": turns[leads], "follow": turns[~leads & (tables["lead_size"] == 1)]}
        self._sights = {moment: self._sight_at(turns) for moment, turns in self._turns_of.items()}
        self._bury_sight = BurySight(laid_out(self._held, trumps))

    def _sight_at(self, turns: Ints) -> TurnSight:
        games = self._turns.games
        tables = games.tables[turns]
        return TurnSight.of(games.hands["cards"][turns, tables["turn"]], games.buries[turns], tables)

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
        (done, how), (instead, how_instead) = (
            score(found, way) for way in (found.fork.do, found.fork.instead)
        )
        gains = account_of(done - instead, found.habit.role == "declarer")
        chooses = found.deals % CHOOSING_STEP == 0
        choosing, shown = (
            Groups(found.measured[part]).sums(gains[part], gains[part] ** 2) for part in (chooses, ~chooses)
        )
        order = uniforms(self._games.dealt.keys[found.deals], f"{found.habit.name} example", 1)[
            :, 0
        ].argsort()
        keys, firsts = np.unique(found.measured[order], return_index=True)
        rows = [[*self._position(found, at), *how[at], *how_instead[at]] for at in order[firsts]]
        return HabitTally(
            deals, choosing, shown, Examples(keys, np.array(rows, np.int64).reshape(-1, EXAMPLE_SIZE))
        )

    def _score_buries(self, found: _Occasions, way: BuryWay) -> tuple[Ints, Ints]:
        """The scores, and each one's trump and cards."""
        settings, (dealt, _, bids), deals = self._settings, self._games, found.deals
        trumps, buries = declared_by(way, deals, self._held, self._declared, settings.player, settings.rules)
        played = play_out(
            dealt.cards[deals], dealt.keys[deals], settings.seats, settings.rules, 0, trumps, buries
        )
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
        table, lead = sight.tables[row], SEATS * (HAND_SIZE - sight.cards_left[row])
        trick[: table["position"]] = self._recorded[deal, lead : lead + table["position"]]
        return [trump, table["turn"], sight.hand.once[row], sight.hand.twice[row], *trick.ravel()]


@kernel
def _keep_turns(games: GameArrays, recorded: Ints3D, seats: Ints, turns: GameArrays, is_turn: Ints) -> None:
    """Plays the games again, and copies each at its seat's turns: HAND_SIZE rows a game, with gaps."""
    for game in range(len(seats)):
        table = games.tables[game]
        while table.cards_left:
            if table.turn == seats[game]:
                turn = (game + 1) * HAND_SIZE - table.cards_left
                copy_game(games, game, turns, turn)
                is_turn[turn] = True
            make_play(table, games.hands[game], load(recorded[game], recorded_row(table)))


@kernel
def _fork_games(games: GameArrays, rows: Ints, plays: Ints2D, forks: GameArrays) -> None:
    for fork in range(len(rows)):
        fork_game(games, rows[fork], forks, fork, load(plays, fork))
