"""Whether the figures of `bury` and `play` agree with each other, and with how games really end.

opening  At the opening lead, the fast player's score by `play` less that of the same bury by `bury`.
later    At a later turn, what `play` predicts of the fast player's own play, beside the game's real score.
"""

from dataclasses import replace
from functools import partial
from random import Random

import numpy as np

import baopen
from baopen.simulation.intervals import Z
from baopen.simulation.tallies import Moments
from benchmarks.common import game_at, games_played, on_all_cores, sizes

FIFTHS = 5


def gap_at_opening_lead(size, heard: bool, game: baopen.DealRecord) -> tuple[float, float]:
    """The gap between the two answers, and the variance that their noise gives it."""
    views = [game_at(game, plays).view() for plays in (-1, 0)]
    burying, leading = views if heard else [replace(view, auction=None) for view in views]
    options = {
        "top": 1,
        "deals": size.opening_deals,
        "seed": Random(game.to_json()).randrange(2**32),
        "threads": 1,
    }
    bury = baopen.advise(burying, tries=[(game.trump, game.bury)], **options).tried[0].score
    play = baopen.advise(leading, **options).builtin.score
    return play.mean - bury.mean, (play.margin**2 + bury.margin**2) / Z**2


def prediction(size, declares: bool, game: baopen.DealRecord) -> tuple[float, float, int, bool]:
    """The predicted score and make rate, then the real ones. The trick is drawn blind to the game."""
    chance = Random(f"{declares} {game.hands}")
    cards_left, seat = chance.randint(4, 22), (game.declarer + (0 if declares else chance.randint(1, 3))) % 4
    position = game_at(game, 4)
    for play in game.plays[4:]:
        view = position.view()
        if view.seat == seat and len(view.hand) <= cards_left:
            break
        position.play(play)
    else:  # A long throw has ended the game.
        return game.score, game.score >= 0, game.score, game.score >= 0
    own = baopen.advise(view, top=1, deals=size.later_deals, seed=chance.randrange(2**32), threads=1).builtin
    return own.score.mean, own.make.mean, game.score, game.score >= 0


def print_fifths(label: str, predicted: np.ndarray, real: np.ndarray) -> None:
    fifths = np.array_split(np.argsort(predicted, kind="stable"), FIFTHS)
    errors = [Moments.of((predicted - real)[games]).estimate() for games in (*fifths, slice(None))]
    *by_fifth, overall = (f"{error.mean:+.1f} ± {error.margin:.1f}" for error in errors)
    print(f"{label}, predicted less real: {overall}; by fifths: {', '.join(by_fifth)}")


def main() -> None:
    size = sizes(
        __doc__, ("opening", "later"), openings=200, opening_deals=12_000, games=4000, later_deals=800
    )
    for heard in (True, False) * ("opening" in size.only):
        rows = on_all_cores(partial(gap_at_opening_lead, size, heard), games_played(size.openings, size.seed))
        gaps, noise = np.array(rows).T
        mean, beyond = Moments.of(gaps).estimate(), np.sqrt(max(0, (gaps**2 - noise).mean()))
        label = "With" if heard else "Without"
        print(
            f"{label} the auction, play less bury: {mean.mean:+.2f} ± {mean.margin:.2f}; "
            f"root mean square {np.sqrt((gaps**2).mean()):.2f}, and {beyond:.2f} beyond the noise"
        )
    for declares in (True, False) * ("later" in size.only):
        rows = on_all_cores(partial(prediction, size, declares), games_played(size.games, size.seed))
        score, make, real_score, made = np.array(rows, np.float64).T
        role = "Declarer" if declares else "Defender"
        print_fifths(f"{role}'s score", score, real_score)
        print_fifths(f"{role}'s make rate in percent", 100 * make, 100 * made)


if __name__ == "__main__":
    main()
