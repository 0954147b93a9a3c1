"""Whether the losses that `review` finds in the play are true, and what it puts down to luck.

`basic` plays one seat's cards, `varied` does all else, and that seat is reviewed. Wherever the review names
a better play, `varied` plays the real deal on from that play and from the one made. If the review's guesses
and playouts are right, its losses are on average the differences between those two endings.

Luck should average 0 over all deals. In one role it need not, since it is partly luck who wins the auction.
The luck in the play, from the seat's first card on, should average 0 in either role.
"""

from functools import partial

import numpy as np

import baopen
from baopen.cards import SEATS
from baopen.simulation.tallies import Moments
from benchmarks.common import game_at, games_played, on_all_cores, sizes

FIGURES = ("losses found", "real losses", "apart by", "luck", "luck in the play")


def played_on(game: baopen.Game, basic_seat: int | None = None) -> baopen.Game:
    varied, basic = baopen.Player("varied"), baopen.Player("basic")
    while not game.finished:
        (basic if game.turn == basic_seat else varied).take_turn(game)
    return game


def measure(size, numbered: tuple[int, baopen.DealRecord]) -> tuple[bool, list[float]]:
    """Whether the seat declares, and FIGURES in its account."""
    number, dealt = numbered
    seat = number % SEATS
    record = played_on(game_at(dealt, 0), seat).record()
    review = baopen.review(record, seat, deals=size.review_deals, seed=size.seed * 10**9 + number, threads=1)

    def account_after(move: int, cards: baopen.Cards) -> int:
        game = game_at(record, move)
        game.play(cards)
        return played_on(game).accounts[seat]

    plays = [made for made in review.decisions if made.stage == "play" and made.chosen != made.best]
    found = sum(made.loss.mean for made in plays)
    real = sum(account_after(made.move, made.best) - account_after(made.move, made.chosen) for made in plays)
    first, *later = (made for made in review.decisions if made.stage == "play")
    expected = first.value.mean - first.loss.mean + sum(made.gain.mean - made.loss.mean for made in later)
    return seat == record.declarer, [found, real, found - real, review.luck, review.account - expected]


def main() -> None:
    size = sizes(__doc__, deals=1000, review_deals=2000)
    rows = on_all_cores(partial(measure, size), list(enumerate(games_played(size.deals, size.seed))))
    for label, roles in ("all", (True, False)), ("declaring", (True,)), ("defending", (False,)):
        if chosen := [figures for declares, figures in rows if declares in roles]:
            means = map(Moments.of(np.array(chosen, float)).estimate, range(len(FIGURES)))
            shown = (
                f"{name} {found.mean:+.1f} ± {found.margin:.1f}"
                for name, found in zip(FIGURES, means, strict=True)
            )
            print(f"{label}, {len(chosen)} deals:", ", ".join(shown))


if __name__ == "__main__":
    main()
