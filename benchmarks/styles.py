"""How the styles differ, and how much of the advice's gain holds against one that had no part in it.

gaps     Each style's gap to `default`, and its habits in deals among its own kind.
buries   What the advised bury gains on the quick one.
plays    What the advised play gains on the fast player's.
errors   What the errors cost that `review` finds in the buries and plays of `level2`.

For the last three, each question leaves out one of the styles other than `default`, whose nets suggest the
quick choices. The gain *shown* is the answer's own. The gain *left* is on fresh deals, with the style that
was left out in all four seats.
"""

from collections.abc import Iterator
from functools import partial
from random import Random

import numpy as np

import baopen
from baopen.advice.bury.search import BuryEvaluator
from baopen.advice.likely import LikelyHands
from baopen.advice.play.evaluator import PlayEvaluator
from baopen.cards import SEATS, SUITS
from baopen.engine.planes import in_trump_layout
from baopen.game.auction import Auction
from baopen.players.search.race import Lines
from baopen.players.styles import STYLES
from baopen.simulation.settings import Settings
from baopen.simulation.tallies import Moments, Weighted
from benchmarks.common import Case, bury_judge, game_at, games_played, on_all_cores, sizes

OTHERS = tuple(STYLES)[1:]
JUDGES_SEED = 10**6
Gain = tuple[float, float]  # shown, and left


class AllBut(baopen.Player):
    def __init__(self, left_out: str) -> None:
        super().__init__("varied")
        self.left_out = left_out

    @property
    def policies(self):
        return tuple(
            policy for name, policy in zip(STYLES, super().policies, strict=True) if name != self.left_out
        )


def options_without(style: str, number: int) -> dict:
    return {"player": AllBut(style), "seed": number, "threads": 1}


def bury_gain(game: baopen.DealRecord, style: str, better: tuple, other: tuple, deals: int) -> float:
    """Each bury is a trump and its cards."""
    auction = Auction(game.auction, game.first_bidder).seen_from(game.declarer)
    hidden = bury_judge(
        Case(0, game.hands[game.declarer], game.kitty, auction, game.bid, 0), JUDGES_SEED
    ).hidden
    judge = BuryEvaluator(hidden, game.bid, [baopen.Player(style).policies] * SEATS)
    both = np.array([[SUITS.index(trump), *bury.planes] for trump, bury in (better, other)])
    with baopen.Runner(threads=1) as runner:
        return judge.figures(runner, str(game.hands), both, 2 * deals).gap.estimate((0, 1)).mean


def play_gain(view: baopen.View, style: str, better: baopen.Cards, other: baopen.Cards, deals: int) -> float:
    if better == other:
        return 0.0
    policies, settings = baopen.Player(style).policies, Settings.of({"seed": JUDGES_SEED}, 1)
    judge = PlayEvaluator(view, LikelyHands.of(view, settings), Lines.of(view, policies, policies))
    both = in_trump_layout([better.planes, other.planes], SUITS.index(view.trump))
    with baopen.Runner(threads=1) as runner:
        return judge.figures(both, 2 * deals, runner, str(view.hand))[0].gap.estimate((0, 1)).mean


def of_bury(size, numbered: tuple[int, baopen.DealRecord]) -> list[Gain]:
    number, game = numbered
    style = OTHERS[number % len(OTHERS)]
    advice = baopen.advise(game_at(game, -1).view(), top=1, **options_without(style, number))
    best, quick = ((choice.trump, choice.bury) for choice in (advice.best, advice.builtin))
    return [
        (
            advice.builtin.behind.mean,
            bury_gain(game, style, best, quick, size.judge_deals) if best != quick else 0,
        )
    ]


def of_play(size, numbered: tuple[int, baopen.DealRecord]) -> list[Gain]:
    number, game = numbered
    style, view = (
        OTHERS[number % len(OTHERS)],
        game_at(game, Random(number).randrange(len(game.plays))).view(),
    )
    advice = baopen.advise(view, top=1, **options_without(style, number))
    return [
        (
            advice.builtin.behind.mean,
            play_gain(view, style, advice.best.cards, advice.builtin.cards, size.judge_deals),
        )
    ]


def of_errors(size, numbered: tuple[int, baopen.DealRecord]) -> list[Gain]:
    """The losses are in score."""
    number, dealt = numbered
    style, seat, game = OTHERS[number % len(OTHERS)], (dealt.declarer + number) % SEATS, game_at(dealt, -1)
    while not game.finished:
        baopen.Player("level2" if game.turn == seat else "varied", number).take_turn(game)
    record, stake = game.record(), 3 if seat == dealt.declarer else 1
    review = baopen.review(record, seat, **options_without(style, number))

    def left(error) -> float:
        if error.stage == "play":
            return play_gain(
                game_at(record, error.move).view(), style, error.best, error.chosen, size.judge_deals
            )
        buries = (error.best_trump, error.best), (error.chosen_trump, error.chosen)
        return bury_gain(record, style, *buries, size.judge_deals)

    return [(error.loss.mean / stake, left(error)) for error in review.errors if error.stage != "call"]


def habits_of(style: str, deals: int, seed: int) -> Iterator[str]:
    games: list[baopen.DealRecord] = []
    baopen.simulate(deals=deals, seed=seed, player=style, on_record=games.append)
    played = [game for game in games if game.declarer is not None]
    figures = {
        "percent of opening leads in trumps": [
            100 * bool(game.plays[0].in_suit(None, game.trump)) for game in played
        ],
        "tricks a deal": [len(game.plays) / SEATS for game in played],
        "points buried": [game.bury.points for game in played],
    }
    for name, values in figures.items():
        found = Moments.of(values).estimate()
        yield f"{name} {found.mean:.1f} ± {found.margin:.1f}"


def print_gains(label: str, gains: list[Gain]) -> None:
    shown, left = np.array(gains, np.float64).T
    means = [Moments.of(values).estimate() for values in (shown, left)]
    # The share is a ratio of two sums, whose interval is that of a weighted mean.
    counted = shown != 0
    share = Weighted.of(left[counted] / shown[counted], shown[counted]).estimate().times(100)
    both = ", left ".join(f"{mean.mean:+.2f} ± {mean.margin:.2f}" for mean in means)
    print(
        f"{label}, n = {len(gains)}: shown {both}; {share.mean:.0f}% ± {share.margin:.0f} remains", flush=True
    )


def main() -> None:
    parts = {"buries": of_bury, "plays": of_play, "errors": of_errors}
    defaults = {"deals": 900_000, "buries": 300, "plays": 1500, "errors": 120, "judge_deals": 8000}
    size = sizes(__doc__, ["gaps", *parts], **defaults)
    for style in STYLES if "gaps" in size.only else ():
        gap = baopen.compare(style, "default", deals=size.deals, seed=size.seed).edge
        print(
            f"{style}: {gap.mean:+.1f} ± {gap.margin:.1f};",
            "; ".join(habits_of(style, size.deals // 50, size.seed)),
        )
    for name in filter(parts.__contains__, size.only):
        games = list(enumerate(games_played(getattr(size, name), size.seed)))
        print_gains(
            name, [gain for gains in on_all_cores(partial(parts[name], size), games) for gain in gains]
        )


if __name__ == "__main__":
    main()
