"""Does the make rate that `bid` predicts for the winning call match what happened in whole games?

Games are put in deciles by one seed's prediction and compared with another's, so that the noise of a short
run cannot pass for miscalibration. Only the playouts that bear on the make rate are played.
"""

from dataclasses import replace
from functools import partial

import numpy as np
from scipy.stats import chi2

from baopen.advice.bid_prices import price_bids
from baopen.simulation.runner import Chunk
from baopen.simulation.tallies import Moments
from benchmarks.advice_cases import Case, declarers, hidden_hands, on_all_cores, sizes

BINS = 10


def predictions(size, case: Case) -> list[float]:
    """A rough prediction to bin by, and a better one to compare."""
    # A simulated seat's last call, if it wins, is the least bid open.
    hidden = hidden_hands(case.before_call(-1), case.hand, size.seed)
    makes = []
    for run, deals in enumerate((size.deals // 4, size.deals)):
        settings = replace(hidden.settings, seed=(size.seed * 2 + run) * 10**9 + case.number)
        makes.append(float(price_bids(replace(hidden, settings=settings), Chunk(0, deals)).make.means[0]))
    return makes


def main() -> None:
    size = sizes(__doc__, games=20_000, deals=200)
    cases = declarers(size.games, size.seed)
    rough, predicted = np.transpose(on_all_cores(partial(predictions, size), cases))
    made = np.array([case.score >= 0 for case in cases])
    statistic = 0.0
    print("decile  predicted  made")
    for decile, games in enumerate(np.array_split(np.argsort(rough, kind="stable"), BINS), 1):
        errors = predicted[games] - made[games]
        statistic += errors.mean() ** 2 / errors.var(ddof=1) * len(games)
        print(f"{decile:6}  {predicted[games].mean():9.1%}  {made[games].mean():.1%}")
    bias = Moments.of(100 * (predicted - made)).estimate()
    print(f"{len(cases):,} games: bias {bias.mean:+.2f} ± {bias.margin:.2f} percentage points")
    print(f"chi-square {statistic:.1f} on {BINS} degrees of freedom, p = {chi2.sf(statistic, BINS):.3f}")


if __name__ == "__main__":
    main()
