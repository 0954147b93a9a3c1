"""How good the default `bury` is, on fresh deals.

unsearched  What the simulated player's own bury loses to the advice.
plans       What the advice loses to that of a far larger budget, and whether it lists that run's second plan.

A plan is a trump and a set of voids. One that is not listed still counts if a listed bury other than the
first ties with it or beats it, on as many fresh deals as `bury` shows.
"""

from functools import partial
from typing import NamedTuple

import numpy as np

import baopen
from baopen.advice.bury.advise import BURY_DEALS
from baopen.advice.bury.candidates import without_repeats
from baopen.simulation.intervals import Z
from benchmarks.common import Case, bury_judge, bury_rows, declarers, on_all_cores, print_mean, sizes


class SecondPlan(NamedTuple):
    listed: bool
    tied: bool
    loss: float  # Of the best listed bury other than the first.


def unsearched_loss(size, case: Case) -> float:
    return case.advise_bury(deals=size.deals or None, seed=size.seed).builtin.behind.mean


def plan_of(choice) -> tuple:
    return choice.trump, choice.voids


def against_longer(size, case: Case) -> tuple[float, SecondPlan | None]:
    """The first choice's loss, and what became of the second plan if the long run shows one."""
    shown = case.advise_bury(deals=size.deals or None, seed=size.seed).choices
    longer = size.times * (size.deals or BURY_DEALS)
    first, *others = case.advise_bury(deals=longer, seed=size.seed + 1).choices
    second = next((choice for choice in others if plan_of(choice) != plan_of(first)), None)
    rows = bury_rows([*shown, first, second or first])
    buries = without_repeats(rows)
    with baopen.Runner(threads=1) as runner:
        means, covariance, deals = bury_judge(case, size.seed + 2).race(runner, "judge", buries, size.judge)
    advised, *listed, best, wanted = map(buries.tolist().index, rows.tolist())
    first_loss = means[best] - means[advised]
    if second is None:
        return first_loss, None
    gaps = means[wanted] - means[listed]
    variances = covariance[wanted, wanted] + covariance[listed, listed] - 2 * covariance[wanted, listed]
    return first_loss, SecondPlan(
        listed=plan_of(second) in map(plan_of, shown),
        tied=bool((gaps <= Z * np.sqrt(np.maximum(0, variances) / deals)).any()),
        loss=max(0.0, gaps.min()),
    )


def main() -> None:
    size = sizes(
        __doc__,
        ["unsearched", "plans"],
        unsearched_hands=200,
        hands=40,
        deals=0,
        times=20,
        judge=20_000,
    )
    if "unsearched" in size.only:
        losses = on_all_cores(partial(unsearched_loss, size), declarers(size.unsearched_hands, size.seed))
        print_mean("The unsearched bury loses to the advice", losses)
    if "plans" in size.only:
        verdicts = on_all_cores(partial(against_longer, size), declarers(size.hands, size.seed))
        print_mean(f"The advice loses to {size.times} times the budget", (loss for loss, _ in verdicts))
        seconds = [second for _, second in verdicts if second]
        listed = sum(second.listed for second in seconds)
        covered = sum(second.listed or second.tied for second in seconds)
        print(f"Its second plan: listed in {listed} of {len(seconds)}; listed, tied or beaten in {covered}")
        print_mean("The best other bury listed loses to that plan", (second.loss for second in seconds))


if __name__ == "__main__":
    main()
