"""What the default `bury` loses to a wider search on 20 times the budget, and the unsearched bury to both.

All three buries are judged on the same fresh deals. `--times 0` leaves out the wider search.
"""

from functools import partial

import numpy as np

import baopen
from baopen.advice.bury.advise import BURY_DEALS
from baopen.advice.bury.candidates import without_repeats
from benchmarks.advice_cases import Case, declarers, on_all_cores, print_mean, search_bury, sizes, track_of


def scores(size, case: Case) -> list[float]:
    """Of the long search's bury, the default search's and the player's own."""
    default = search_bury(case, size.deals, size.seed)
    longer = search_bury(case, size.times * size.deals, size.seed + 1) if size.times else default
    buries = [longer.best_plans(1), default.best_plans(1), default.model.burier.own(None)]
    different = without_repeats(*buries)
    if len(different) == 1:
        return [0.0] * len(buries)
    with baopen.Runner(threads=1) as runner:
        means = track_of(case, size.seed + 2).race(runner, "judge", different, size.judge).means
    return [means[different.tolist().index(bury[0].tolist())] for bury in buries]


def main() -> None:
    size = sizes(__doc__, hands=40, deals=BURY_DEALS, times=20, judge=20_000)
    longer, default, own = np.transpose(on_all_cores(partial(scores, size), declarers(size.hands, size.seed)))
    print_mean("The unsearched bury loses to the default search", default - own)
    if size.times:
        print_mean(f"The default search loses to {size.times} times the budget", longer - default)
        print_mean("The unsearched bury loses to the long search", longer - own)


if __name__ == "__main__":
    main()
