"""Choosing the call and the ceiling, on deals that give no figure."""

import numpy as np

from baopen.advice.bid_plans import PASSING, Ledger, Plan, PlanValues
from baopen.advice.bid_prices import is_contested
from baopen.advice.hidden_hands import HiddenHands
from baopen.advice.remarks import FEWEST_SOUND_DEALS
from baopen.cards import SEATS

# At each step of the bidding, the player's own opinion of the hand counts for this many simulated deals.
# It is set by hand; benchmarks/ceiling_regret.py measures a change.
OPINION_DEALS = 20
# A jump must gain this many points of account at the low end of its interval. Slivers come from the order of
# the simulated rivals' raises, which people would not keep to.
LEAST_JUMP_GAIN = 1.0


def choose_plan(ledger: Ledger, hidden: HiddenHands) -> Plan:
    """Minimum raises up to the best ceiling, unless a jump clearly gains on them."""
    steady = _best_ceiling(ledger, hidden)
    jumps = [steady.opening_with(bid) for bid in hidden.auction.open_bids[1:]]
    values = PlanValues(ledger, hidden.auction, [steady, *jumps])
    if values.value(steady).effective_size() < FEWEST_SOUND_DEALS:
        return steady
    gains = {jump: values.behind(jump, steady).low for jump in jumps}
    paying = [jump for jump, gain in gains.items() if gain >= LEAST_JUMP_GAIN]
    return max(paying, key=gains.__getitem__, default=steady)


def _best_ceiling(ledger: Ledger, hidden: HiddenHands) -> Plan:
    """Few deals or none tell some ceilings apart: those above every rival, those between the user's turns,
    and all of them on a tiny budget. There the player's own limit decides.

    A point of bid is worth three to the declarer and one to a defender, so each step below the limit gains
    four times its distance from it.
    """
    auction = hidden.auction
    # With every rival out, the lowest bid wins and there is nothing to go up to.
    bids = auction.open_bids if is_contested(auction) else auction.open_bids[:1]
    plans = [PASSING, *(Plan(bids[0], ceiling) for ceiling in bids)]
    values = PlanValues(ledger, auction, plans)
    means = np.array([values.value(plan).means for plan in plans])
    limit = float(hidden.settings.player.limit(np.array([hidden.known.planes]))[0])
    opinion = np.cumsum([0.0, *(SEATS * (limit - bid) for bid in bids)])
    return plans[int(np.argmax(means * values.value(PASSING).effective_size() + OPINION_DEALS * opinion))]
