"""How often the default `bury` lists the second-best plan of a search on 20 times the budget.

A plan is a trump and a set of voids. One that is not listed still counts if a listed bury other than the
first ties with it or beats it, on as many fresh deals as `bury` shows. The first choices are compared too.
"""

from functools import partial
from typing import NamedTuple

import numpy as np

import baopen
from baopen.advice.bury.advise import BURY_DEALS, USUAL_CHOICES
from baopen.advice.bury.candidates import without_repeats
from baopen.advice.bury.search import REAL_PLAN_GAP, best_of_each_shape
from baopen.simulation.intervals import Z
from benchmarks.advice_cases import Case, declarers, on_all_cores, print_mean, search_bury, sizes, track_of


class Verdict(NamedTuple):
    listed: bool
    tied: bool
    real: bool  # The plan is within REAL_PLAN_GAP of the best.
    second_loss: float
    first_loss: float


def judge(size, case: Case) -> Verdict:
    cards = case.hand + case.kitty
    shown = search_bury(case, size.deals, size.seed).best_plans(USUAL_CHOICES)
    longer = search_bury(case, size.times * size.deals, size.seed + 1)
    ranked = without_repeats(longer.best_plans(2 * USUAL_CHOICES), longer.pool)
    first, second = ranked[best_of_each_shape(cards, ranked)[:2]]
    buries = without_repeats(shown, [first, second])
    with baopen.Runner(threads=1) as runner:
        _, means, covariance, deals = track_of(case, size.seed + 2).race(runner, "judge", buries, size.judge)
    best, wanted = (buries.tolist().index(bury.tolist()) for bury in (first, second))
    others = np.arange(1, len(shown))
    gaps = means[wanted] - means[others]
    variances = covariance[wanted, wanted] + covariance[others, others] - 2 * covariance[wanted, others]
    return Verdict(
        listed=len(shown) not in best_of_each_shape(cards, np.vstack([shown, second])),
        tied=bool((gaps <= Z * np.sqrt(np.maximum(0, variances) / deals)).any()),
        real=means[best] - means[wanted] <= REAL_PLAN_GAP,
        second_loss=max(0.0, gaps.min()),
        first_loss=means[best] - means[0],
    )


def main() -> None:
    size = sizes(__doc__, hands=40, deals=BURY_DEALS, times=20, judge=20_000)
    verdicts = on_all_cores(partial(judge, size), declarers(size.hands, size.seed))
    real = [verdict for verdict in verdicts if verdict.real]
    for label, some in ("All hands", verdicts), (f"Second plan within {REAL_PLAN_GAP:g} points", real):
        listed = sum(verdict.listed for verdict in some)
        covered = sum(verdict.listed or verdict.tied for verdict in some)
        print(f"{label}: listed in {listed} of {len(some)}; listed, tied or beaten in {covered}")
    print_mean("The best other bury listed loses to that plan", (verdict.second_loss for verdict in verdicts))
    print_mean("The first choice loses to the long search's", (verdict.first_loss for verdict in verdicts))


if __name__ == "__main__":
    main()
