"""What the benchmarks of advice share: questions taken from simulated games, and ways to sum up."""

import argparse
import os
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from multiprocessing import get_context
from typing import TypeVar

import numpy as np

import baopen
from baopen.advice.bury.advise import SEARCH_SHARE
from baopen.advice.bury.candidates import BuryCandidates
from baopen.advice.bury.evaluator import BuryEvaluator
from baopen.advice.bury.search import Search
from baopen.advice.hidden_hands import HiddenHands
from baopen.game.auction import Auction
from baopen.simulation.settings import Settings
from baopen.simulation.tallies import Moments

Job = TypeVar("Job")
Result = TypeVar("Result")
GAMES_SEED = 20_000


@dataclass(frozen=True)
class Case:
    """A simulated game as its declarer saw it."""

    number: int
    hand: baopen.Cards
    kitty: baopen.Cards
    auction: Auction
    bid: int
    score: int

    def before_call(self, turn: int) -> Auction:
        """The auction as it stood at one of the declarer's turns: 0 is the first, and -1 the last."""
        turns = [index for index, seat in enumerate(self.auction.callers) if seat == 0]
        return Auction(self.auction.calls[: turns[turn]], self.auction.first_bidder)


def declarers(count: int, seed: int) -> list[Case]:
    return [
        Case(
            number,
            game.hands[game.declarer],
            game.kitty,
            Auction(game.auction, game.first_bidder).seen_from(game.declarer),
            game.bid,
            game.score,
        )
        for number, game in enumerate(games_played(count, seed))
    ]


def games_played(count: int, seed: int) -> list[baopen.DealRecord]:
    """The first `count` games of a simulation that were not passed out."""
    games: list[baopen.DealRecord] = []
    baopen.simulate(deals=count + count // 4 + 20, seed=GAMES_SEED + seed, on_record=games.append)
    return [game for game in games if game.declarer is not None][:count]


def view_at(game: baopen.DealRecord, turn: int) -> baopen.View:
    return baopen.Game.from_record(game, len(game.auction) + 1 + turn).view()


def hidden_hands(auction: Auction, known: baopen.Cards, seed: int) -> HiddenHands:
    return HiddenHands.after(auction, known, Settings.of({"seed": seed}, default_deals=1))


def track_of(case: Case, seed: int) -> BuryEvaluator:
    return BuryEvaluator(hidden_hands(case.auction, case.hand + case.kitty, seed), case.bid)


def search_bury(case: Case, deals: int, seed: int, trump: int | None = None) -> Search:
    """The search of `advise_bury` at this budget, without the figures that would follow it."""
    track = track_of(case, seed)
    burier = BuryCandidates(baopen.Player(), track.hidden.known, baopen.Rules())
    with baopen.Runner(threads=1) as runner:
        return Search.run(track, runner, burier, trump, int(SEARCH_SHARE * deals))


def on_all_cores(work: Callable[[Job], Result], jobs: Sequence[Job]) -> list[Result]:
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    with ProcessPoolExecutor(mp_context=get_context("spawn")) as pool:
        return list(pool.map(work, jobs, chunksize=1 + len(jobs) // 200))


def sizes(description: str | None, **defaults: int) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=description)
    for name, default in {"seed": 1, **defaults}.items():
        parser.add_argument(
            f"--{name.replace('_', '-')}", type=int, default=default, help=f"default {default}"
        )
    return parser.parse_args()


def print_mean(label: str, values: Iterable[float]) -> None:
    array = np.array(list(values), np.float64)
    mean = Moments.of(array).estimate()
    print(f"{label}: mean {mean.mean:+.2f} ± {mean.margin:.2f}, worst {array.max():+.2f}, n = {len(array)}")
