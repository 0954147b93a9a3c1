"""Turning a time allowance into a number of deals, so that a timed run can be repeated exactly."""

import time
from collections.abc import Callable

from baopen.errors import InputError
from baopen.limits import MAX_DEALS, MAX_SECONDS

FEWEST_DEALS = 2000
GROWTH = 4


def deals_for_seconds(
    run: Callable[[int], object], seconds: float, clock: Callable[[], float] = time.perf_counter
) -> int:
    """The deals, to two figures, for which `run(deals)` takes about `seconds`."""
    if not 0 < seconds <= MAX_SECONDS:
        raise InputError("runs.seconds", value=seconds, high=MAX_SECONDS)

    def timed(deals: int) -> float:
        start = clock()
        run(deals)
        return clock() - start

    run(FEWEST_DEALS)  # Compiling and loading happen here, off the clock.
    smallest = elapsed = timed(FEWEST_DEALS)
    deals = FEWEST_DEALS
    # The smallest run stands for the fixed costs; the pilot grows until the rest is long enough to measure.
    enough = min(1.0, max(0.1, seconds / 20))
    while elapsed - smallest < enough and deals < MAX_DEALS:
        deals *= GROWTH
        elapsed = timed(deals)
    rate = (deals - FEWEST_DEALS) / max(enough, elapsed - smallest)
    wanted = FEWEST_DEALS + int(rate * max(0.0, seconds - smallest))
    return min(MAX_DEALS, round(wanted, 2 - len(str(wanted))))
