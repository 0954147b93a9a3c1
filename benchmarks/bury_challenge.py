"""Challenge the default `bury`, with the trump fixed, by its one-card swaps and random plausible buries.

The challengers are raced by plain successive halving, which shares nothing with the search but the playouts.
The winner of each kind then meets the advice on fresh deals.
"""

from functools import partial
from math import ceil, log2

import numpy as np

import baopen
from baopen.advice.bury.advise import BURY_DEALS
from baopen.advice.bury.candidates import TRUMP, BuryCandidates, Candidates, without_repeats
from baopen.advice.bury.search import BuryEvaluator
from baopen.cards import KITTY_SIZE, SUITS, Cards
from baopen.simulation.intervals import Z
from baopen.simulation.runner import Chunk
from benchmarks.common import Case, bury_judge, bury_rows, declarers, on_all_cores, sizes


def plausible_buries(cards: Cards, trump: int, count: int, seed: int) -> Candidates:
    """Random buries that lean to short side suits and low unpaired cards, and seldom take trumps or aces."""
    random = np.random.default_rng(seed)
    names = np.array(list(cards))
    suits = np.array([card[0] if card[1] != "2" and card[0] in SUITS else SUITS[trump] for card in names])
    reluctance = np.array([2.0 * (card[1] == "A") + 0.7 * cards.count(card) for card in names])
    reluctance += 4.0 * (suits == SUITS[trump])
    rows = []
    for _ in range(3 * count):
        whim = {suit: random.normal(0.2 * np.sum(suits == suit)) for suit in SUITS}
        order = np.argsort(reluctance + [whim[suit] for suit in suits] + random.normal(0, 0.7, len(names)))
        rows.append([trump, *Cards.of(names[order[:KITTY_SIZE]].tolist()).planes])
    return without_repeats(np.array(rows))[:count]


def halving_winner(judge: BuryEvaluator, field: Candidates, playouts: int) -> Candidates:
    rounds = max(1, ceil(log2(len(field))))
    totals = np.zeros(len(field))
    for number in range(rounds):
        deals = max(2, playouts // rounds // len(field))
        shared = judge.hidden.draw(f"halving {number}", Chunk(0, deals, len(field)))
        totals += deals * np.average(judge.scores(shared, field), axis=0, weights=shared.weights)
        best = np.argsort(-totals)[: ceil(len(field) / 2)]
        field, totals = field[best], totals[best]
    return field[:1]


def challenge(size, case: Case) -> str:
    candidates = BuryCandidates(baopen.Player(), case.hand + case.kitty, baopen.Rules())
    trump = int(candidates.own(None)[0, TRUMP])
    advised = bury_rows([case.advise_bury(trump=SUITS[trump], deals=size.deals, seed=size.seed).best])
    judge = bury_judge(case, size.seed + 1)
    fields = {
        "swaps": candidates.swaps(advised),
        "random": plausible_buries(candidates.cards, trump, size.random, size.seed),
    }
    verdicts = []
    for kind, field in fields.items():
        field = field[(field != advised).any(axis=1)]
        winner = halving_winner(judge, field, size.playouts)
        with baopen.Runner(threads=1) as runner:
            both = np.concatenate([winner, advised])
            means, covariance, deals = judge.race(runner, "judge", both, size.judge)
        margin = Z * np.sqrt([1, -1] @ covariance @ [1, -1] / deals)
        verdicts.append(f"best of {len(field):,} {kind} {means[0] - means[1]:+.2f} ± {margin:.2f}")
    return f"game {case.number}: " + "; ".join(verdicts)


def main() -> None:
    size = sizes(__doc__, hands=4, deals=BURY_DEALS, random=2000, playouts=700_000, judge=60_000)
    print("Points by which a challenger beats the advice:")
    print(*on_all_cores(partial(challenge, size), declarers(size.hands, size.seed)), sep="\n")


if __name__ == "__main__":
    main()
