"""What each level gives up to `default`, and whether `bid` knows how much lower it should bid.

fit       The temperature that gives each level its stated gap, and its losses then, for players/levels.py.
gaps      The gaps of the levels as they are.
ceilings  The ceiling that `bid` names for a weaker player, less that of `bid --player` with that level.
named     How often `review` names a level or a neighbour, from 30 deals drawn from its `--games`.
"""

from functools import partial
from unittest.mock import patch

import numpy as np

import baopen
from baopen.advice.review.totals import GAPS, LevelFit, gap_of
from baopen.cards import SEATS
from baopen.players.styles import LEVELS
from baopen.rules import NO_BID
from benchmarks.common import declarers, games_played, on_all_cores, print_mean, sizes

GAP_A_LEVEL = 15
DEALS_A_SUMMARY, SUMMARIES = 30, 2000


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
    own = baopen.advise_bid(case.hand, player=weaker.player, opponents="varied", **options).ceiling
    return (weaker.ceiling or NO_BID) - (own or NO_BID)


def reviewed_gap(size, name: str, numbered: tuple[int, baopen.DealRecord]) -> float:
    """One seat buries and plays as the level, among three of `default`."""
    number, dealt = numbered
    game, seat = baopen.Game.from_record(dealt, len(dealt.auction)), number % SEATS
    while not game.finished:
        baopen.Player(name if game.turn == seat else "varied", seed=number).take_turn(game)
    return gap_of(baopen.review(game.record(), seat, deals=size.review_deals, seed=number, threads=1))


def print_named(size, name: str) -> None:
    games = list(enumerate(games_played(size.games, size.seed)))
    gaps = on_all_cores(partial(reviewed_gap, size, name), games)
    drawn = np.random.default_rng(size.seed).choice(gaps, (SUMMARIES, DEALS_A_SUMMARY))
    fits = [LevelFit.of(len(some), some.sum(), some @ some) for some in drawn]
    steps = np.array([abs(list(GAPS).index(fit.player) - list(GAPS).index(name)) for fit in fits])
    print_mean(
        f"{name} is named {(steps == 0).mean():.0%}, or a neighbour {(steps <= 1).mean():.0%}; gap", gaps
    )


def main() -> None:
    parts = "fit", "gaps", "ceilings", "named"
    size = sizes(
        __doc__, parts, deals=300_000, rounds=4, hands=60, bid_deals=20_000, games=240, review_deals=4000
    )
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
        if "named" in size.only:
            print_named(size, name)
    if "ceilings" in size.only:
        errors = on_all_cores(partial(ceiling_error, size), declarers(size.hands, size.seed))
        print_mean("The weaker ceiling, less the level's own", errors)
        print_mean("Their distance", map(abs, errors))


if __name__ == "__main__":
    main()
