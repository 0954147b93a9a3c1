"""How good the guesses at hidden cards are, on fresh games: calibration, bias, log loss and mixing.

One position is taken from each game, as the seat to play sees it. A *shuffle* is any deal that fits what
that seat knows for certain; a *plain shuffle* knows only how many cards each pile holds.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from random import Random

import numpy as np

import baopen
from baopen.cards import SUITS
from baopen.engine.dealing import deal_keys
from baopen.engine.planes import TRUMPS, in_trump_layout
from baopen.engine.state import DECLARER
from baopen.players.guessing.guesser import DRAWS_A_CHAIN, Guesser
from baopen.players.guessing.odds import CERTAIN, no_calls
from baopen.simulation.tallies import Moments
from benchmarks.common import on_all_cores, sizes

CHAINS = 50
BINS = 10


def piles_of(view: baopen.View, hands: Sequence[baopen.Cards], bury: baopen.Cards) -> np.ndarray:
    """The hands from the declarer's on and then the bury, laid out for the trump."""
    piles = [*hands[view.declarer :], *hands[: view.declarer], bury]
    return in_trump_layout([pile.planes for pile in piles], SUITS.index(view.trump))


def position(seed: int, others: str, number: int) -> tuple[baopen.View, np.ndarray] | None:
    """A view and the true piles. All but the viewer are `others`; every other view lacks its auction."""
    game, chance = baopen.Game(seed, number=number), Random(number)
    viewer, seen = chance.randrange(4), []
    players = [baopen.Player("varied" if seat == viewer else others, seed=number) for seat in range(4)]
    while not game.finished:
        if game.stage == "play" and game.turn == viewer:
            seen.append((game.view(), piles_of(game.view(), game.hands, game.deal.bury)))
        players[game.turn].take_turn(game)
    if not seen:
        return None
    view, piles = chance.choice(seen)
    return replace(view, auction=None) if number % 2 else view, piles


def holds(planes: np.ndarray) -> np.ndarray:
    return (planes[..., 0, None] >> np.arange(64)) & 1


def trumps(deals: np.ndarray) -> np.ndarray:
    return np.bitwise_count(deals[..., 0, :] & TRUMPS).sum(axis=-1).astype(float)


def measure(seed: int, others: str, number: int) -> dict | None:
    found = position(seed, others, number)
    if found is None:
        return None
    view, truth = found
    guesser, keys = (
        Guesser.of(view, baopen.Player().fast),
        deal_keys(number, "guesses", 0, CHAINS * DRAWS_A_CHAIN),
    )
    guessed = baopen.likely_deals(view, len(keys), seed=number, threads=1)
    deals = np.array([piles_of(view, hands, bury) for hands, bury in guessed])
    # For the declarer's seat, no net judges the declarer's cards.
    shuffles = replace(
        guesser, odds=guesser.odds * (abs(guesser.odds) == CERTAIN), calls=no_calls(), seat=DECLARER
    ).draw(keys)
    hidden = [pile for pile in range(5) if guesser.known["hidden_piles"][0] >> pile & 1]
    seats, held = [pile for pile in hidden if pile < 4], guesser.known["sizes"][0]
    copies = sum(holds(truth[hidden, plane, None]).sum(axis=0) for plane in (0, 1))
    share, total = held[seats, None] / max(1, held[hidden].sum()), held[hidden].sum()
    plain = 1 - (1 - share) * np.where(copies == 2, 1 - held[seats, None] / max(1, total - 1), 1)
    chances = [holds(deals[:, seats]).mean(axis=0), holds(shuffles[:, seats]).mean(axis=0), plain]
    by_chain = trumps(deals).reshape(CHAINS, DRAWS_A_CHAIN)
    return {
        "chances": np.array(chances)[:, :, copies > 0].reshape(3, -1),
        "truth": holds(truth[seats])[:, copies > 0].ravel(),
        "trumps": [by_chain.mean() - trumps(truth), trumps(shuffles).mean() - trumps(truth)],
        "defends": view.seat != view.declarer,
        "spreads": [by_chain.var(), DRAWS_A_CHAIN * by_chain.mean(axis=1).var(ddof=1)],
        "drift": by_chain[:, 0].mean() - by_chain[:, -1].mean(),
    }


def report(rows: list[dict]) -> None:
    chances, truth = np.hstack([row["chances"] for row in rows]), np.hstack([row["truth"] for row in rows])
    draws = CHAINS * DRAWS_A_CHAIN
    kept = np.clip(chances, 0.5 / draws, 1 - 0.5 / draws)
    losses = -np.log(np.where(truth, kept, 1 - kept)).mean(axis=1)
    print("  log loss a card: guesses {:.4f}, shuffle {:.4f}, plain shuffle {:.4f}".format(*losses))
    bins = np.minimum(chances[0] * BINS, BINS - 1).astype(int)
    gaps = 100 * np.bincount(bins, chances[0] - truth) / np.bincount(bins)
    print(f"  guess less truth by tenths, in points: {gaps.round(1)}; mean size {abs(gaps).mean():.2f}")
    defenders = [row for row in rows if row["defends"]]
    bias = Moments.of([row["trumps"] for row in defenders])
    for index, name in enumerate(("guesses", "shuffle")):
        found = bias.estimate(index)
        print(f"  declarer's trumps, {name} less truth: {found.mean:+.3f} ± {found.margin:.3f}")
    alone, in_chains = np.sum([row["spreads"] for row in defenders], axis=0)
    drift = Moments.of([row["drift"] for row in defenders]).estimate()
    print(f"  for those trumps a draw is worth {alone / in_chains:.2f} of an independent one, ", end="")
    print(f"and a chain's first has {drift.mean:+.3f} ± {drift.margin:.3f} more than its last")


def main() -> None:
    size = sizes(__doc__, games=6000, seed=31)
    for others in "varied", "basic":
        rows = on_all_cores(partial(measure, size.seed, others), range(size.games))
        print(f"The other seats are {others}:")
        report([row for row in rows if row])


if __name__ == "__main__":
    main()
