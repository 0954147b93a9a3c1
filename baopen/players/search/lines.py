"""Lines of play: each of some plays, made on each of some deals, and played out by the fast players."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from baopen.cards import SEATS
from baopen.compiler.bits import draw
from baopen.compiler.jit import kernel
from baopen.engine.planes import Ints, Ints2D, Ints3D, load, store
from baopen.engine.table import DECLARER, Tables
from baopen.engine.tricks import lead_that_stands, make_play
from baopen.game.view import View
from baopen.players.guessing.history import BURY
from baopen.players.learned.weights import first_release_weights
from baopen.players.manners import cost_of
from baopen.players.seat import BASIC, Policy
from baopen.players.side_by_side import PLAY_DRAW, GameArrays, PlayoutBatch
from baopen.rules import USUAL_BID
from baopen.settlement import score_at


@dataclass(frozen=True)
class Lines:
    """`tables` holds the one table that all lines start from. The `others` take turns, deal by deal."""

    tables: Tables
    bid: int
    player: Policy
    others: tuple[Policy, ...]

    @classmethod
    def of(cls, view: View, player: Policy, others: Policy) -> Self:
        return cls(view.tables.copy(), view.bid or USUAL_BID, player, (others,))

    def varied(self) -> Self:
        """The lines to choose a play on, so that none is chosen for what it makes one fixed opponent do.

        A declarer can learn much that is true only of one defender's habits, and so meets several.
        """
        (named,) = self.others
        others = [replace(named, temperature=named.temperature + 100)]
        if self.seat == DECLARER:
            former, basic = Policy(first_release_weights()), Policy(None, BASIC)
            others += [
                named,
                former,
                basic,
                replace(named, temperature=named.temperature + 300),
                replace(former, temperature=100),
            ]
            others += [former, basic]
        return replace(self, others=tuple(others))

    @property
    def seat(self) -> int:
        return int(self.tables["turn"][0])

    @property
    def side(self) -> int:
        """What a point of the declarer's score is worth to the seat to play."""
        return 1 if self.seat == DECLARER else -1

    def begin(self, deals: Ints, keys: Ints, plays: Ints) -> PlayoutBatch:
        """Every play on the first deal, then every play on the second, and so on."""
        return self._begin(deals, keys, plays)[0]

    def _begin(self, deals: Ints, keys: Ints, plays: Ints) -> tuple[PlayoutBatch, Ints]:
        seats = [
            [self.player if seat == self.seat else other for seat in range(SEATS)] for other in self.others
        ]
        line_ups = np.array(
            [[(policy.number, policy.temperature) for policy in row] for row in seats], np.int64
        )
        batch = PlayoutBatch.empty(len(deals) * len(plays), (self.player, *self.others))
        costs = np.empty((len(deals), len(plays)), np.int64)
        _begin_lines(self.tables, deals, keys, np.ascontiguousarray(plays), line_ups, batch.games, costs)
        return batch, costs

    def gains(self, deals: Ints, keys: Ints, plays: Ints) -> Ints:
        """The score from the side of the seat to play, less the cost of bad manners, by deal and play."""
        batch, costs = self._begin(deals, keys, plays)
        gains: Ints = self.side * self.scores(batch.finish()).reshape(costs.shape) - costs
        return gains

    def scores(self, results: Mapping[str, Ints]) -> Ints:
        scores: Ints = score_at(results["base"], results["bid_factor"], self.bid)
        return scores


@kernel
def _begin_lines(
    tables: Tables,
    deals: Ints3D,
    keys: Ints,
    plays: Ints2D,
    line_ups: Ints3D,
    games: GameArrays,
    costs: Ints2D,
) -> None:
    """A throw that fails is played as the lead that it forces: misleading simulated seats earns nothing."""
    for game in range(len(games.tables)):
        deal, play = divmod(game, len(plays))
        games.tables[game], games.keys[game] = tables[0], draw(keys[deal], PLAY_DRAW)
        for seat in range(SEATS):
            store(games.hands[game].cards, seat, load(deals[deal], seat))
            games.policies[game, seat] = line_ups[deal % len(line_ups), seat, 0]
            games.temperatures[game, seat] = line_ups[deal % len(line_ups), seat, 1]
        store(games.buries, game, load(deals[deal], BURY))
        table, hands, cards = games.tables[game], games.hands[game], load(plays, play)
        stood = cards if table.position else lead_that_stands(table, hands, cards)
        costs[deal, play] = cost_of(table, cards, stood)
        make_play(table, hands, stood)
