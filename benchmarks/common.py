"""What the benchmarks share: questions from simulated games, judges on fresh deals, and their options."""

import argparse
import os
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from multiprocessing import get_context
from random import Random
from typing import TypeVar

import numpy as np

import baopen
from baopen.advice.bid_plans import PASSING, BidPlan, Prices, price_chunks, price_plans
from baopen.advice.bury.search import BuryEvaluator
from baopen.advice.hidden_hands import HiddenHands
from baopen.cards import SUITS
from baopen.game.auction import Auction
from baopen.rules import NO_BID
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

    def advise_bury(self, **options: object) -> baopen.BuryAdvice:
        return baopen.advise_bury(self.hand, self.kitty, auction=self.auction.calls, threads=1, **options)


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


def game_at(record: baopen.DealRecord, plays: int) -> baopen.Game:
    return baopen.Game.from_record(record, len(record.auction) + 1 + plays)


def _hidden_hands(auction: Auction, known: baopen.Cards, seed: int) -> HiddenHands:
    return HiddenHands.after(auction, known, Settings.of({"seed": seed}, default_deals=1))


def bid_losses(
    hand: baopen.Cards, auction: Auction, plans: list[BidPlan], deals: int, seed: int
) -> list[float]:
    """What each later plan loses to the first, on playouts of their own."""
    if len(set(plans)) == 1:
        return [0.0] * (len(plans) - 1)
    return bid_prices(hand, auction, plans, deals, seed).behind.means[1:].tolist()


def bid_prices(hand: baopen.Cards, auction: Auction, plans: list[BidPlan], deals: int, seed: int) -> Prices:
    with baopen.Runner(threads=1) as runner:
        job = partial(price_plans, _hidden_hands(auction, hand, seed), plans, range(0))
        return runner.tally(job, price_chunks(auction, deals))


def plan_of(call: int | str, up_to: Iterable[int | None]) -> BidPlan:
    return PASSING if call == "pass" else BidPlan(call, tuple(ceiling or NO_BID for ceiling in up_to))


def random_turns(count: int, seed: int) -> list[tuple[baopen.Cards, Auction]]:
    """One turn of each game's auction, at random."""
    chance, found = Random(seed), []
    for game in games_played(count, seed):
        so_far = Auction(game.auction[: chance.randrange(len(game.auction))], game.first_bidder)
        found.append((game.hands[so_far.turn], so_far.seen_from(so_far.turn)))
    return found


def bury_judge(case: Case, seed: int) -> BuryEvaluator:
    """Plays any buries on shared deals, whichever run chose them."""
    return BuryEvaluator.of(_hidden_hands(case.auction, case.hand + case.kitty, seed), case.bid)


def bury_rows(choices: Iterable) -> np.ndarray:
    """Choices of `advise_bury` as the judge takes them."""
    return np.array([[SUITS.index(choice.trump), *choice.bury.planes] for choice in choices])


def on_all_cores(work: Callable[[Job], Result], jobs: Sequence[Job]) -> list[Result]:
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    with ProcessPoolExecutor(mp_context=get_context("spawn")) as pool:
        return list(pool.map(work, jobs, chunksize=1 + len(jobs) // 200))


def sizes(description: str | None, parts: Sequence[str] = (), **defaults: int | str) -> argparse.Namespace:
    """Reads an option for each default. `only` is the `parts` that were asked for, or else all."""
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawTextHelpFormatter)
    for name, default in {"seed": 1, **defaults}.items():
        flag = f"--{name.replace('_', '-')}"
        parser.add_argument(flag, type=type(default), default=default, help=f"default {default}")
    if parts:
        parser.add_argument("--only", action="append", choices=parts)
    options = parser.parse_args()
    options.only = getattr(options, "only", None) or parts
    return options


def print_mean(label: str, values: Iterable[float]) -> None:
    array = np.array(list(values), np.float64)
    if not len(array):
        return print(f"{label}: no cases")
    mean = Moments.of(array).estimate()
    print(f"{label}: mean {mean.mean:+.2f} ± {mean.margin:.2f}, worst {array.max():+.2f}, n = {len(array)}")
