"""Does the make rate that `bid` predicts for the winning call match what happened in whole games?

Games are put in deciles by one seed's prediction and compared with another's, so that the noise of a short
run cannot pass for miscalibration.
"""

from functools import partial

import numpy as np
from scipy.stats import chi2

import baopen
from baopen.simulation.tallies import Moments
from benchmarks.common import Case, declarers, on_all_cores, sizes

BINS = 10


def predictions(size, case: Case) -> list[float]:
    """A rough prediction to bin by, and a better one to compare."""
    ask = partial(baopen.advise_bid, case.hand, case.before_call(-1).calls, threads=1)
    # A simulated seat's last call, if it wins, is the least bid open.
    return [
        ask(deals=deals, seed=(size.seed * 2 + run) * 10**9 + case.number).bids[0].make.mean
        for run, deals in enumerate((size.deals // 4, size.deals))
    ]


def main() -> None:
    size = sizes(__doc__, games=20_000, deals=400)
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
