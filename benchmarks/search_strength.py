"""What the player `search` gains over `default` in each role, and the time that it takes for a decision.

This is `baopen compare search default`, with a clock on each play. A decision is a turn with more than one
distinct legal play; the time of all turns is charged to those.
"""

import time
from typing import NamedTuple

import baopen
from baopen.advice.compare import TABLES
from baopen.players.search.plays import list_plays
from benchmarks.common import sizes


class TimedTurn(NamedTuple):
    declares: bool
    seconds: float
    is_decision: bool
    changed: bool  # The fast player would have played otherwise.


class TimedSearch(baopen.Player):
    def __init__(self) -> None:
        super().__init__("search")
        self.unsearched, self.turns = baopen.Player(), []

    def play(self, view: baopen.View) -> baopen.Cards:
        start = time.thread_time()
        cards = super().play(view)
        seconds, own = time.thread_time() - start, self.unsearched.play(view)
        is_decision = len(list_plays(view, None, own).cards) > 1
        self.turns.append(TimedTurn(view.seat == view.declarer, seconds, is_decision, cards != own))
        return cards


def main() -> None:
    size = sizes(__doc__, deals=3000, seed=41)
    baopen.compare("search", "default", deals=TABLES, seed=size.seed + 1)  # fills the compile cache
    search = TimedSearch()
    match = baopen.compare(search, "default", deals=TABLES * size.deals, seed=size.seed)
    for role, gain, sides in (
        ("as declarer", match.as_declarer, (True,)),
        ("as defenders", match.as_defenders, (False,)),
        ("in all", match.edge, (True, False)),
    ):
        turns = [turn for turn in search.turns if turn.declares in sides]
        _, seconds, decisions, changes = map(sum, zip(*turns, strict=True))
        print(
            f"{role:13}{gain.mean:+.1f} ± {gain.margin:.1f}; {decisions / size.deals:.1f} decisions a deal, "
            f"{1000 * seconds / decisions:.1f} ms each, {changes / decisions:.0%} changed"
        )


if __name__ == "__main__":
    main()
