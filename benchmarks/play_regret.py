"""The default `play`, and the grades of `review`, against a race 20 times as long as that of `play`.

Each position is a turn with a real choice, from a different simulated game. The long race names the best
play, and fresh deals measure every other against it. `review` is shown that best play, under several seeds,
and the plays of `basic` and of `random`, which are often far behind.
"""

from functools import partial
from random import Random

import numpy as np

import baopen
from baopen.advice.likely import LikelyHands
from baopen.advice.play.advise import PLAY_DEALS, RACE_SHARE
from baopen.advice.play.evaluator import PlayEvaluator
from baopen.advice.review.deal import REVIEW_DEALS
from baopen.advice.review.judging import judge_play
from baopen.cards import SUITS
from baopen.engine.planes import in_natural_layout, in_trump_layout
from baopen.players.guessing.guesser import DRAWS_A_CHAIN
from baopen.players.search.lines import Lines
from baopen.players.search.plays import distinct_plays, in_plain_form, list_plays
from baopen.players.search.race import Race
from baopen.settlement import account_of
from baopen.simulation.settings import Settings
from benchmarks.advice_cases import games_played, on_all_cores, print_mean, sizes, view_at

JUDGING_DEALS, SORTING_DEALS = 20_000, 2000
SEEDS_FOR_THE_BEST = 3
FAR_BEHIND = 10


def real_choice(game: baopen.DealRecord) -> baopen.View:
    player, turns = baopen.Player(), len(game.plays)
    views = (view_at(game, turn) for turn in Random(game.to_json()).sample(range(turns), turns))
    return next(view for view in views if len(list_plays(view, None, player.play(view)).cards) > 1)


def measure(times: int, game: baopen.DealRecord) -> tuple[float, float, list[bool], list[bool]]:
    """The losses of the advice and of the fast player; whether the best, and those far behind, are errors."""
    view, player, runner = real_choice(game), baopen.Player(), baopen.Runner(threads=1)
    trump, listed = SUITS.index(view.trump), list_plays(view, None, in_plain_form(view, player.play(view)))

    def settings(seed: int) -> Settings:
        return Settings.of({"seed": seed}, REVIEW_DEALS)

    def contest(seed: int) -> PlayEvaluator:
        return PlayEvaluator(LikelyHands.of(view, settings(seed)), Lines.of(view, player, player))

    def winner(playouts: int, seed: int) -> baopen.Cards:
        """The first choice of `advise_play`, without the figures that would follow it."""
        race = Race(listed, int(RACE_SHARE * playouts), DRAWS_A_CHAIN)
        contest(seed).run(race, runner)
        return baopen.Cards.from_planes(in_natural_layout(race.ranking()[0], trump))

    def behind(cards: baopen.Cards, deals: int) -> float:
        plays, _ = distinct_plays(view, in_trump_layout([best.planes, cards.planes], trump))
        return contest(3).figures(plays, 2 * deals, runner)[0].gap.means[1] if len(plays) > 1 else 0.0

    def is_error(cards: baopen.Cards, seed: int) -> bool:
        return judge_play(view, cards, settings(seed), runner).is_error

    with runner:
        advised, best = winner(PLAY_DEALS, 1), winner(times * PLAY_DEALS, 2)
        stake = abs(account_of(1, view.seat == view.declarer))
        poor = {baopen.Player(name).play(view) for name in ("basic", "random")}
        return (
            behind(advised, JUDGING_DEALS),
            behind(player.play(view), SORTING_DEALS),
            [is_error(best, 10 + seed) for seed in range(SEEDS_FOR_THE_BEST)],
            [is_error(cards, 4) for cards in poor if stake * behind(cards, SORTING_DEALS) >= FAR_BEHIND],
        )


def main() -> None:
    size = sizes(__doc__, positions=200, times=20)
    rows = on_all_cores(partial(measure, size.times), games_played(size.positions, size.seed))
    advised, unsearched, of_the_best, of_the_poor = zip(*rows, strict=True)
    print_mean("Loss of the default advice", advised)
    print_mean("Loss of the fast player's own play", unsearched)
    for label, marks in ("the best plays", of_the_best), (f"plays {FAR_BEHIND} or more behind", of_the_poor):
        errors = np.concatenate(marks)
        print(f"Graded as errors, of {label}: {errors.sum():.0f} of {len(errors)}, {errors.mean():.1%}")


if __name__ == "__main__":
    main()
