"""Whether the losses that `review` finds are true.

`basic` plays one seat's cards, and `default` does all else. At each of that seat's turns, the gap from
`default`'s play to the play made is measured as `review` measures a loss. If the guesses and playouts are
right, a deal's gaps add up, on average, to what the seat really gains when `default` plays its cards.
"""

import numpy as np

import baopen
from baopen.advice.likely import LikelyHands
from baopen.advice.play.evaluator import PlayEvaluator
from baopen.cards import SEATS, SUITS
from baopen.engine.planes import in_trump_layout
from baopen.players.search.lines import Lines
from baopen.settlement import account_of
from baopen.simulation.settings import Settings
from baopen.simulation.tallies import Moments
from benchmarks.advice_cases import games_played, on_all_cores, sizes

PLAYOUTS_A_GAP = 128


def measure(numbered: tuple[int, baopen.DealRecord]) -> tuple[bool, float, float]:
    """Whether the seat declares, the sum of its gaps, and the real difference; both in its account."""
    number, record = numbered
    seat, default, basic = number % SEATS, baopen.Player(), baopen.Player("basic")
    game, gaps = baopen.Game.from_record(record, len(record.auction) + 1), 0.0
    stake = account_of(1, seat == record.declarer)
    with baopen.Runner(threads=1) as runner:
        while not game.finished:
            view = game.view()
            made = own = default.play(view)
            if view.seat == seat and (made := basic.play(view)) != own:
                settings = Settings.of({"seed": 100 * number + len(view.history)}, PLAYOUTS_A_GAP)
                contest = PlayEvaluator(LikelyHands.of(view, settings), Lines.of(view, default, default))
                plays = in_trump_layout([own.planes, made.planes], SUITS.index(view.trump))
                gaps += abs(stake) * contest.figures(plays, PLAYOUTS_A_GAP, runner)[0].gap.means[1]
            game.play(made)
    return seat == record.declarer, gaps, stake * (record.score - game.score)


def main() -> None:
    size = sizes(__doc__, deals=1000)
    rows = np.array(on_all_cores(measure, list(enumerate(games_played(size.deals, size.seed)))))
    for label, chosen in (
        ("all", rows),
        ("declaring", rows[rows[:, 0] == 1]),
        ("defending", rows[rows[:, 0] == 0]),
    ):
        sums = Moments.of(np.column_stack([chosen[:, 1], chosen[:, 2], chosen[:, 1] - chosen[:, 2]]))
        gaps, real, apart = (
            f"{found.mean:+.1f} ± {found.margin:.1f}" for found in map(sums.estimate, range(3))
        )
        print(f"{label}, {len(chosen)} deals: gaps {gaps}, real difference {real}, apart by {apart}")


if __name__ == "__main__":
    main()
