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
from baopen.players.manners import cost_of
from baopen.players.seat import Policy, draw_policies
from baopen.players.side_by_side import PLAY_DRAW, GameArrays, PlayoutBatch, hand_to_play, seat_policy
from baopen.rules import USUAL_BID
from baopen.settlement import score_at


@dataclass(frozen=True)
class Lines:
    """`tables` holds the one table that all lines start from.

    For each deal, the seat to play draws one of its `own` policies, and each other seat one of the `others`.
    """

    tables: Tables
    bid: int
    own: tuple[Policy, ...]
    others: tuple[Policy, ...]

    @classmethod
    def of(cls, view: View, own: tuple[Policy, ...], others: tuple[Policy, ...]) -> Self:
        return cls(view.tables.copy(), view.bid or USUAL_BID, own, others)

    def by_style(self) -> list[Self]:
        """The same lines against each style of the others in turn."""
        return [replace(self, others=(policy,)) for policy in self.others]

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
        line_up = [self.own if seat == self.seat else self.others for seat in range(SEATS)]
        batch = PlayoutBatch.empty(len(deals) * len(plays), line_up)
        policies, costs = draw_policies(line_up, keys), np.empty((len(deals), len(plays)), np.int64)
        _begin_lines(self.tables, deals, keys, np.ascontiguousarray(plays), policies, batch.games, costs)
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
    policies: Ints3D,
    games: GameArrays,
    costs: Ints2D,
) -> None:
    """A throw that fails is played as the lead that it forces: misleading simulated seats earns nothing."""
    for game in range(len(games.tables)):
        deal, play = divmod(game, len(plays))
        games.tables[game], games.keys[game] = tables[0], draw(keys[deal], PLAY_DRAW)
        for seat in range(SEATS):
            store(games.hands[game].cards, seat, load(deals[deal], seat))
            seat_policy(games, game, seat, policies[deal, seat])
        store(games.buries, game, load(deals[deal], BURY))
        table, hands, cards = games.tables[game], games.hands[game], load(plays, play)
        stood = cards if table.position else lead_that_stands(table, hands, cards)
        costs[deal, play] = cost_of(table, hand_to_play(games, game), load(games.buries, game), cards, stood)
        make_play(table, hands, stood)
