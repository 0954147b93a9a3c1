"""How often the 95% intervals of an answer cover the value from a far longer run.

The runs are shared among declarers' hands, each after its own auction, so all deals are weighted.
Without `--deals`, each stops when its answer is settled, as a user's does.
"""

from functools import partial
from statistics import median_high

import baopen
from baopen.advice.bid_plans import PASSING
from baopen.advice.bury.candidates import without_repeats
from baopen.advice.bury.search import STREAM, figure_chunks
from baopen.simulation.intervals import rate_interval
from benchmarks.common import Case, bid_prices, bury_judge, bury_rows, declarers, on_all_cores, plan_of, sizes

TIMES = 40
Hits = dict[str, bool]


def covers(estimate: baopen.Estimate, truth: baopen.Estimate) -> bool:
    return estimate.low <= truth.mean <= estimate.high


def of_bids(case: Case, deals: int | None, seeds: range) -> list[Hits]:
    auction = case.before_call(-1)
    ask = partial(baopen.advise_bid, case.hand, auction.calls, deals=deals, threads=1)
    answers = [ask(seed=seed) for seed in seeds]
    usual_deals = median_high(advice.run.deals for advice in answers)
    plans = list(dict.fromkeys([PASSING, *(plan_of(advice.call, advice.up_to) for advice in answers)]))
    truth = bid_prices(case.hand, auction, plans, TIMES * usual_deals, seeds.stop)

    def hits(advice) -> Hits:
        plan, place = plans.index(plan_of(advice.call, advice.up_to)), auction.open_bids.index(case.bid)
        return {
            "bid: pass_value": covers(advice.pass_value, truth.value.estimate(0)),
            "bid: the advice's value": covers(advice.value, truth.value.estimate(plan)),
            "bid: the make rate of the winning bid": covers(advice.bids[place].make, truth.make.rate(place)),
        }

    return list(map(hits, answers))


def of_buries(case: Case, deals: int | None, seeds: range) -> list[Hits]:
    answers = [case.advise_bury(deals=deals, seed=seed) for seed in seeds]
    firsts = bury_rows(advice.best for advice in answers)
    different = without_repeats(firsts)
    playouts = TIMES * max(advice.effective_deals for advice in answers) * len(different)
    with baopen.Runner(threads=1) as runner:
        job = partial(bury_judge(case, seeds.stop).measure, STREAM, different)
        truth = runner.tally(job, figure_chunks(len(different), playouts))
    return [
        {
            "bury: the first choice's score": covers(advice.best.score, truth.score.estimate(column)),
            "bury: its make rate": covers(advice.best.make, truth.make.rate(column)),
        }
        for advice, column in zip(answers, map(different.tolist().index, firsts.tolist()), strict=True)
    ]


def coverage(size, case: Case) -> list[Hits]:
    first_seed = (size.seed * 1000 + case.number) * 100_000
    seeds = range(first_seed, first_seed + size.runs // size.hands)
    deals = size.deals or None
    both = zip(of_bids(case, deals, seeds), of_buries(case, deals, seeds), strict=True)
    return [of_bid | of_bury for of_bid, of_bury in both]


def main() -> None:
    size = sizes(__doc__, runs=800, hands=20, deals=0)
    contested = [case for case in declarers(10 * size.hands, size.seed) if case.before_call(-1).high]
    runs = [run for some in on_all_cores(partial(coverage, size), contested[: size.hands]) for run in some]
    for name in runs[0]:
        rate = rate_interval(sum(run[name] for run in runs), len(runs))
        print(f"{name}: {rate.mean:.1%} ({rate.low:.1%} to {rate.high:.1%}) of {len(runs):,} runs")


if __name__ == "__main__":
    main()
