"""The solver and the last tricks.

oracle   The solver against plain minimax on the tests' oracle, on random endings under all rule options.
reach    The time for the score and a best play, on one core, by the cards in a hand.
figures  What `play` predicts of its advice with five cards or fewer, less what following it really scores.
puzzles  Each puzzle's one solution, checked on the oracle up to five cards; and the time to find one.
errors   The plays of the last five tricks that the solver shows to lose, and those that a seat could tell.
"""

import time
from collections import Counter
from contextlib import suppress
from functools import partial
from random import Random

import numpy as np

import baopen
from baopen.cards import SEATS
from baopen.coaching.puzzles import find_puzzle
from baopen.coaching.quiz import difficulty_of
from baopen.endings.solver import OutOfBudget, Solver
from baopen.players.search.later_plays import MOST_CARDS
from benchmarks.common import game_at, games_played, on_all_cores, print_mean, sizes
from tests.endings.agreement import check_endings, plays_that_reach_the_goal

BATCH = 100


def ending_of(record: baopen.DealRecord, cards: int) -> baopen.Deal:
    """The deal at the first lead with at most so many cards in each hand."""
    deal = game_at(record, 0).deal
    for play in record.plays:
        if len(deal.history) % SEATS == 0 and len(deal.hands[0]) <= cards:
            break
        deal.play(play)
    return deal


def reach(size) -> None:
    records = games_played(3 * size.endings + 20, size.seed)
    for cards in map(int, size.cards.split(",")):
        deals = [deal for record in records if len((deal := ending_of(record, cards)).hands[0]) == cards]
        Solver(deals[0], 1).bounds(deals[0])
        seconds = []
        for deal in deals[: size.endings]:
            start, solver = time.process_time(), Solver(deal, size.nodes)
            with suppress(OutOfBudget):  # That takes several seconds, so such an ending counts as slow.
                if (score := solver.bounds(deal).score) is not None:
                    solver.best_play(deal, score)
            seconds.append(time.process_time() - start)
        median, most = np.quantile(seconds, [0.5, 0.95])
        within = np.mean(np.array(seconds) <= 2)
        print(
            f"{cards} cards, n = {len(seconds)}: median {median:.3f} s, 95% in {most:.2f} s; "
            f"{within:.0%} in 2 s"
        )


def prediction(deals: int | None, record: baopen.DealRecord) -> tuple[float, bool] | None:
    """The figure less the real score, for the advised seat's side; and whether that seat declares."""
    chance, deal = Random(record.to_json()), ending_of(record, MOST_CARDS)
    seat, figure = (deal.declarer + chance.choice([0, chance.randint(1, 3)])) % SEATS, None
    while not deal.finished:
        if deal.turn == seat and len(deal.hands[seat]) > 1:
            best = baopen.advise(
                deal.view(), top=1, deals=deals, seed=chance.randrange(2**32), threads=1
            ).best
            figure = best.score.mean if figure is None else figure
            deal.play(best.cards)
        else:
            deal.play(baopen.Player("varied").play(deal.view()))
    declares = seat == deal.declarer
    return None if figure is None else ((figure - deal.score) * (1 if declares else -1), declares)


def puzzle_checked(seed: int) -> tuple[float, bool]:
    """The seconds to find it, and whether the oracle checked it. Plays that are equivalent count as one."""
    start, puzzle = time.process_time(), find_puzzle(seed, difficulty_of(seed), baopen.Rules())
    seconds, plays = time.process_time() - start, Solver(puzzle.deal, 1).plays(puzzle.deal)
    by_oracle = len(puzzle.deal.hands[0]) <= MOST_CARDS
    if by_oracle:
        right = plays_that_reach_the_goal(puzzle).intersection(plays)
    else:
        solvers = (
            (play, Solver(puzzle.deal, 10**9, for_last_trick=puzzle.goal == "kitty")) for play in plays
        )
        scores = {play: solver.bounds(puzzle.deal.after(play)).score for play, solver in solvers}
        right = {
            play
            for play, score in scores.items()
            if (score >= (puzzle.goal == "kitty")) != (puzzle.goal == "beat")
        }
    assert [*right] == puzzle.right_plays() and len(right) == 1, seed
    return seconds, by_oracle


def errors_in(record: baopen.DealRecord) -> Counter:
    """By kind, the points that the fast player loses with open cards, and what `play` loses in its place."""
    deal, found = ending_of(record, MOST_CARDS), Counter()
    solver = Solver(deal, 10**7)
    for play in record.plays[len(deal.history) :]:
        side, after = 1 if deal.turn == deal.declarer else -1, deal.after(play)
        before = solver.bounds(deal).score
        if lost := side * (before - solver.bounds(after).score):
            role = "declarer" if side > 0 else "defender"
            role += " follows" if len(deal.history) % SEATS else " leads"
            advice = baopen.advise(deal.view(), tries=[play], top=1, deals=4000, threads=1)
            found[role, "with open cards"] += lost
            found[role, "after `play`"] += side * (
                before - solver.bounds(deal.after(advice.best.cards)).score
            )
            if kind := advice.tried[0].kind:
                found[role, f"could tell: {kind}"] += advice.tried[0].behind.mean
        deal = after
    return found


def main() -> None:
    parts = "oracle", "reach", "figures", "puzzles", "errors"
    size = sizes(
        __doc__,
        parts,
        checks=5000,
        endings=200,
        cards="6,8,10",
        nodes=30_000_000,
        games=2000,
        deals=0,
        puzzles=200,
    )
    if "oracle" in size.only:
        batches = range(size.seed * size.checks, (size.seed + 1) * size.checks, BATCH)
        met = sum(on_all_cores(partial(check_endings, count=min(BATCH, size.checks)), batches), Counter())
        print("The solver and the oracle agree:", ", ".join(f"{name} {times}" for name, times in met.items()))
    if "reach" in size.only:
        reach(size)
    records = games_played(size.games, size.seed)
    if "figures" in size.only:
        gaps = list(filter(None, on_all_cores(partial(prediction, size.deals or None), records)))
        for role, sides in ("Declarer", [True]), ("Defender", [False]), ("Both", [True, False]):
            print_mean(f"{role}, predicted less real", (gap for gap, side in gaps if side in sides))
    if "puzzles" in size.only:
        seeds = range(size.seed * size.puzzles, (size.seed + 1) * size.puzzles)
        seconds, by_oracle = np.transpose(on_all_cores(puzzle_checked, seeds))
        print(f"{len(seeds)} puzzles have one solution, {by_oracle.sum():.0f} of them by the oracle.")
        print(f"Finding one: median {np.median(seconds):.2f} s, 95% in {np.quantile(seconds, 0.95):.2f} s")
    if "errors" in size.only:
        for (role, kind), lost in sum(on_all_cores(errors_in, records), Counter()).most_common(20):
            print(f"{lost / len(records):6.2f} a deal: {role}, {kind}")


if __name__ == "__main__":
    main()
