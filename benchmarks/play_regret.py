"""The default `play`, and the grades of `review`, against `play` on a far larger budget.

Each position is a turn with a real choice, from a different simulated game. The long run names the best
play, and fresh deals measure every other against it. The judge that `review` calls for each play is shown
that best play, under several seeds, and the plays of `basic` and of `random`, which are often far behind.
"""

from functools import partial
from random import Random

import numpy as np

import baopen
from baopen.advice.play.advise import PLAY_DEALS
from baopen.advice.review.deal import REVIEW_DEALS
from baopen.advice.review.judging import judge_play
from baopen.rules import account_of
from baopen.simulation.settings import Settings
from benchmarks.common import game_at, games_played, on_all_cores, print_mean, sizes

SEEDS_FOR_THE_BEST = 3
FAR_BEHIND = 10  # in the account


def real_choice(game: baopen.DealRecord) -> baopen.View:
    turns = len(game.plays)
    views = (game_at(game, turn).view() for turn in Random(game.to_json()).sample(range(turns), turns))
    return next(view for view in views if not baopen.advise_play(view, deals=1, threads=1).forced)


def measure(size, game: baopen.DealRecord) -> tuple[float, float, list[bool], list[bool]]:
    """The losses of the advice and of the fast player; whether the best, and those far behind, are errors."""
    view = real_choice(game)
    ask = partial(baopen.advise_play, view, top=1, threads=1)
    advised = ask(deals=size.deals or None, seed=size.seed).best.cards
    best = ask(deals=size.times * (size.deals or PLAY_DEALS), seed=size.seed + 1).best.cards
    poor = list(dict.fromkeys(baopen.Player(name).play(view) for name in ("basic", "random")))
    tries = [best, advised, baopen.Player().play(view), *poor]
    tried = ask(tries=tries, deals=size.judge, seed=size.seed + 2).tried
    advised_loss, own_loss, *poor_losses = (play.behind.mean - tried[0].behind.mean for play in tried[1:])

    def is_error(cards: baopen.Cards, run: int = 0) -> bool:
        settings = Settings.of({"seed": size.seed + 3 + run}, size.review_deals)
        with baopen.Runner(threads=1) as runner:
            return judge_play(view, cards, settings, runner).is_error

    stake = abs(account_of(1, view.seat == view.declarer))
    far_behind = [cards for cards, loss in zip(poor, poor_losses, strict=True) if stake * loss >= FAR_BEHIND]
    of_the_best = [is_error(best, run) for run in range(SEEDS_FOR_THE_BEST)]
    return advised_loss, own_loss, of_the_best, list(map(is_error, far_behind))


def main() -> None:
    size = sizes(__doc__, positions=200, deals=0, times=20, judge=150_000, review_deals=REVIEW_DEALS)
    rows = on_all_cores(partial(measure, size), games_played(size.positions, size.seed))
    advised, unsearched, of_the_best, of_the_poor = zip(*rows, strict=True)
    print_mean("Loss of the advice", advised)
    print_mean("Loss of the fast player's own play", unsearched)
    for label, marks in ("the best plays", of_the_best), (f"plays {FAR_BEHIND} or more behind", of_the_poor):
        errors = np.concatenate(marks)
        print(f"Graded as errors, of {label}: {errors.sum():.0f} of {len(errors)}")


if __name__ == "__main__":
    main()
