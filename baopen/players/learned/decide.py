"""The learned player's choice of cards: `offer` lists the candidates of some turns, and `evaluate` chooses.

Both work on up to eight turns at once, one in each lane.
"""

from collections.abc import Callable
from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from baopen.cards import SUITS
from baopen.compiler.bits import (
    LANES,
    draw,
    in_any_lane,
    lane_numbers,
    lanes_at,
    most,
    select,
    unsigned,
    word_at,
)
from baopen.compiler.jit import by_address, inlined, kernel_family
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
from baopen.compiler.structs import address_of, at_address, on_stack, write_back
from baopen.engine.one_suit import top_suit
from baopen.engine.planes import (
    SIDES,
    TRUMP_SUIT,
    TRUMPS,
    Ints,
    Planes,
    above,
    load,
    only_if,
    remove,
    store,
    suit_mask,
    suit_of,
    within,
)
from baopen.engine.state import DECLARER, PublicState, seats_to_play, state_lanes
from baopen.engine.tricks import rank_in_trick
from baopen.players.claims import claiming_lead, may_claim, winners_and_unwon_suits
from baopen.players.learned.candidate_features import follow_features, lead_features
from baopen.players.learned.candidates import CandidateSet, offer_follows, offer_leads
from baopen.players.learned.network import CODE_ROW, VALUE_UNIT
from baopen.players.learned.play_features import Sight, hand_features, sight_of, suit_features, trick_features
from baopen.players.turn import (
    DISCARD_ONE,
    LEAD,
    MAX_CANDIDATES,
    TURN_BYTES,
    TurnToPlay,
    cards_in,
    turn_at,
    turn_lanes,
)

MOST_TABLES = SHARED_TABLES, SUIT_TABLES, CANDIDATE_TABLES = 34, 18, 22
WORST = -(1 << 62)
PLACE_BITS = MAX_CANDIDATES.bit_length()  # a candidate's place rides in the low bits of its value
SITUATIONS = tuple(
    f"{role}_{act}" for role in ("declarer", "defender") for act in ("lead", "follow", "discard")
)
# Quantiles of Gumbel noise at a temperature of 1%. The best value after this noise is a softmax sample.
GUMBEL_NOISE = np.rint(-np.log(-np.log((np.arange(256) + 0.5) / 256)) * VALUE_UNIT / 100).astype(np.int64)

Offsets = NDArray[np.int32]


class DecisionBatch:
    """Turns for one `net`, given by address. The last index is the lane; a *place* indexes candidates."""

    suit_sums: Annotated[Ints, (len(SUITS), SUM_BYTES // 8)]
    turns: Annotated[Ints, (LANES,)]  # addresses; the lanes past `size` repeat the last
    values: Annotated[Ints, (MAX_CANDIDATES, LANES)]
    shared_rows: Annotated[Offsets, (SHARED_TABLES, LANES)]
    suit_rows: Annotated[Offsets, (len(SUITS), SUIT_TABLES, LANES)]
    candidate_rows: Annotated[Offsets, (MAX_CANDIDATES, CANDIDATE_TABLES, LANES)]
    net: int
    size: int


new_decision_batch = on_stack(DecisionBatch)


@inlined
def lanes(numbers: Ints) -> int:
    return lanes_at(numbers.ctypes.data)


@inlined
def turn_in(decisions: DecisionBatch, lane: int) -> TurnToPlay:
    return turn_at(decisions.turns[unsigned(lane)])


@inlined
def sight_at(turn: TurnToPlay, state: PublicState) -> Sight:
    return sight_of(state, cards_in(turn.hand), cards_in(turn.buried))


@inlined
def rank_of_candidate(turn: TurnToPlay, state: PublicState, place: int, follow: Planes) -> int:
    """`rank_in_trick` of a candidate. With forced cards, a play is of two suits and does not compete."""
    return rank_in_trick(state, only_if((turn.forced[0] == 0) & (place < turn.offered), follow))


Stage = Callable[[DecisionBatch], None]
run_stage: Callable[[int, DecisionBatch], None] = by_address(Stage)


@kernel_family
def lead_finder(situation_rows: RowFinder, suit_rows: RowFinder, lead_rows: RowFinder) -> Stage:
    def find_lead_rows(decisions: DecisionBatch) -> None:
        turn = turn_lanes(lanes(decisions.turns))
        state = state_lanes(turn.state)
        sight = sight_at(turn, state)
        outlook = hand_features(state, sight, cards_in(turn.buried))
        keep_rows(decisions.shared_rows.ctypes.data, situation_rows((outlook,)))
        # Spelt out, since features of a constant suit take far fewer instructions.
        keep_rows(decisions.suit_rows[0].ctypes.data, suit_rows((outlook, suit_features(state, sight, 0))))
        keep_rows(decisions.suit_rows[1].ctypes.data, suit_rows((outlook, suit_features(state, sight, 1))))
        keep_rows(decisions.suit_rows[2].ctypes.data, suit_rows((outlook, suit_features(state, sight, 2))))
        in_trumps = suit_features(state, sight, TRUMP_SUIT)
        keep_rows(decisions.suit_rows[TRUMP_SUIT].ctypes.data, suit_rows((outlook, in_trumps)))
        for place in range(most(turn.offered)):
            lead = load(turn.candidates, place)
            suits = top_suit(lead.once)
            features = outlook, suit_features(state, sight, suits), lead_features(state, sight, suits, lead)
            keep_rows(decisions.candidate_rows[place].ctypes.data, lead_rows(features))

    return find_lead_rows


@kernel_family
def follow_finder(situation_rows: RowFinder, follow_rows: RowFinder) -> Stage:
    def find_follow_rows(decisions: DecisionBatch) -> None:
        turn = turn_lanes(lanes(decisions.turns))
        state = state_lanes(turn.state)
        sight = sight_at(turn, state)
        outlook = hand_features(state, sight, cards_in(turn.buried))
        trick = trick_features(state, sight)
        in_suit = suit_features(state, sight, state.lead_suit)
        keep_rows(decisions.shared_rows.ctypes.data, situation_rows((outlook, in_suit, trick)))
        for place in range(most(turn.offered)):
            chosen = load(turn.candidates, place)
            follow = follow_features(state, sight, chosen, rank_of_candidate(turn, state, place, chosen))
            keep_rows(
                decisions.candidate_rows[place].ctypes.data, follow_rows((outlook, in_suit, trick, follow))
            )

    return find_follow_rows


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
            turn, best = turn_in(decisions, lane), WORST
            shared = add_situation(no_rows(), net, decisions.shared_rows.ctypes.data, lane)
            for suit in range(len(SUITS)):
                if turn.hand[0] & suit_mask(suit):
                    total = add_suit(shared, net, decisions.suit_rows[suit].ctypes.data, lane)
                    keep_sum(suit_sums + SUM_BYTES * suit, total)
            for place in range(turn.offered):
                total = kept_sum(suit_sums + SUM_BYTES * suit_of(turn.candidates[place, 0]))
                total = add_lead(total, net, decisions.candidate_rows[place].ctypes.data, lane)
                best = max(best, _note_value(decisions, lane, place, value(total, net)))
            turn.best = _place_in(best)

    return evaluate_leads


@kernel_family
def follow_evaluator(is_quantized: bool, *tables: int) -> Stage:
    """`tables` are the numbers of tables for the situation and for a candidate."""
    add_situation, add_follow = (lane_adder(count, is_quantized=is_quantized) for count in tables)
    value = value_of_bytes if is_quantized else value_of

    def evaluate_follows(decisions: DecisionBatch) -> None:
        net = decisions.net
        for lane in range(decisions.size):
            turn, best = turn_in(decisions, lane), WORST
            shared = add_situation(no_rows(), net, decisions.shared_rows.ctypes.data, lane)
            for place in range(turn.offered):
                total = add_follow(shared, net, decisions.candidate_rows[place].ctypes.data, lane)
                best = max(best, _note_value(decisions, lane, place, value(total, net)))
            turn.best = _place_in(best)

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


_code_at = at_address(NetCode)


@inlined
def net_of(weights: int, seat: int, kind: int) -> int:
    """The address of the net for a seat's kind of turn. `weights` is the address of the player's rows."""
    role = select(seat == DECLARER, 0, len(SITUATIONS) // 2)
    return word_at(weights + 8 * (role + (kind > LEAD) + (kind >= DISCARD_ONE)))


@inlined
def code_of(net: int) -> NetCode:
    return _code_at(net + ROW_BYTES * CODE_ROW)


@inlined
def _keep_only_an_entry(turn: TurnToPlay, state: PublicState, sight: Sight) -> None:
    """An *entry* is a candidate that is sure to win this trick, and leaves a claim to the rest."""
    could_claim = may_claim(state, sight.hand, sight.unseen) & (turn.forced[0] == 0)
    if not in_any_lane(could_claim):
        return
    _, unwon = winners_and_unwon_suits(state, sight.hand, sight.unseen)
    could_claim &= (unwon & SIDES & ~suit_mask(state.lead_suit)) == 0
    rivals = select(state.lead_pairs, sight.unseen.twice, sight.unseen.once)
    rivals &= select(seats_to_play(state), suit_mask(state.lead_suit) | TRUMPS, 0)
    for place in range(most(select(could_claim, turn.offered, 0))):
        play = load(turn.candidates, place)
        rank = rank_of_candidate(turn, state, place, play)
        wins = could_claim & (rank > state.winning_rank) & ((rivals & above(rank)) == 0)
        if in_any_lane(wins):
            is_entry = wins & (claiming_lead(state, remove(sight.hand, play), sight.unseen).once != 0)
            store(turn.candidates, select(is_entry, 0, place), play)
            turn.offered = select(is_entry, 1, turn.offered)


Offerer = Callable[[int, int, int], None]


@kernel_family
def offerer(extras: CandidateSet) -> Offerer:
    def offer_candidates(first_turn: int, turns: int, kind: int) -> None:
        for first in range(0, turns, LANES):
            turn = turn_lanes(first_turn + TURN_BYTES * min(first + lane_numbers(), turns - 1))
            state = state_lanes(turn.state)
            sight = sight_at(turn, state)
            forced = only_if(kind >= DISCARD_ONE, within(sight.hand, suit_mask(state.lead_suit)))
            turn.forced[0], turn.forced[1], turn.best = forced.once, forced.twice, 0
            if kind == LEAD:
                turn.offered = offer_leads(turn.candidates, state, sight, cards_in(turn.buried), extras)
            else:
                turn.offered = offer_follows(turn.candidates, state, sight, extras, kind)
                _keep_only_an_entry(turn, state, sight)
            write_back(turn)

    return offer_candidates


_run_offer: Callable[[int, int, int, int], None] = by_address(Offerer)


@inlined
def offer(net: int, first: TurnToPlay, turns: int, kind: int) -> None:
    """Lists the candidates of some turns of one kind, which lie one after another in memory."""
    _run_offer(code_of(net).offer, address_of(first), turns, kind)


@inlined
def evaluate(decisions: DecisionBatch) -> None:
    """Finds each candidate's value, and each turn's best."""
    code = code_of(decisions.net)
    run_stage(code.find_rows, decisions)
    run_stage(code.evaluate, decisions)


@inlined
def evaluate_alone(decisions: DecisionBatch, net: int, turn: TurnToPlay) -> None:
    """`evaluate` for one turn, in the first lane."""
    decisions.size, decisions.net = 1, net
    for lane in range(LANES):
        decisions.turns[lane] = address_of(turn)
    evaluate(decisions)


@inlined
def sample_softmax(decisions: DecisionBatch, lane: int, temperature: int, key: int) -> None:
    """Replaces a turn's best play with a sample from the softmax, at a `temperature` in percent.

    A play gets the same noise wherever `key` is the same, so that close lines of play stay alike.
    """
    turn, best = turn_in(decisions, lane), WORST
    for place in range(turn.offered):
        play = load(turn.candidates, place)
        noise = GUMBEL_NOISE[draw(key, play.once + play.twice) & (len(GUMBEL_NOISE) - 1)]
        best = max(best, ((decisions.values[place, lane] + temperature * noise) << PLACE_BITS) - place)
    turn.best = _place_in(best)
