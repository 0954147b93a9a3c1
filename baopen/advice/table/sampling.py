"""One chunk of a table. Every chunk does some of each job, so that a run cut short still has them all."""

import numpy as np

from baopen.advice.table.plan import TablePlan
from baopen.advice.table.tallies import CountTally, DeclaringTally, TableTally, WinnersTally
from baopen.cards import SEATS
from baopen.engine.dealing import uniforms
from baopen.engine.planes import Ints
from baopen.game.bulk_auctions import NOBODY, AuctionResults, hold_auctions
from baopen.players.bidding import usual_ceilings
from baopen.rules import USUAL_BID
from baopen.simulation.contracts import AuctionTally, Dealt, Played
from baopen.simulation.playout import play_out
from baopen.simulation.runner import Chunk
from baopen.simulation.tallies import Groups

# For each playout of the budget. Random hands get whatever these leave, which is never less than a fifth.
AUCTIONS = 1 / 6
COUNT_TRIALS = 1 / 5  # Two playouts at most each, and none where both ways of bidding end alike.
TOP_UP_HANDS = 3  # Looked through; the plan keeps about one in thirty.
MOST_TOP_UP = 1 / 5


def sample_table(plan: TablePlan, chunk: Chunk) -> TableTally:
    """Spend exactly `chunk.count` playouts."""
    settings = plan.settings
    seated = Dealt.of(settings.seed, "table auctions", chunk.first, int(chunk.count * AUCTIONS))
    games = Played.of(settings, seated, hold_auctions(seated.ceilings(settings), _in_turn(seated)))
    seated_kinds = plan.kinds.of(seated.cards[:, :SEATS])
    count, count_playouts = _try_count(plan, chunk)
    rare, looked_through = _deal_rare_hands(plan, chunk)

    left = chunk.count - games.playouts - count_playouts - len(rare.keys)
    fair = Dealt.of(settings.seed, "table", chunk.first, left)
    cards = np.concatenate([fair.cards, rare.cards])
    outcomes = play_out(cards, np.concatenate([fair.keys, rare.keys]), settings.seats, settings.rules)
    kinds = plan.kinds.of(cards[:, 0])
    ceilings = usual_ceilings(settings.player.limit(cards[:, 0]))
    return TableTally(
        deals=chunk.count,
        seen=Groups(np.concatenate([kinds[:left], looked_through])).sums(),
        by_kind=DeclaringTally.of(kinds, outcomes, ceilings),
        overall=DeclaringTally.of(np.zeros(left, np.int64), outcomes, ceilings),
        scores=Groups(outcomes.score(USUAL_BID)[:left]).sums(),
        auctions=AuctionTally.of(games),
        winners=WinnersTally.of(seated_kinds, games),
        count=count,
    )


def _deal_rare_hands(plan: TablePlan, chunk: Chunk) -> tuple[Dealt, Ints]:
    """The deals to top up with, and the kinds of all that were looked through.

    Whether a deal is kept depends on nothing but its kind, so within a kind those kept are a fair sample.
    """
    dealt = Dealt.of(
        plan.settings.seed, "table top-up", chunk.first * TOP_UP_HANDS, chunk.count * TOP_UP_HANDS
    )
    kinds = plan.kinds.of(dealt.cards[:, 0])
    wanted = uniforms(dealt.keys, "top-up", 1)[:, 0] < plan.top_up_chances(kinds)
    kept = np.flatnonzero(wanted)[: int(chunk.count * MOST_TOP_UP)]
    return Dealt(dealt.keys[kept], dealt.cards[kept]), kinds


def _try_count(plan: TablePlan, chunk: Chunk) -> tuple[CountTally, int]:
    """Seat 0 bids each deal to its usual ceiling and to the count's: the tally, and the playouts spent."""
    settings = plan.settings
    dealt = Dealt.of(settings.seed, "table count", chunk.first, int(chunk.count * COUNT_TRIALS))
    usual = usual_ceilings(settings.player.limit(dealt.cards[:, 0]))
    counted = plan.kinds.count.ceilings(plan.kinds.features(dealt.cards[:, 0]))
    ceilings = np.stack([dealt.ceilings(settings)] * 2)
    ceilings[:, :, 0] = usual, counted
    declarer, bid = hold_auctions(ceilings, _in_turn(dealt))
    alike = (declarer[0] == declarer[1]) & (bid[0] == bid[1])
    played = Played.of(settings, dealt, AuctionResults(np.where(alike, NOBODY, declarer), bid))
    with_usual, with_count = played.accounts[:, :, 0]
    return CountTally.of(usual, counted, with_usual - with_count), played.playouts


def _in_turn(dealt: Dealt) -> Ints:
    """Each seat opens a quarter of the auctions."""
    return np.arange(len(dealt.keys)) % SEATS
