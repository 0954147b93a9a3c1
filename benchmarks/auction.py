"""How well the standard strategy bids. Gains are in one seat's account a deal, on deals that fitted nothing.

The seat that is measured knows its hand's strength exactly, and the other three have their usual noise.

The best reply has a threshold of its own for each sequence of up to ten calls, and for each situation and
bid after that. It also refits what every count adds to its strength, and so uses a hand's worth in defence.
It makes no jumps. It is fitted twice, to the outcomes as played and as the solver smooths them.

The released bidder is that of version 0.3.0: it keeps one ceiling, which it takes from the hand's worth.
"""

import numpy as np

from baopen.cards import SEATS
from baopen.compiler.jit import inlined, kernel
from baopen.engine.planes import Floats, Floats2D, Ints
from baopen.game.auction import USER
from baopen.game.bulk_auctions import (
    EVERY_SEAT,
    SITUATIONS,
    SeatThresholds,
    Standing,
    after_call,
    hold_auctions,
    is_over,
    margin_of,
    opening,
    situation_of,
)
from baopen.players.bidding.bidder import STRENGTH_A_POINT, with_noise
from baopen.players.bidding.strategy import STEADY
from baopen.players.counts import COUNTS, count_features
from baopen.players.player import Player
from baopen.rules import BIDS, Rules
from baopen.simulation.equilibrium import (
    GAIN_A_STRENGTH,
    NEAR,
    Contests,
    account_after,
    counts_in,
    play_contests,
    smoothed,
)
from baopen.simulation.runner import Runner
from baopen.simulation.tallies import Moments
from benchmarks.common import sizes

SEQUENCES = 2**11
BID_COUNT = len(BIDS)
CELLS = SEQUENCES + len(SITUATIONS) * BID_COUNT
DAMPING = 60
TABLES = {"shy": -10, "usual": 0, "bold": 10}


@inlined
def cell_of(now: Standing) -> int:
    return now.calls if now.calls < SEQUENCES else SEQUENCES + BID_COUNT * situation_of(now) + now.level


@inlined
def reply_margin(now: Standing, strengths: Floats, thresholds: SeatThresholds, shifts: Floats) -> float:
    return margin_of(now, strengths, thresholds) + (shifts[cell_of(now)] if now.turn == USER else 0.0)


@inlined
def replied(now: Standing, strengths: Floats, thresholds: SeatThresholds, shifts: Floats) -> Standing:
    while not is_over(now):
        now = after_call(now, int(reply_margin(now, strengths, thresholds, shifts) >= 0))
    return now


@kernel
def try_reply(
    deals: tuple[Floats2D, Floats2D, Floats2D],
    thresholds: SeatThresholds,
    shifts: Floats,
    by_cell: Floats2D,
    by_deal: Floats2D,
) -> None:
    """Sums the weights and gains of the user's near turns by cell and by deal, and each deal's account."""
    strengths, base, factor = deals
    for deal in range(len(strengths)):
        for first_bidder in range(SEATS):
            now = opening(first_bidder)
            while not is_over(now):
                margin = reply_margin(now, strengths[deal], thresholds, shifts)
                if now.turn == USER and abs(margin) < NEAR:
                    raised = replied(after_call(now, 1), strengths[deal], thresholds, shifts)
                    passed = replied(after_call(now, 0), strengths[deal], thresholds, shifts)
                    gain = account_after(raised, USER, base[deal], factor[deal])
                    gain -= account_after(passed, USER, base[deal], factor[deal])
                    weight = GAIN_A_STRENGTH * (1.15 if raised.leader == USER else 0.15)
                    by_cell[0, cell_of(now)] += weight
                    by_cell[1, cell_of(now)] += gain
                    by_deal[0, deal] += weight
                    by_deal[1, deal] += gain
                now = after_call(now, int(margin >= 0))
            by_deal[2, deal] += account_after(now, USER, base[deal], factor[deal]) / SEATS


class Table:
    """Deals with the user in each chair."""

    def __init__(self, dealt: Contests, player: Player) -> None:
        self.contests = Contests.joined([dealt.seen_from(chair) for chair in range(SEATS)])
        hands = self.contests.hands
        self.worth, self.strength = player.bidder.worth(hands), player.bidder.strength(hands)
        self.thresholds = np.array([player.bidder.strategy.thresholds] * SEATS)
        counts = count_features(hands[:, USER])
        self.counts = np.column_stack([counts[name] for name in COUNTS if name != "suit"]) * 1.0

    def with_rivals(self, own: Floats, rivals: Floats) -> Floats:
        return np.column_stack([own, with_noise(rivals, self.contests.draws)[:, 1:]])

    def try_reply(self, shifts: Floats, leaning: Floats) -> tuple[Floats, Floats]:
        strengths = self.with_rivals(self.strength[:, USER] + leaning, self.strength)
        by_cell, by_deal = np.zeros((2, CELLS)), np.zeros((3, len(strengths)))
        deals = strengths, 1.0 * self.contests.base, 1.0 * self.contests.bid_factor
        try_reply(deals, self.thresholds, shifts, by_cell, by_deal)
        return by_cell, by_deal

    def accounts(
        self, own_is_solved: bool, rivals_are_solved: bool, boldness: int = 0, noise: int = 0
    ) -> Floats:
        own, rivals = (
            self.strength if solved else self.worth for solved in (own_is_solved, rivals_are_solved)
        )
        own = with_noise(own, self.contests.draws) if noise else own
        solved = np.array([own_is_solved, *[rivals_are_solved] * (SEATS - 1)])[:, None, None]
        strengths = self.with_rivals(own[:, USER], rivals + STRENGTH_A_POINT * boldness)
        results = hold_auctions(strengths, np.where(solved, self.thresholds, STEADY), EVERY_SEAT)
        return self.contests.accounts(results).mean(axis=0)


def best_reply_gains(fitting: Table, fresh: Table, rounds: int) -> Floats:
    # A count that only repeats the strength would move every threshold, which the cells do already.
    line = np.polynomial.polynomial.polyfit(fitting.strength[:, USER], fitting.counts, 1)
    counts, fresh_counts = (
        each.counts - line[0] - each.strength[:, :1] * line[1] for each in (fitting, fresh)
    )
    shifts, leans = np.zeros(CELLS), np.zeros(counts.shape[1])
    for _ in range(rounds):
        (weights, gains), by_deal = fitting.try_reply(shifts, counts @ leans)
        shifts += 0.7 * (gains / (weights + DAMPING)).clip(-10, 10)
        curvature = counts.T @ (by_deal[0, :, None] * counts) + DAMPING * np.eye(len(leans))
        leans += 0.5 * np.linalg.solve(curvature, counts.T @ by_deal[1])
    return fresh.try_reply(shifts, fresh_counts @ leans)[1][2] - fresh.accounts(True, True)


def show(label: str, gains: Ints | Floats) -> None:
    gain = Moments.of(gains.reshape(SEATS, -1).mean(axis=0)).estimate()
    print(f"{label}: {gain.mean:+.2f} ±{gain.margin:.2f}")


def main() -> None:
    size = sizes(__doc__, player="varied", deals=300_000, rounds=12, seed=20_000_003)
    player = Player(size.player)
    with Runner() as runner:
        line_up = [player.policies] * SEATS
        played, fresh = (play_contests(line_up, Rules(), size.seed + n, size.deals, runner) for n in range(2))
    table = Table(fresh, player)
    smooth = smoothed(played, player.bidder.worth(played.hands), counts_in(played))
    for name, fitting in ("as played", played), ("smoothed", smooth):
        show(
            f"A best reply, fitted to outcomes {name}",
            best_reply_gains(Table(fitting, player), table, size.rounds),
        )
    show(
        "The strategy without its noise, over the strategy with it",
        table.accounts(True, True) - table.accounts(True, True, noise=1),
    )
    for rivals, are_solved in ("released", False), ("solved", True):
        for name, boldness in TABLES.items():
            gains = table.accounts(True, are_solved, boldness) - table.accounts(False, are_solved, boldness)
            show(f"The strategy over the released bidder, among {name} {rivals} rivals", gains)


if __name__ == "__main__":
    main()
