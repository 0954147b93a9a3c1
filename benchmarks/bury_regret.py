"""What the simulated player's own bury loses to the default search of `bury`, on fresh deals."""

from functools import partial

import baopen
from baopen.advice.bury.advise import BURY_DEALS
from baopen.advice.bury.candidates import without_repeats
from benchmarks.advice_cases import Case, declarers, on_all_cores, print_mean, search_bury, sizes, track_of


def loss(size, case: Case) -> float:
    search = search_bury(case, size.deals, size.seed)
    buries = without_repeats(search.best_plans(1), search.model.burier.own(None))
    if len(buries) == 1:
        return 0.0
    with baopen.Runner(threads=1) as runner:
        searched, own = track_of(case, size.seed + 2).race(runner, "judge", buries, size.judge).means
    return searched - own


def main() -> None:
    size = sizes(__doc__, hands=200, deals=BURY_DEALS, judge=10_000)
    losses = on_all_cores(partial(loss, size), declarers(size.hands, size.seed))
    print_mean("The unsearched bury loses to the default search", losses)


if __name__ == "__main__":
    main()
