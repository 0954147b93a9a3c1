"""Puzzles: endings of simulated deals, with all hands open, in which just one play reaches the user's goal.

That play is never the obvious one, which is the hand-written player's. The more of the levels miss it too,
the harder the puzzle.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from random import Random
from statistics import fmean
from typing import Literal, NamedTuple

from baopen.cards import SEATS, Cards
from baopen.endings.search import LAST_TRICK_SCORE
from baopen.endings.solver import SCORE_STEP, Solver
from baopen.engine.dealing import KITTY, deal_cards, deal_keys
from baopen.errors import InputError
from baopen.game.auction import USER
from baopen.game.game import Deal
from baopen.game.position import check_play
from baopen.players.player import Player
from baopen.players.styles import LEVELS
from baopen.rules import LOWEST_BID, USUAL_BID, Rules
from baopen.simulation.playout import play_out

Goal = Literal["make", "beat", "kitty"]
GOALS: tuple[Goal, ...] = ("make", "beat", "kitty")
LIKELY_BIDS = range(LOWEST_BID, 145)
WORTH_SAVING = 20  # points in the kitty
DEALS_AT_ONCE, MOST_BATCHES = 16, 500
NODES_TO_FIND, NODES_TO_PLAY = 100_000, 10**9  # A puzzle that takes more to find is beyond a person, too.
TRIES_A_LEVEL = 2


class Difficulty(NamedTuple):
    cards: range  # in the user's hand
    fewest_plays: int  # that the user can choose from
    fewest_misses: float  # This and the next are shares of the levels' tries.
    most_misses: float


DIFFICULTIES = (
    Difficulty(range(3, 5), 3, 0.1, 0.6),
    Difficulty(range(4, 6), 3, 0.6, 0.9),
    Difficulty(range(5, 8), 4, 0.9, 1),
)


class Attempt(NamedTuple):
    """The deal after the user's plays and the replies to them.

    If the last of the user's plays was wrong, `wrong_at` is its place, and the deal is played out.
    """

    deal: Deal
    wrong_at: int | None = None


@dataclass(frozen=True)
class Puzzle:
    """The user has seat 0, and is on turn."""

    goal: Goal
    deal: Deal

    @cached_property
    def _solver(self) -> Solver:
        return self._new_solver()

    def _new_solver(self) -> Solver:
        return Solver(self.deal, NODES_TO_PLAY, for_last_trick=self.goal == "kitty")

    def is_within_reach(self, deal: Deal) -> bool:
        reached = self._solver.reaches(deal, LAST_TRICK_SCORE if self.goal == "kitty" else 0)
        return reached != (self.goal == "beat")

    def right_plays(self) -> list[Cards]:
        return [play for play in self._solver.plays(self.deal) if self.is_within_reach(self.deal.after(play))]

    def best_line(self, deal: Deal) -> tuple[Cards, ...]:
        """Perfect play by all four seats, to the end. It is the same line whenever it is asked for."""
        solver = self._new_solver()  # Among equal plays, a used one would pick by what it remembers.
        return tuple(turn.stood for turn in solver.line(deal, solver.bounds(deal).low))

    def attempt(self, plays: Sequence[Cards]) -> Attempt:
        """The other seats answer perfectly, and the user's last cards play themselves."""
        deal = self.deal
        for play in plays:
            check_play(deal.view(USER), play)
            deal = deal.after(play)
            wrong_at = None if self.is_within_reach(deal) else len(deal.history) - 1
            for reply in self.best_line(deal):
                if wrong_at is None and deal.turn == USER and len(self._solver.plays(deal)) > 1:
                    break
                deal = deal.after(reply)
            if wrong_at is not None:
                return Attempt(deal, wrong_at)
        return Attempt(deal)


def find_puzzle(seed: int, difficulty: int, rules: Rules) -> Puzzle:
    """`difficulty` counts from 0. The seed also settles the goal."""
    chance, wanted = Random(f"puzzle {seed}"), DIFFICULTIES[difficulty]
    goal = chance.choice(GOALS)
    for hands, kitty, trump, bury, plays in _simulated_deals(seed, rules):
        seat = chance.randrange(1, SEATS) if goal == "beat" else 0  # counted from the declarer
        if goal == "kitty" and bury.points < WORTH_SAVING:
            continue
        deal = Deal(hands[seat:] + hands[:seat], kitty, -seat % SEATS, USUAL_BID, trump, bury, rules)
        deal.play_all(plays)
        while deal.pop() and len(deal.hands[USER]) <= wanted.cards[-1]:
            # The last seat's play is mostly a matter of counting that trick's points, which is dull.
            if deal.turn != USER or len(deal.history) % SEATS == SEATS - 1:
                continue
            if len(deal.hands[USER]) in wanted.cards and (found := _puzzle_at(deal, goal, wanted)):
                return found
    raise InputError("endings.no_puzzle")


def _simulated_deals(
    seed: int, rules: Rules
) -> Iterator[tuple[list[Cards], Cards, str, Cards, Sequence[Cards]]]:
    """The hands from the declarer's on, the kitty, the trump, the bury and the plays."""
    player = Player("varied")
    for batch in range(MOST_BATCHES):
        keys = deal_keys(seed, "puzzles", batch * DEALS_AT_ONCE, DEALS_AT_ONCE)
        deals = deal_cards(keys)
        declarers = player.bidder.worth(deals[:, :SEATS]).argmax(axis=1)
        played = play_out(deals, keys, [player] * SEATS, rules, declarers, record=True)
        for piles, declarer, contract in zip(deals, declarers, played.contracts(), strict=True):
            hands = [Cards.from_planes(piles[(declarer + step) % SEATS]) for step in range(SEATS)]
            yield hands, Cards.from_planes(piles[KITTY]), *contract


def _puzzle_at(position: Deal, goal: Goal, wanted: Difficulty) -> Puzzle | None:
    """No player looks at the bid, so it can be set to the one that best play just makes, or just misses."""
    deal, solver = position.copy(), Solver(position, NODES_TO_FIND)
    if len(solver.plays(deal)) < wanted.fewest_plays or (best := solver.bounds(deal).score) is None:
        return None
    if goal != "kitty":
        deal.bid += best + SCORE_STEP * (goal == "beat")
    puzzle, view = Puzzle(goal, deal), deal.view()

    def misses(player: Player) -> bool:
        return not puzzle.is_within_reach(deal.after(player.play(view)))

    if deal.bid not in LIKELY_BIDS or not misses(Player("basic")):
        return None
    # To lay down the whole hand takes no thought.
    if len(right := puzzle.right_plays()) != 1 or right == [view.hand]:
        return None
    missed = fmean(misses(Player(level, seed)) for level in LEVELS for seed in range(TRIES_A_LEVEL))
    return puzzle if wanted.fewest_misses < missed <= wanted.most_misses else None
