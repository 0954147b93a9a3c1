"""What each level gives up to `default`, and whether `bid` knows how much lower it should bid.

fit       The temperature that gives each level its stated gap, and its losses then, for players/levels.py.
gaps      The gaps of the levels as they are.
ceilings  The ceiling that `bid` names for a weaker player, less that of `bid --player` with that level.
"""

from functools import partial
from unittest.mock import patch

import baopen
from baopen.players.levels import LEVELS
from baopen.rules import NO_BID
from benchmarks.common import declarers, on_all_cores, print_mean, sizes

GAP_A_LEVEL = 15


def match_of(name: str, size, temperature: int | None = None) -> baopen.Comparison:
    level = LEVELS[name]
    with patch.dict(LEVELS, {name: level._replace(temperature=temperature or level.temperature)}):
        return baopen.compare(name, "default", deals=size.deals, seed=size.seed)


def fitted(name: str, gap: float, size) -> int:
    """The gap grows about as the temperature does, so a few corrections in proportion find it."""
    temperature = LEVELS[name].temperature
    for _ in range(size.rounds):
        temperature = round(temperature * (gap / max(1, -match_of(name, size, temperature).edge.mean)) ** 0.8)
    return temperature


def ceiling_error(size, case) -> int | None:
    options = {"deals": size.bid_deals, "threads": 1}
    weaker = baopen.advise_bid(case.hand, **options).weaker
    own = baopen.advise_bid(case.hand, player=weaker.player, opponents="default", **options).ceiling
    return (weaker.ceiling or NO_BID) - (own or NO_BID)


def main() -> None:
    size = sizes(__doc__, ("fit", "gaps", "ceilings"), deals=300_000, rounds=4, hands=60, bid_deals=20_000)
    for place, name in enumerate(reversed(LEVELS), 1):
        for part in {"fit", "gaps"} & set(size.only):
            temperature = fitted(name, GAP_A_LEVEL * place, size) if part == "fit" else None
            match = match_of(name, size, temperature)
            gaps = (
                f"{at.mean:.1f} ± {at.margin:.1f}"
                for at in (match.as_declarer, match.as_defenders, match.edge)
            )
            print(
                part,
                name,
                temperature or "",
                "as declarer {}, as defenders {}, in all {}".format(*gaps),
            )
    if "ceilings" in size.only:
        errors = on_all_cores(partial(ceiling_error, size), declarers(size.hands, size.seed))
        print_mean("The weaker ceiling, less the level's own", errors)
        print_mean("Their distance", map(abs, errors))


if __name__ == "__main__":
    main()
