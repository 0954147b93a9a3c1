"""The learned player's choice of cards: `offer` and `enqueue` in several games, then `evaluate`."""

from collections.abc import Callable
from typing import Annotated, NamedTuple

import numpy as np

from baopen.compiler.bits import draw, select, unsigned, word_at
from baopen.compiler.jit import by_address, inlined, kernel_family, outlined
from baopen.compiler.rows import ROW_BYTES
from baopen.compiler.structs import at_address, copy_to_lane, on_stack
from baopen.engine.planes import NO_CARDS, TRUMPS, Ints, Planes, above, add, count_in, load, remove, suit_mask
from baopen.engine.table import DECLARER, Table, seats_to_play
from baopen.engine.tricks import rank_in_trick
from baopen.messages import message
from baopen.players.claims import claiming_lead, may_claim
from baopen.players.learned.batch import DecisionBatch, candidate, cards_in_lane, put_in_lane
from baopen.players.learned.candidates import (
    MAX_CANDIDATES,
    Repertoire,
    offer_follows,
    offer_leads,
)
from baopen.players.learned.network import CODE_ROW, VALUE_UNIT
from baopen.players.learned.play_facts import Sight, sight_of
from baopen.players.learned.weighing import PLACE_BITS, WORST, place_in, run_stage

# A seat discards, or ruffs, when it has too few cards of the suit led.
SITUATIONS = tuple(
    f"{role}_{act}" for role in ("declarer", "defender") for act in ("lead", "follow", "discard")
)
# Its quantiles, for a temperature of one percent. The best value after such noise is a draw from the softmax.
GUMBEL_NOISE = np.rint(-np.log(-np.log((np.arange(256) + 0.5) / 256)) * VALUE_UNIT / 100).astype(np.int64)


class NetCode:
    """What a net's CODE_ROW holds: the addresses of its kernels, and its sizes."""

    offer: int
    find_rows: int
    weigh: int
    shared_tables: int
    suit_tables: int
    candidate_tables: int
    rows: int


class CandidateRoom:
    plays: Annotated[Ints, (MAX_CANDIDATES, 2)]


_code_at, room_at, new_room = at_address(NetCode), at_address(CandidateRoom), on_stack(CandidateRoom)


class Seat(NamedTuple):
    """The seat to play. Its `chooser` is the address of a net, or else a policy that has none.

    `key` gives the random player its numbers.
    """

    hand: Planes
    buried: Planes
    chooser: int
    key: int


class Offer(NamedTuple):
    """With no candidates, `cards` are the play. Otherwise they go with whichever is chosen."""

    cards: Planes
    size: int


@outlined
def _entry_to_claim(plays: Ints, table: Table, sight: Sight, offered: int) -> Planes:
    """A candidate that is sure to win this trick and leaves a claim to the rest, or no cards."""
    rivals = select(table.lead_pairs, sight.unseen.twice, sight.unseen.once)
    rivals &= select(seats_to_play(table), suit_mask(table.lead_suit) | TRUMPS, 0)
    for place in range(offered):
        play = load(plays, place)
        rank = rank_in_trick(table, play)
        wins = rank > table.winning_rank and not rivals & above(rank)
        if wins and claiming_lead(table, remove(sight.hand, play), sight.unseen).once:
            return play
    return NO_CARDS


@inlined
def net_of(table: Table, hand: Planes, weights: int) -> int:
    """The address of the net for a seat's situation. `weights` is that of the player's rows."""
    is_short = count_in(hand, suit_mask(table.lead_suit)) < table.lead_size
    situation = select(table.turn == DECLARER, 0, len(SITUATIONS) // 2) + select(
        table.position, 1 + is_short, 0
    )
    return word_at(weights + 8 * situation)


@inlined
def code_of(net: int) -> NetCode:
    return _code_at(net + ROW_BYTES * CODE_ROW)


@inlined
def _list_candidates(plays: Ints, table: Table, sight: Sight, kinds: Repertoire) -> Offer:
    if table.position:
        size, forced = offer_follows(plays, table, sight, kinds)
        if not forced.once and may_claim(table, sight.hand, sight.unseen):
            entry = _entry_to_claim(plays, table, sight, size)
            if entry.once:
                return Offer(entry, 0)
    else:
        size, forced = offer_leads(plays, table, sight, kinds), NO_CARDS
    return Offer(forced, size) if size > 1 else Offer(add(forced, load(plays, 0)), 0)


Offerer = Callable[[CandidateRoom, Table, Planes, Planes], Offer]


@kernel_family(message("compiler.candidates"))
def offerer(kinds: Repertoire) -> Offerer:
    def offer_candidates(room: CandidateRoom, table: Table, hand: Planes, buried: Planes) -> Offer:
        return _list_candidates(room.plays, table, sight_of(table, hand, buried), kinds)

    return offer_candidates


_run_offer: Callable[[int, CandidateRoom, Table, Planes, Planes], Offer] = by_address(Offerer)


@inlined
def offer(room: CandidateRoom, table: Table, seat: Seat) -> Offer:
    """Lists the candidates in the `room`, unless one is clear."""
    return _run_offer(code_of(seat.chooser).offer, room, table, seat.hand, seat.buried)


@inlined
def enqueue(
    decisions: DecisionBatch, game: int, table: Table, seat: Seat, offered: Offer, plays: Ints, most: int
) -> None:
    """Puts a decision for the batch's net in the next lane, which must be free.

    It copies the `most` candidates that any lane has, since a loop of changing length costs more.
    """
    lane = unsigned(decisions.size)
    for place in range(most):
        put_in_lane(decisions.candidates[place], lane, load(plays, place))
    if table.position and table.lead_tractors:
        for place in range(offered.size):
            decisions.tractor_ranks[place, lane] = rank_in_trick(table, load(plays, place))
    copy_to_lane(decisions.table.ctypes.data, lane, table)
    put_in_lane(decisions.hand, lane, seat.hand)
    put_in_lane(decisions.buried, lane, seat.buried)
    put_in_lane(decisions.forced, lane, offered.cards)
    decisions.game[lane], decisions.offered[lane] = game, offered.size
    decisions.size += 1


@inlined
def evaluate(decisions: DecisionBatch) -> None:
    """Finds each candidate's value, and each decision's best."""
    code = code_of(decisions.net)
    run_stage(code.find_rows, decisions)
    run_stage(code.weigh, decisions)


@inlined
def evaluate_alone(decisions: DecisionBatch, table: Table, seat: Seat, offered: Offer, plays: Ints) -> None:
    """`evaluate` for one decision, in the first lane."""
    decisions.size, decisions.net = 0, seat.chooser
    enqueue(decisions, 0, table, seat, offered, plays, offered.size)
    evaluate(decisions)


@inlined
def sample_softmax(decisions: DecisionBatch, lane: int, temperature: int, key: int) -> None:
    """Draws a decision afresh from the softmax of its values, at a `temperature` in percent.

    A play gets the same noise wherever `key` is the same, so that close lines of play stay alike.
    """
    best = WORST
    for place in range(decisions.offered[lane]):
        play = candidate(decisions, lane, place)
        noise = GUMBEL_NOISE[draw(key, play.once + play.twice) & (len(GUMBEL_NOISE) - 1)]
        best = max(best, ((decisions.values[place, lane] + temperature * noise) << PLACE_BITS) - place)
    decisions.best[lane] = place_in(best)


@inlined
def best_play(decisions: DecisionBatch, lane: int) -> Planes:
    return add(cards_in_lane(decisions.forced, lane), candidate(decisions, lane, decisions.best[lane]))


@inlined
def take_best(decisions: DecisionBatch, plays: Ints) -> None:
    """Puts each decision's best play in its game's row of `plays`."""
    for lane in range(decisions.size):
        plays[decisions.game[lane], 0], plays[decisions.game[lane], 1] = best_play(decisions, lane)
