"""Lines of play: each of some plays, made on each of some deals, and played out by the fast players."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np

from baopen.cards import SEATS
from baopen.compiler.bits import draw
from baopen.compiler.jit import kernel
from baopen.engine.planes import Ints, load, store
from baopen.engine.table import DECLARER, Tables
from baopen.engine.tricks import make_play
from baopen.game.view import View
from baopen.players.guessing.history import BURY
from baopen.players.seat import Policy
from baopen.players.side_by_side import PLAY_DRAW, GameArrays, PlayoutBatch
from baopen.rules import USUAL_BID
from baopen.settlement import score_at

# The others draw their plays from their nets' own softmax, so that no play is chosen for what it makes one
# fixed opponent do. It costs the declarer about 2 points a deal, and the defenders 3.
TEMPERATURE = 100


@dataclass(frozen=True)
class Lines:
    """`tables` holds the one table that all lines start from."""

    tables: Tables
    bid: int
    player: Policy
    others: Policy
    others_temperature: int

    @classmethod
    def of(cls, view: View, player: Policy, others: Policy, others_temperature: int = TEMPERATURE) -> Self:
        return cls(view.tables.copy(), view.bid or USUAL_BID, player, others, others_temperature)

    @property
    def seat(self) -> int:
        return int(self.tables["turn"][0])

    @property
    def side(self) -> int:
        """What a point of the declarer's score is worth to the seat to play."""
        return 1 if self.seat == DECLARER else -1

    @property
    def temperatures(self) -> list[int]:
        return [0 if seat == self.seat else self.others_temperature for seat in range(SEATS)]

    def begin(self, deals: Ints, keys: Ints, plays: Ints) -> PlayoutBatch:
        """Every play on the first deal, then every play on the second, and so on."""
        players = [self.player if seat == self.seat else self.others for seat in range(SEATS)]
        batch = PlayoutBatch.empty(len(deals) * len(plays), players)
        policies = np.array([player.number for player in players], np.int64)
        _begin_lines(self.tables, deals, keys, np.ascontiguousarray(plays), policies, batch.games)
        return batch

    def gains(self, deals: Ints, keys: Ints, plays: Ints) -> Ints:
        """The score from the side of the seat to play, by deal and play."""
        results = self.begin(deals, keys, plays).finish(temperatures=self.temperatures)
        return self.side * self.scores(results).reshape(len(deals), len(plays))

    def scores(self, results: Mapping[str, Ints]) -> Ints:
        scores: Ints = score_at(results["base"], results["bid_factor"], self.bid)
        return scores


@kernel
def _begin_lines(
    tables: Tables, deals: Ints, keys: Ints, plays: Ints, policies: Ints, games: GameArrays
) -> None:
    for game in range(len(games.tables)):
        deal, play = divmod(game, len(plays))
        games.tables[game], games.keys[game] = tables[0], draw(keys[deal], PLAY_DRAW)
        for seat in range(SEATS):
            store(games.hands[game].cards, seat, load(deals[deal], seat))
            games.policies[game, seat] = policies[seat]
        store(games.buries, game, load(deals[deal], BURY))
        make_play(games.tables[game], games.hands[game], load(plays, play))
