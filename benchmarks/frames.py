"""Deals as data.

time    The time of `deal_frames`, as a ratio to `simulate`'s in the same run.
memory  The peak memory of `simulate --export`, and with ten times the deals. Needs Unix.
thin    How often the interval of a score from a few deals covers the mean of all the deals of its kind.
"""

import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np

import baopen
from baopen.players.counts import count_features
from baopen.simulation.contracts import Dealt
from baopen.simulation.intervals import mean_interval, score_interval
from baopen.simulation.playout import play_out
from baopen.simulation.settings import Settings
from benchmarks.common import sizes
from benchmarks.scaling import run

FEW = (2, 5, 10, 30, 100, 399)
BIDS = (85, 120, 180)
SAMPLES = 400  # of each kind of hand, bid and size


def times(size) -> None:
    frames = partial(baopen.deal_frames, seed=size.seed)
    works = {"simulate": baopen.simulate, "frames": frames, "with tricks": partial(frames, tricks=True)}
    seconds = dict.fromkeys(works, np.inf)
    for deals in (size.deals // 100 + 1, size.deals, size.deals):
        for name, work in works.items():
            start = time.perf_counter()
            work(deals=deals)
            seconds[name] = min(seconds[name], time.perf_counter() - start if deals == size.deals else np.inf)
    for name, taken in seconds.items():
        print(f"{name}: {taken:.1f} s, {taken / seconds['simulate']:.2f} times")


def memory(size) -> None:
    with tempfile.TemporaryDirectory() as folder:
        for deals in 1, size.deals, 10 * size.deals:
            options = f"--export out --export-format {size.format} --player basic --deals {deals}"
            print(f"{deals:,} deals: {run(f'simulate {options}', Path(folder)).megabytes:.0f} MB")


def thin(size) -> None:
    settings, chance = Settings.of({}, 1), np.random.default_rng(size.seed)
    dealt = Dealt.of(size.seed, "thin cells", 0, size.deals // 2)
    outcomes = play_out(dealt.cards, dealt.keys, settings.seats, settings.rules)
    features = count_features(dealt.cards[:, 0])
    kinds = features["trumps"] * 5 + features["jokers"]
    common = np.flatnonzero(np.bincount(kinds) >= size.deals // 400)
    cells = [outcomes.score(bid)[kinds == kind].astype(float) for kind in common for bid in BIDS]

    def coverage(interval, scores: np.ndarray, few: int) -> float:
        truth, samples = scores.mean(), chance.choice(scores, (SAMPLES, few))
        found = map(partial(interval, few), samples.sum(axis=1), (samples**2).sum(axis=1))
        return float(np.mean([each.low <= truth <= each.high for each in found]))

    for few in FEW:
        ours, plain = (
            [coverage(way, cell, few) for cell in cells] for way in (score_interval, mean_interval)
        )
        print(
            f"{few} deals: {np.mean(ours):.1%} covered, and {min(ours):.1%} at worst, in {len(cells)} cells; "
            f"without the allowance {np.mean(plain):.1%} and {min(plain):.1%}"
        )


def main() -> None:
    parts = {"memory": memory, "time": times, "thin": thin}
    size = sizes(__doc__, list(parts), deals=1_000_000, format="csv")
    for name in size.only:
        parts[name](size)


if __name__ == "__main__":
    main()
