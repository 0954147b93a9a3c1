"""What the player `search` gains over `default` in each role, and the time that it takes for a decision.

This is the duplicate match of `baopen compare search default`, with a clock on each play. A decision is a
turn with more than one distinct legal play; the time of all turns is charged to those.
"""

import time
from functools import partial

import numpy as np

import baopen
from baopen.cards import SEATS
from baopen.engine.dealing import deal_cards, deal_keys, seated_from
from baopen.players.bidding import counted_worth
from baopen.players.search.plays import list_plays
from baopen.rules import USUAL_BID
from baopen.simulation.tallies import Moments
from benchmarks.advice_cases import on_all_cores, sizes


def play(piles: np.ndarray, searching: range) -> tuple[int, float, int, int]:
    """The score, and the searchers' seconds, decisions, and decisions that differ from the fast player's."""
    fast, search = baopen.Player(), baopen.Player("search")
    *hands, kitty = map(baopen.Cards.from_planes, piles)
    deal = baopen.Deal(hands, kitty, 0, USUAL_BID, *fast.declare(hands[0] + kitty))
    seconds = decisions = changes = 0
    while not deal.finished:
        view = deal.view()
        cards = own = fast.play(view)
        if deal.turn in searching:
            start = time.thread_time()
            cards = search.play(view)
            seconds += time.thread_time() - start
            decisions += len(list_plays(view, None, own).cards) > 1
            changes += cards != own
        deal.play(cards)
    return deal.score, seconds, decisions, changes


def duplicate(seed: int, number: int) -> list[tuple]:
    deals = deal_cards(deal_keys(seed, "compare", number, 1))
    (piles,) = seated_from(deals, counted_worth(deals[:, :SEATS]).argmax(axis=1))
    return [play(piles, seats) for seats in (range(1), range(1, SEATS), range(0))]


def main() -> None:
    size = sizes(__doc__, deals=3000, seed=41)
    duplicate(size.seed + 1, 0)  # fills the compile cache
    results = np.array(on_all_cores(partial(duplicate, size.seed), range(size.deals)))
    declaring, defending, neither = results[:, :, 0].T
    gains = Moments.of(np.column_stack([declaring - neither, neither - defending, declaring - defending]))
    for column, role in enumerate(("as declarer", "as defenders", "in all")):
        seconds, decisions, changes = (
            results[:, column if column < 2 else slice(2), 1:].reshape(-1, 3).sum(axis=0)
        )
        gain = gains.estimate(column)
        print(
            f"{role:13}{gain.mean:+.1f} ± {gain.margin:.1f}; {decisions / size.deals:.1f} decisions a deal, ",
            end="",
        )
        print(f"{1000 * seconds / decisions:.1f} ms each, {changes / decisions:.0%} changed")


if __name__ == "__main__":
    main()
