"""Playing a batch of deals to the end."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from baopen.cards import HAND_SIZE, SEATS, Cards
from baopen.engine.dealing import KITTY
from baopen.engine.options import options_of
from baopen.engine.planes import Ints, each_deal, joined
from baopen.players.learned.declare import ANY_TRUMP
from baopen.players.player import Player
from baopen.players.seat import declare_all
from baopen.players.side_by_side import PlayoutBatch
from baopen.rules import Rules
from baopen.settlement import score_at
from baopen.simulation.positions import Declarations, restore_suits, start_games


@dataclass(frozen=True)
class Outcomes:
    """An entry for each deal. No player looks at the bid, so one playout prices every bid."""

    trick_points: Ints
    trick_trump_points: Ints
    buried_points: Ints
    buried_trump_points: Ints
    last_trick: NDArray[np.bool_]
    case: Ints
    points: Ints
    base: Ints
    bid_factor: Ints

    @classmethod
    def of(cls, results: Mapping[str, Ints], **more: Ints) -> Self:
        """From what `PlayoutBatch.finish` gives."""
        columns: dict[str, Any] = {**results, **more, "last_trick": results["last_trick"] == 1}
        return cls(**columns)

    def score(self, bid: int | Ints) -> Ints:
        return score_at(self.base, self.bid_factor, bid)


@dataclass(frozen=True)
class PlayedDeals(Outcomes):
    """Of deals played from the bury on."""

    trump: Ints
    bury: Ints
    recorded: Ints

    def plays(self, deal: int) -> list[Cards]:
        """The plays of a recorded deal in order, with a failed throw as it was attempted."""
        return [Cards(once, twice) for once, twice in self.recorded[deal].tolist() if once]


def play_out(
    deals: Ints,
    keys: Ints,
    players: Sequence[Player],
    rules: Rules | None,
    declarer: ArrayLike = 0,
    trump: ArrayLike | None = None,
    bury: ArrayLike | None = None,
    record: bool = False,
) -> PlayedDeals:
    """Plays what `deal_cards` dealt, with a player for each seat.

    `declarer`, `trump` and `bury` hold for all deals or for each. The declarer's player chooses those
    that are None; a bury needs its trump.
    """
    batch, declarations = begin(deals, keys, players, rules, declarer, trump, bury)
    recorded = np.zeros((len(keys) if record else 0, SEATS * HAND_SIZE, 2), np.int64)
    columns = batch.finish(recorded)
    if record:
        restore_suits(recorded, declarations.trumps)
    return PlayedDeals.of(columns, trump=declarations.trumps, bury=declarations.buries, recorded=recorded)


def begin(
    deals: Ints,
    keys: Ints,
    players: Sequence[Player],
    rules: Rules | None,
    declarer: ArrayLike,
    trump: ArrayLike | None = None,
    bury: ArrayLike | None = None,
) -> tuple[PlayoutBatch, Declarations]:
    """The games of `play_out` as they stand before the opening lead."""
    for player in players:
        player.check_fast()
    count, options = len(keys), options_of(rules)
    deals, keys = each_deal(deals, count, KITTY + 1, 2), each_deal(keys, count)
    policies = each_deal([player.policy for player in players], SEATS)
    declarations = Declarations(
        each_deal(declarer, count),
        each_deal(ANY_TRUMP if trump is None else trump, count),
        each_deal(0 if bury is None else bury, count, 2),
    )
    cards = joined(deals[np.arange(count), declarations.declarers], deals[:, KITTY])
    if bury is None:
        declare_all(
            cards, policies[declarations.declarers], keys, options, declarations.trumps, declarations.buries
        )
    elif trump is None or (declarations.buries & ~cards).any():
        raise ValueError("a bury needs its trump, and must come from the declarer's cards")
    batch = PlayoutBatch.empty(count, players)
    start_games(deals, keys, declarations, policies, options, batch.games)
    return batch, declarations
