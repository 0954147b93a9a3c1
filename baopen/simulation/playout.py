"""Playing a batch of deals to the end."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from baopen.cards import HAND_SIZE, SEATS, SUITS, Cards, shared_cards
from baopen.compiler.bits import draw
from baopen.compiler.jit import kernel
from baopen.engine.dealing import KITTY, deal_cards, deal_keys
from baopen.engine.planes import (
    Ints,
    Ints2D,
    Ints3D,
    add,
    each_deal,
    joined,
    load,
    natural,
    remove,
    store,
    with_trump,
)
from baopen.engine.referee import price
from baopen.engine.state import DECLARER, options_of, start_deal
from baopen.game.game import Deal
from baopen.players.declaring import declare_all
from baopen.players.game_arrays import GameArrays, seat_policy
from baopen.players.learned.declare import ANY_TRUMP
from baopen.players.player import Player
from baopen.players.seat import LineUp, draw_policies
from baopen.players.side_by_side import PLAY_DRAW, RESULTS, PlayoutBatch
from baopen.rules import Rules, score_at

SIGNATURE_DEALS = 2000
ALL_DEALS = slice(None)


@dataclass(frozen=True)
class Outcomes:
    """Arrays with one entry a deal. No player looks at the bid, so one playout prices every bid."""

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
        """Wraps what `PlayoutBatch.finish` gives."""
        columns: dict[str, Any] = {**results, **more, "last_trick": results["last_trick"] == 1}
        return cls(**columns)

    def score(self, bid: int | Ints) -> Ints:
        return score_at(self.base, self.bid_factor, bid)


@dataclass(frozen=True)
class PlayedDeals(Outcomes):
    """The outcomes of deals played from the bury on."""

    trump: Ints
    bury: Ints
    recorded: Ints

    @classmethod
    def of_deals(cls, deals: Sequence[Deal]) -> Self:
        """Gathers finished deals that were played a move at a time."""
        rows = [(*deal.outcome, *price(deal.outcome, options_of(deal.rules))) for deal in deals]
        results = dict(zip(RESULTS, np.array(rows, np.int64).reshape(-1, len(RESULTS)).T, strict=True))
        recorded = np.zeros((len(deals), SEATS * HAND_SIZE, 2), np.int64)
        for plays, deal in zip(recorded, deals, strict=True):
            plays[: len(deal.history)] = [turn.attempted.planes for turn in deal.history]
        trumps, buries = [SUITS.index(deal.trump) for deal in deals], [deal.bury.planes for deal in deals]
        return cls.of(
            results, trump=np.array(trumps, np.int64), bury=np.array(buries, np.int64), recorded=recorded
        )

    def contracts(self, deals: Ints | slice = ALL_DEALS) -> Iterator[tuple[str, Cards, tuple[Cards, ...]]]:
        """The trump, bury and plays of some recorded deals. A failed throw is as it was attempted."""
        recorded = self.recorded[deals]
        is_play = recorded[..., 0] != 0
        plays = map(shared_cards, recorded[..., 0][is_play].tolist(), recorded[..., 1][is_play].tolist())
        columns = self.trump[deals], self.bury[deals], is_play.sum(axis=1)
        for trump, bury, size in zip(*map(np.ndarray.tolist, columns), strict=True):
            yield SUITS[trump], Cards(*bury), tuple(islice(plays, size))


class Declarations(NamedTuple):
    declarers: Ints
    trumps: Ints
    buries: Ints2D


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
    """Plays deals from `deal_cards` to the end, with a player for each seat.

    `declarer`, `trump` and `bury` are each one value for all deals, or one a deal. The declarer's player
    chooses a trump or bury that is None. A given bury needs its trump.
    """
    batch, declarations = begin(deals, keys, line_up_of(players), rules, declarer, trump, bury)
    recorded = np.zeros((len(keys) if record else 0, SEATS * HAND_SIZE, 2), np.int64)
    columns = batch.finish(recorded)
    if record:
        _restore_suits(recorded, declarations.trumps)
    return PlayedDeals.of(columns, trump=declarations.trumps, bury=declarations.buries, recorded=recorded)


def line_up_of(players: Sequence[Player]) -> LineUp:
    for player in players:
        player.check_fast()
    return [player.policies for player in players]


def begin(
    deals: Ints,
    keys: Ints,
    line_up: LineUp,
    rules: Rules | None,
    declarer: ArrayLike,
    trump: ArrayLike | None = None,
    bury: ArrayLike | None = None,
) -> tuple[PlayoutBatch, Declarations]:
    """The games of `play_out` as they stand before the opening lead."""
    count, options = len(keys), options_of(rules)
    deals, keys = each_deal(deals, count, KITTY + 1, 2), each_deal(keys, count)
    policies = draw_policies(line_up, keys)
    declarations = Declarations(
        each_deal(declarer, count),
        each_deal(ANY_TRUMP if trump is None else trump, count),
        each_deal(0 if bury is None else bury, count, 2),
    )
    declaring = np.arange(count), declarations.declarers
    cards = joined(deals[declaring], deals[:, KITTY])
    if bury is None:
        declare_all(cards, policies[declaring], keys, options, declarations.trumps, declarations.buries)
    elif trump is None or (declarations.buries & ~cards).any():
        raise ValueError("a bury needs its trump, and must come from the declarer's cards")
    batch = PlayoutBatch.empty(count, line_up)
    _start_games(deals, keys, declarations, policies, options, batch.games)
    return batch, declarations


@kernel
def _start_games(
    deals: Ints3D, keys: Ints, declarations: Declarations, policies: Ints3D, options: int, games: GameArrays
) -> None:
    for i in range(len(deals)):
        declarer, trump = declarations.declarers[i], declarations.trumps[i]
        buried = load(declarations.buries, i)
        for seat in range(SEATS):
            hand = load(deals[i], (declarer + seat) & 3)
            if seat == DECLARER:
                hand = remove(add(hand, load(deals[i], KITTY)), buried)
            store(games.hands[i].cards, seat, with_trump(hand, trump))
            seat_policy(games, i, seat, policies[i, (declarer + seat) & 3])
        store(games.buries, i, with_trump(buried, trump))
        games.keys[i] = draw(keys[i], PLAY_DRAW)
        start_deal(games.states[i], options, HAND_SIZE)


@kernel
def _restore_suits(recorded: Ints3D, trumps: Ints) -> None:
    for i in range(len(recorded)):
        for play in range(recorded.shape[1]):
            store(recorded[i], play, natural(load(recorded[i], play), trumps[i]))


def play_signature(player: Player, bids: bool = True) -> str:
    """A short hash of the trumps, buries and plays of some fixed deals, and of how the player `bids`."""
    keys = deal_keys(1, "signature", 0, SIGNATURE_DEALS)
    deals = deal_cards(keys)
    played = play_out(deals, keys, [player] * SEATS, None, record=True)
    parts = [played.trump, played.bury, played.recorded[played.recorded[..., 0] != 0]]
    if bids:
        parts.append(player.bidder.strength(deals[:, 0]).round())
        parts.append((100 * player.bidder.strategy.thresholds).round())
    return hashlib.sha256(b"".join(part.astype("<i8").tobytes() for part in parts)).hexdigest()[:8]
