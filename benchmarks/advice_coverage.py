"""How often the 95% intervals of short runs cover the value from a run 100 times longer.

The runs are shared among several declarers' hands, each after its own auction.
"""

from functools import partial

import numpy as np

import baopen
from baopen.advice.bury.candidates import without_repeats
from baopen.cards import SUITS
from baopen.simulation.intervals import rate_interval
from benchmarks.advice_cases import Case, declarers, on_all_cores, sizes, track_of

TIMES = 100


def covers(estimate: baopen.Estimate, truth: float) -> bool:
    return estimate.low <= truth <= estimate.high


def coverage(size, case: Case) -> list[list[bool]]:
    first_seed = (size.seed * 1000 + case.number) * 100_000
    seeds = range(first_seed + 1, first_seed + 1 + size.runs // size.hands)
    bid = partial(baopen.advise_bid, case.hand, case.before_call(-1).calls, threads=1)
    longer = bid(deals=TIMES * size.deals, seed=first_seed)
    values = {None: longer.pass_value.mean} | {option.bid: option.value.mean for option in longer.bids}
    bids = [bid(deals=size.deals, seed=seed) for seed in seeds]

    bury = partial(baopen.advise_bury, case.hand, case.kitty, auction=case.auction.calls, threads=1)
    buries = [bury(deals=size.deals, seed=seed) for seed in seeds]
    firsts = [[SUITS.index(advice.best.trump), *advice.best.bury.planes] for advice in buries]
    different = without_repeats(np.array(firsts))
    deals = TIMES * max(advice.effective_deals for advice in buries)
    with baopen.Runner(threads=1) as runner:
        scores = track_of(case, first_seed).race(runner, "truth", different, deals).means
    return [
        [covers(advice.pass_value, values[None]) for advice in bids],
        [covers(advice.value, values[advice.ceiling]) for advice in bids],
        [
            covers(advice.best.score, scores[different.tolist().index(first)])
            for advice, first in zip(buries, firsts, strict=True)
        ],
    ]


def main() -> None:
    size = sizes(__doc__, runs=1000, hands=4, deals=4000)
    contested = [case for case in declarers(10 * size.hands, size.seed) if case.before_call(-1).high]
    covered = np.concatenate(on_all_cores(partial(coverage, size), contested[: size.hands]), axis=1)
    for name, hits in zip(
        ("pass_value", "the ceiling's value", "the first bury's score"), covered, strict=True
    ):
        rate = rate_interval(hits.sum(), len(hits))
        print(f"{name}: {rate.mean:.1%} ({rate.low:.1%} to {rate.high:.1%}) of {len(hits):,} runs")


if __name__ == "__main__":
    main()
