"""The learned player's choice of cards: `offer` and `enqueue` in several games, then `evaluate`.

Decisions from up to eight games are gathered, so that their features are computed together, one per lane.
"""

from collections.abc import Callable
from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import NDArray

from baopen.cards import SUITS
from baopen.compiler.bits import LANES, draw, lanes_at, select, unsigned, word_at
from baopen.compiler.jit import by_address, inlined, kernel_family, outlined
from baopen.compiler.rows import (
    ROW_BYTES,
    SUM_BYTES,
    RowFinder,
    keep_rows,
    keep_sum,
    kept_sum,
    lane_adder,
    no_rows,
    value_of,
    value_of_bytes,
)
from baopen.compiler.structs import at_address, copy_to_lane, lanes_of, on_stack
from baopen.engine.one_suit import top_suit
from baopen.engine.planes import (
    NO_CARDS,
    TRUMP_SUIT,
    TRUMPS,
    Ints,
    Planes,
    above,
    add,
    count_in,
    load,
    remove,
    suit_mask,
    suit_of,
)
from baopen.engine.state import DECLARER, STATE_LAYOUT, PublicState, seats_to_play
from baopen.engine.tricks import rank_in_trick, rank_without_tractors
from baopen.players.claims import claiming_lead, may_claim
from baopen.players.learned.candidate_features import follow_features, lead_features
from baopen.players.learned.candidates import MAX_CANDIDATES, CandidateSet, offer_follows, offer_leads
from baopen.players.learned.network import CODE_ROW, VALUE_UNIT
from baopen.players.learned.play_features import Sight, hand_features, sight_of, suit_features, trick_features

MOST_TABLES = SHARED_TABLES, SUIT_TABLES, CANDIDATE_TABLES = 34, 18, 22
WORST = -(1 << 62)
PLACE_BITS = MAX_CANDIDATES.bit_length()  # a candidate's place rides in the low bits of its value
# A seat discards, or ruffs, when it has too few cards of the suit led.
SITUATIONS = tuple(
    f"{role}_{act}" for role in ("declarer", "defender") for act in ("lead", "follow", "discard")
)
# Quantiles of Gumbel noise at a temperature of 1%. The best value after this noise is a softmax sample.
GUMBEL_NOISE = np.rint(-np.log(-np.log((np.arange(256) + 0.5) / 256)) * VALUE_UNIT / 100).astype(np.int64)

Offsets = NDArray[np.int32]


class DecisionBatch:
    """Decisions for one `net`, given by address. The last index is the lane; a *place* indexes candidates."""

    suit_sums: Annotated[Ints, (len(SUITS), SUM_BYTES // 8)]
    state: Annotated[Ints, (STATE_LAYOUT.itemsize // 8, LANES)]
    hand: Annotated[Ints, (2, LANES)]
    buried: Annotated[Ints, (2, LANES)]
    forced: Annotated[Ints, (2, LANES)]  # cards that go with any candidate
    game: Annotated[Ints, (LANES,)]
    offered: Annotated[Ints, (LANES,)]
    best: Annotated[Ints, (LANES,)]
    candidates: Annotated[Ints, (MAX_CANDIDATES, 2, LANES)]
    values: Annotated[Ints, (MAX_CANDIDATES, LANES)]
    tractor_ranks: Annotated[Ints, (MAX_CANDIDATES, LANES)]
    shared_rows: Annotated[Offsets, (SHARED_TABLES, LANES)]
    suit_rows: Annotated[Offsets, (len(SUITS), SUIT_TABLES, LANES)]
    candidate_rows: Annotated[Offsets, (MAX_CANDIDATES, CANDIDATE_TABLES, LANES)]
    net: int
    size: int


new_decision_batch = on_stack(DecisionBatch)
state_lanes = lanes_of(PublicState)


@inlined
def lanes(numbers: Ints) -> int:
    return lanes_at(numbers.ctypes.data)


@inlined
def cards_lanes(planes: Ints) -> Planes:
    return Planes(lanes(planes[0]), lanes(planes[1]))


@inlined
def sight_lanes(decisions: DecisionBatch, state: PublicState) -> Sight:
    return sight_of(state, cards_lanes(decisions.hand), cards_lanes(decisions.buried))


@inlined
def cards_in_lane(planes: Ints, lane: int) -> Planes:
    return Planes(planes[0, unsigned(lane)], planes[1, unsigned(lane)])


@inlined
def put_in_lane(planes: Ints, lane: int, cards: Planes) -> None:
    planes[0, unsigned(lane)], planes[1, unsigned(lane)] = cards


@inlined
def candidate(decisions: DecisionBatch, lane: int, place: int) -> Planes:
    return cards_in_lane(decisions.candidates[unsigned(place)], lane)


Stage = Callable[[DecisionBatch], None]
run_stage: Callable[[int, DecisionBatch], None] = by_address(Stage)


@inlined
def most_offered(decisions: DecisionBatch) -> int:
    most = 0
    for lane in range(LANES):
        most = max(most, select(lane < decisions.size, decisions.offered[lane], 0))
    return most


@kernel_family
def lead_finder(situation_rows: RowFinder, suit_rows: RowFinder, lead_rows: RowFinder) -> Stage:
    def find_lead_rows(decisions: DecisionBatch) -> None:
        state = state_lanes(decisions.state.ctypes.data)
        sight = sight_lanes(decisions, state)
        outlook = hand_features(state, sight, cards_lanes(decisions.buried))
        keep_rows(decisions.shared_rows.ctypes.data, situation_rows((outlook,)))
        # Spelt out, since features of a constant suit take far fewer instructions.
        keep_rows(decisions.suit_rows[0].ctypes.data, suit_rows((outlook, suit_features(state, sight, 0))))
        keep_rows(decisions.suit_rows[1].ctypes.data, suit_rows((outlook, suit_features(state, sight, 1))))
        keep_rows(decisions.suit_rows[2].ctypes.data, suit_rows((outlook, suit_features(state, sight, 2))))
        in_trumps = suit_features(state, sight, TRUMP_SUIT)
        keep_rows(decisions.suit_rows[TRUMP_SUIT].ctypes.data, suit_rows((outlook, in_trumps)))
        for place in range(most_offered(decisions)):
            lead = cards_lanes(decisions.candidates[place])
            suits = top_suit(lead.once)
            features = outlook, suit_features(state, sight, suits), lead_features(state, sight, suits, lead)
            keep_rows(decisions.candidate_rows[place].ctypes.data, lead_rows(features))

    return find_lead_rows


@kernel_family
def follow_finder(situation_rows: RowFinder, follow_rows: RowFinder) -> Stage:
    def find_follow_rows(decisions: DecisionBatch) -> None:
        state = state_lanes(decisions.state.ctypes.data)
        sight = sight_lanes(decisions, state)
        outlook = hand_features(state, sight, cards_lanes(decisions.buried))
        trick = trick_features(state, sight)
        in_suit = suit_features(state, sight, state.lead_suit)
        keep_rows(decisions.shared_rows.ctypes.data, situation_rows((outlook, in_suit, trick)))
        for place in range(most_offered(decisions)):
            chosen = cards_lanes(decisions.candidates[place])
            follow = follow_features(state, sight, chosen, rank_lanes(decisions, state, place))
            keep_rows(
                decisions.candidate_rows[place].ctypes.data, follow_rows((outlook, in_suit, trick, follow))
            )

    return find_follow_rows


@inlined
def rank_lanes(decisions: DecisionBatch, state: PublicState, place: int) -> int:
    """`rank_in_trick` of a candidate follow."""
    rank = rank_without_tractors(state, cards_lanes(decisions.candidates[place]))
    rank = select(state.lead_tractors, lanes(decisions.tractor_ranks[place]), rank)
    return select(lanes(decisions.forced[0]), 0, rank)


@inlined
def _note_value(decisions: DecisionBatch, lane: int, place: int, value: int) -> int:
    """Stores a value, and returns it packed with its place. On a tie, the first place packs higher."""
    decisions.values[place, lane] = value
    return (value << PLACE_BITS) - place


@inlined
def _place_in(noted: int) -> int:
    return -noted & ((1 << PLACE_BITS) - 1)


@kernel_family
def lead_evaluator(is_quantized: bool, *tables: int) -> Stage:
    """`tables` are the numbers of tables for the situation, for a suit and for a candidate."""
    add_situation, add_suit, add_lead = (lane_adder(count, is_quantized=is_quantized) for count in tables)
    value = value_of_bytes if is_quantized else value_of

    def evaluate_leads(decisions: DecisionBatch) -> None:
        net, suit_sums = decisions.net, decisions.suit_sums.ctypes.data
        for lane in range(decisions.size):
            best = WORST
            shared = add_situation(no_rows(), net, decisions.shared_rows.ctypes.data, lane)
            for suit in range(len(SUITS)):
                if decisions.hand[0, lane] & suit_mask(suit):
                    total = add_suit(shared, net, decisions.suit_rows[suit].ctypes.data, lane)
                    keep_sum(suit_sums + SUM_BYTES * suit, total)
            for place in range(decisions.offered[lane]):
                total = kept_sum(suit_sums + SUM_BYTES * suit_of(decisions.candidates[place, 0, lane]))
                total = add_lead(total, net, decisions.candidate_rows[place].ctypes.data, lane)
                best = max(best, _note_value(decisions, lane, place, value(total, net)))
            decisions.best[lane] = _place_in(best)

    return evaluate_leads


@kernel_family
def follow_evaluator(is_quantized: bool, *tables: int) -> Stage:
    """`tables` are the numbers of tables for the situation and for a candidate."""
    add_situation, add_follow = (lane_adder(count, is_quantized=is_quantized) for count in tables)
    value = value_of_bytes if is_quantized else value_of

    def evaluate_follows(decisions: DecisionBatch) -> None:
        net = decisions.net
        for lane in range(decisions.size):
            best = WORST
            shared = add_situation(no_rows(), net, decisions.shared_rows.ctypes.data, lane)
            for place in range(decisions.offered[lane]):
                total = add_follow(shared, net, decisions.candidate_rows[place].ctypes.data, lane)
                best = max(best, _note_value(decisions, lane, place, value(total, net)))
            decisions.best[lane] = _place_in(best)

    return evaluate_follows


class NetCode:
    """What a net's CODE_ROW holds: the addresses of its kernels, and its sizes."""

    offer: int
    find_rows: int
    evaluate: int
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
    """`size` counts the candidates. With none, `cards` are the play; otherwise they go with any candidate."""

    cards: Planes
    size: int


@outlined
def _entry_to_claim(plays: Ints, state: PublicState, sight: Sight, offered: int) -> Planes:
    """A candidate that is sure to win this trick and leaves a claim to the rest, or no cards."""
    rivals = select(state.lead_pairs, sight.unseen.twice, sight.unseen.once)
    rivals &= select(seats_to_play(state), suit_mask(state.lead_suit) | TRUMPS, 0)
    for place in range(offered):
        play = load(plays, place)
        rank = rank_in_trick(state, play)
        wins = rank > state.winning_rank and not rivals & above(rank)
        if wins and claiming_lead(state, remove(sight.hand, play), sight.unseen).once:
            return play
    return NO_CARDS


@inlined
def net_of(state: PublicState, hand: Planes, weights: int) -> int:
    """The address of the net for a seat's situation. `weights` is the address of the player's rows."""
    is_short = count_in(hand, suit_mask(state.lead_suit)) < state.lead_size
    role = select(state.turn == DECLARER, 0, len(SITUATIONS) // 2)
    return word_at(weights + 8 * (role + select(state.position, 1 + is_short, 0)))


@inlined
def code_of(net: int) -> NetCode:
    return _code_at(net + ROW_BYTES * CODE_ROW)


Offerer = Callable[[CandidateRoom, PublicState, Planes, Planes], Offer]


@kernel_family
def offerer(kinds: CandidateSet) -> Offerer:
    def offer_candidates(room: CandidateRoom, state: PublicState, hand: Planes, buried: Planes) -> Offer:
        plays, sight = room.plays, sight_of(state, hand, buried)
        if state.position:
            size, forced = offer_follows(plays, state, sight, kinds)
            if not forced.once and may_claim(state, sight.hand, sight.unseen):
                entry = _entry_to_claim(plays, state, sight, size)
                if entry.once:
                    return Offer(entry, 0)
        else:
            size, forced = offer_leads(plays, state, sight, buried, kinds), NO_CARDS
        return Offer(forced, size) if size > 1 else Offer(add(forced, load(plays, 0)), 0)

    return offer_candidates


_run_offer: Callable[[int, CandidateRoom, PublicState, Planes, Planes], Offer] = by_address(Offerer)


@inlined
def offer(room: CandidateRoom, state: PublicState, seat: Seat) -> Offer:
    """Lists the candidates in the `room`, or gives the play itself if there is nothing to choose."""
    return _run_offer(code_of(seat.chooser).offer, room, state, seat.hand, seat.buried)


@inlined
def enqueue(
    decisions: DecisionBatch,
    game: int,
    state: PublicState,
    seat: Seat,
    offered: Offer,
    plays: Ints,
    most: int,
) -> None:
    """Puts a decision for the batch's net in the next lane, which must be free.

    Every lane copies `most` candidates, the batch's maximum, since a loop of changing length costs more.
    """
    lane = unsigned(decisions.size)
    for place in range(most):
        put_in_lane(decisions.candidates[place], lane, load(plays, place))
    if state.position and state.lead_tractors:
        for place in range(offered.size):
            decisions.tractor_ranks[place, lane] = rank_in_trick(state, load(plays, place))
    copy_to_lane(decisions.state.ctypes.data, lane, state)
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
    run_stage(code.evaluate, decisions)


@inlined
def evaluate_alone(
    decisions: DecisionBatch, state: PublicState, seat: Seat, offered: Offer, plays: Ints
) -> None:
    """`evaluate` for one decision, in the first lane."""
    decisions.size, decisions.net = 0, seat.chooser
    enqueue(decisions, 0, state, seat, offered, plays, offered.size)
    evaluate(decisions)


@inlined
def sample_softmax(decisions: DecisionBatch, lane: int, temperature: int, key: int) -> None:
    """Replaces a decision's best play with a sample from the softmax, at a `temperature` in percent.

    A play gets the same noise wherever `key` is the same, so that close lines of play stay alike.
    """
    best = WORST
    for place in range(decisions.offered[lane]):
        play = candidate(decisions, lane, place)
        noise = GUMBEL_NOISE[draw(key, play.once + play.twice) & (len(GUMBEL_NOISE) - 1)]
        best = max(best, ((decisions.values[place, lane] + temperature * noise) << PLACE_BITS) - place)
    decisions.best[lane] = _place_in(best)


@inlined
def best_play(decisions: DecisionBatch, lane: int) -> Planes:
    return add(cards_in_lane(decisions.forced, lane), candidate(decisions, lane, decisions.best[lane]))


@inlined
def take_best(decisions: DecisionBatch, plays: Ints) -> None:
    """Puts each decision's best play in its game's row of `plays`."""
    for lane in range(decisions.size):
        plays[decisions.game[lane], 0], plays[decisions.game[lane], 1] = best_play(decisions, lane)
