"""Can the declarer reach a target score, when both sides see all the cards? An exact AND/OR search.

What makes it fast is *partition search*, as in bridge's double-dummy solvers. Each verdict comes with the
*relevant* cards: in each suit, those down to the lowest whose rank decided anything. The verdict then holds
however the cards below them are exchanged, as long as each hand keeps its suits, points and pairs. So one
entry of the transposition table serves many positions, and one refuted play refutes all that differ from it
only in irrelevant cards.

The search keeps its own stack, so that it can stop after any number of nodes and go on later.
"""

from random import Random
from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import NDArray

from baopen.cards import SEATS, SUITS
from baopen.compiler.bits import draw, highest_bit, lowest_bit, lowest_index, popcount, select, unsigned
from baopen.compiler.jit import inlined, kernel
from baopen.compiler.structs import layout_of
from baopen.endings.moves import KIND, NO_ROOM, POINTS, PRIORITY, is_as_rich, list_moves, may_beat, others_of
from baopen.engine.equivalents import at_least, note_equivalents
from baopen.engine.planes import (
    DECK,
    FIVES,
    SIDE_TWOS,
    TENS_AND_KINGS,
    TRUMP_SUIT,
    TRUMPS,
    Ints,
    Ints2D,
    Ints3D,
    Planes,
    above,
    count,
    count_in,
    fives_in,
    load,
    remove,
    store,
    suit_mask,
    suit_of,
    within,
)
from baopen.engine.scoring import Outcome, price_of
from baopen.engine.state import DECLARER, AllHands, Hands, PublicState, States
from baopen.engine.tractors import pairs_in_tractors
from baopen.engine.tricks import LOWEST_RUFF, make_follow, make_lead, rank_in_trick

# A verdict is a lower bound on the score if it reaches the target, and else an upper one; or one of these.
UNDECIDED, TOO_WIDE = 10_000, 10_001
# Flags among the relevant cards, for who wins the trick under way in the lines that prove a verdict.
DECLARER_TAKES, DEFENDERS_TAKE = 1 << 60, 1 << 61
MOST_RANKS = 18  # in one suit: the trumps
BUCKET = 127  # entries of the table that one shape may use
KILLER_PRIORITY = 1000
LAST_TRICK_SCORE = 5
DEPTH_BITS = 5  # for how many ranks of a suit are relevant


class Frame:
    """A turn under search. Its untried moves are the rows from `first` to `end`."""

    first: int
    end: int
    last: int  # the end of all its moves, where those of the next turn begin
    tried: Annotated[Ints, (PRIORITY,)]  # the move being tried
    decisive: int  # the cards that are relevant to that move's own trick
    bound: int  # the best for the seat among the verdicts on the moves tried before it
    relevant: int  # to those verdicts
    in_tractors: int  # the cards down to the lowest in any tractor at the start of the trick; always relevant
    is_contested: int  # the trick's winner so far has beaten another play by rank
    has_equal: int  # the cards of the hand that have a lower equivalent
    # Only at the start of a trick:
    shape: int  # a hash of all but the ranks
    ranks: Annotated[Ints, (len(SUITS), MOST_RANKS + 1)]  # a hash of each suit's top ranks, by how many


FRAME_LAYOUT = layout_of(Frame)


class Search(NamedTuple):
    """The first three have a row for each depth. The position to solve is at depth 0."""

    states: States
    hands: AllHands
    frames: Annotated[NDArray[np.void], Frame]
    moves: Ints2D
    lower_equal: Ints
    table: Ints3D  # [bucket, entry, 2]: a hash to check; then a bound, its relevant ranks and its kind
    killers: Ints2D  # by a hash of the hand and the trick: the move that last got its way there
    buried: Planes
    bid: int
    is_for_last_trick: bool  # The score is then LAST_TRICK_SCORE or 0, and points count for nothing.


# Bounds


@inlined
def _score(search: Search, state: PublicState, fives: int, trump_fives: int, last_trick: bool) -> int:
    """The score if the declarer takes so many more points."""
    if search.is_for_last_trick:
        return LAST_TRICK_SCORE * last_trick
    buried, buried_trumps = 5 * fives_in(search.buried, DECK), 5 * fives_in(search.buried, TRUMPS)
    taken = 5 * (state.declarer_fives + fives), 5 * (state.declarer_trump_fives + trump_fives)
    price = price_of(Outcome(taken[0], taken[1], buried, buried_trumps, last_trick), state.options)
    return price.base - price.bid_factor * search.bid


@inlined
def _unplayed(search: Search, state: PublicState) -> Planes:
    return remove(Planes(state.unplayed_once, state.unplayed_twice), search.buried)


@inlined
def score_range(search: Search, state: PublicState) -> tuple[int, int]:
    """The scores if the declarer takes nothing more, and everything."""
    left = _unplayed(search, state)
    fives = fives_in(left, DECK) + state.trick_fives
    trump_fives = fives_in(left, TRUMPS) + state.trick_trump_fives
    keeps_last = state.winner == DECLARER
    lowest = _score(search, state, 0, 0, keeps_last and not state.cards_left)
    return lowest, _score(search, state, fives, trump_fives, keeps_last or state.cards_left > 0)


@inlined
def _sure_winners(hands: Hands) -> tuple[int, int]:
    """The declarer's cards that win if led one by one, trumps first; and the cards relevant to that."""
    hand, others = load(hands.cards, DECLARER), others_of(hands, DECLARER)
    winners = relevant = rounds_of_trumps = 0
    for suit in range(TRUMP_SUIT, -1, -1):
        mask, longest, ruffed_after = suit_mask(suit), 0, 99
        for seat in range(1, SEATS):
            theirs = load(hands.cards, seat)
            longest = max(longest, count_in(theirs, mask))
            if suit != TRUMP_SUIT and count_in(theirs, TRUMPS) > rounds_of_trumps:
                ruffed_after = min(ruffed_after, count_in(theirs, mask))
        masters = hand.once & (at_least(highest_bit(others.once & mask)) if longest else mask)
        sure = hand.once & mask if count_in(hand, masters) >= longest else masters
        while count_in(hand, sure) > ruffed_after:
            sure &= sure - 1
        if sure and longest:
            relevant |= at_least(lowest_bit(masters & sure))
        if suit == TRUMP_SUIT:
            rounds_of_trumps = count_in(hand, sure)
        winners |= sure
    return winners, relevant


@inlined
def _by_bounds(search: Search, depth: int, target: int) -> tuple[int, int]:
    """A verdict from what is already sure, or UNDECIDED; and the relevant cards."""
    state, hands = search.states[depth], search.hands[depth]
    lowest, highest = score_range(search, state)
    if lowest >= target or highest < target:
        return lowest if lowest >= target else highest, 0
    if state.position == 0 and state.turn == DECLARER:
        winners, relevant = _sure_winners(hands)
        cashed = within(load(hands.cards, DECLARER), winners)
        sure = _score(search, state, fives_in(cashed, DECK), fives_in(cashed, TRUMPS), False)
        sure = highest if count(cashed) == state.cards_left else sure
        return sure if sure >= target else UNDECIDED, relevant
    if state.turn == DECLARER or state.turn > state.position:  # The declarer has yet to play.
        return UNDECIDED, 0
    is_last, by_rank = state.lead_size == state.cards_left, at_least(state.winning_rank & DECK)
    if state.winner != DECLARER:
        left = within(_unplayed(search, state), select(is_last, 0, DECK))
        most = _score(search, state, fives_in(left, DECK), fives_in(left, TRUMPS), not is_last)
        relevant = DEFENDERS_TAKE | select(search.frames[depth].is_contested, by_rank, 0)
        return most if most < target else UNDECIDED, relevant
    sure = _score(search, state, state.trick_fives, state.trick_trump_fives, is_last)
    for seat in range(state.turn, state.turn + SEATS - state.position):
        hand = load(hands.cards, seat & 3)
        if may_beat(hand, state.lead_suit, state.lead_size, state.lead_pairs, state.winning_rank):
            return UNDECIDED, 0
    return sure if sure >= target else UNDECIDED, DECLARER_TAKES | by_rank


# The transposition table, for the starts of tricks


@inlined
def _describe(frame: Frame, state: PublicState, hands: Hands) -> None:
    """Fills in the frame's `shape`, `ranks` and `in_tractors`."""
    tractors, live = 0, _live_cards(hands)
    for seat in range(SEATS):
        tractors |= pairs_in_tractors(hands.cards[seat, 1], state.options)
    # Points that are already taken matter only as a sum, and by whether a side has any.
    taken = (state.declarer_fives > 0) + 2 * (state.declarer_trump_fives > 0)
    taken += 4 * (state.defender_fives > 0) + 8 * (state.defender_trump_fives > 0)
    shape, frame.in_tractors = draw(state.turn, taken), 0
    for suit in range(len(SUITS)):
        cards, depth, ranks = live & suit_mask(suit), 0, draw(suit, -1)
        frame.ranks[suit, 0] = 0
        while cards:
            card = highest_bit(cards)
            cards ^= card
            index, holders = lowest_index(card), 0
            points = ((card & FIVES) != 0) + 2 * ((card & TENS_AND_KINGS) != 0)
            for seat in range(SEATS):
                copies = ((hands.cards[seat, 0] >> index) & 1) + ((hands.cards[seat, 1] >> index) & 1)
                holders = 3 * holders + copies
                shape += CARD_KINDS[unsigned(((4 * suit + seat) * 3 + points) * 3 + copies)] * (copies > 0)
            # A tractor depends on true ranks, and side 2s are equal.
            equal_twos = select(card & SIDE_TWOS, popcount(live & SIDE_TWOS), 0)
            oddity = select(card & tractors, 4 + index, equal_twos)
            depth, ranks = depth + 1, draw(ranks, (oddity * 3 + points) * 81 + holders)
            frame.ranks[suit, unsigned(depth)] = ranks
        frame.in_tractors |= at_least(lowest_bit(tractors & suit_mask(suit)))
        shape += frame.ranks[suit, unsigned(popcount(live & frame.in_tractors & suit_mask(suit)))]
    frame.shape = shape


CARD_KINDS = np.frombuffer(Random(1).randbytes(8 * len(SUITS) * SEATS * 3 * 3), np.int64).copy()


@inlined
def _check_of(frame: Frame, depths: int) -> int:
    check = draw(frame.shape, 0)
    for suit in range(len(SUITS)):
        check ^= frame.ranks[suit, unsigned((depths >> (DEPTH_BITS * suit)) & 31)]
    return check


@inlined
def _live_cards(hands: Hands) -> int:
    live: int = hands.cards[0, 0] | hands.cards[1, 0] | hands.cards[2, 0] | hands.cards[3, 0]
    return live


@inlined
def _points_taken(search: Search, depth: int) -> int:
    """The table holds scores without these, so that an entry serves however the earlier tricks went."""
    return 0 if search.is_for_last_trick else 5 * search.states[depth].declarer_fives


@inlined
def _look_up(search: Search, depth: int, target: int) -> tuple[int, int]:
    frame, taken = search.frames[depth], _points_taken(search, depth)
    bucket = search.table[unsigned(frame.shape & (len(search.table) - 1))]
    for entry in range(1, 1 + min(bucket[0, 0], BUCKET)):
        packed = bucket[entry, 1]
        is_lower, bound, depths = packed & 1, taken + (packed >> 21), packed >> 1
        if (bound >= target) == is_lower and bucket[entry, 0] == _check_of(frame, depths):
            relevant, live = 0, _live_cards(search.hands[depth])
            for suit in range(len(SUITS)):
                cards = live & suit_mask(suit)
                for _ in range(popcount(cards) - ((depths >> (DEPTH_BITS * suit)) & 31)):
                    cards &= cards - 1
                relevant |= at_least(lowest_bit(cards))
            return bound, relevant
    return UNDECIDED, 0


@inlined
def _remember(search: Search, depth: int, target: int, verdict: int, relevant: int) -> None:
    """A bucket's first row counts its entries. Once it is full, the oldest is forgotten."""
    frame, live, depths = search.frames[depth], _live_cards(search.hands[depth]), 0
    for suit in range(len(SUITS)):
        depths |= popcount(relevant & live & suit_mask(suit)) << (DEPTH_BITS * suit)
    bucket = search.table[unsigned(frame.shape & (len(search.table) - 1))]
    entry = unsigned(1 + bucket[0, 0] % BUCKET)
    bucket[0, 0] += 1
    to_come = verdict - _points_taken(search, depth)
    bucket[entry, 0] = _check_of(frame, depths)
    bucket[entry, 1] = to_come << 21 | depths << 1 | (verdict >= target)


# The search


@inlined
def _killer_row(search: Search, depth: int) -> int:
    state = search.states[depth]
    hand = load(search.hands[depth].cards, state.turn & 3)
    stakes = (state.winner == DECLARER) + 2 * (state.trick_fives > 0)
    trick = select(state.position, state.winning_rank + 4 * state.lead_size + stakes, 0)
    return unsigned(draw(hand.once + 3 * hand.twice + state.position, trick) & (len(search.killers) - 1))


@inlined
def open_turn(search: Search, depth: int) -> bool:
    """Lists the moves at this depth, if there is room for them."""
    state, hands, frame = search.states[depth], search.hands[depth], search.frames[depth]
    live = others_of(hands, state.turn).once | select(state.position, state.winning_rank, 0)
    hand = load(hands.cards, state.turn & 3)
    frame.has_equal = note_equivalents(search.lower_equal, hand, live, state.options)
    frame.first, frame.relevant = search.frames[depth - 1].last if depth else 0, 0
    frame.bound = -UNDECIDED if state.turn == DECLARER else UNDECIDED
    frame.end = frame.last = list_moves(search.moves, frame.first, state, hands, search.lower_equal)
    killer = load(search.killers, _killer_row(search, depth))
    for place in range(frame.first, frame.end):
        move = search.moves[unsigned(place)]
        move[PRIORITY] += KILLER_PRIORITY * (move[0] == killer.once and move[1] == killer.twice)
    return bool(frame.end != NO_ROOM)


@inlined
def _drop_move(frame: Frame, moves: Ints, place: int) -> None:
    frame.end -= 1
    for column in range(PRIORITY + 1):
        moves[unsigned(place), column] = moves[unsigned(frame.end), column]


@inlined
def _throw_stoppers(hands: Hands, seat: int, suit: int) -> int:
    """The cards that decide which throws of a suit stand: down to the others' best card and best pair."""
    others = within(others_of(hands, seat), suit_mask(suit))
    has_pair = load(hands.cards, seat & 3).twice & suit_mask(suit)
    return at_least(highest_bit(others.once)) | select(has_pair, at_least(highest_bit(others.twice)), 0)


@inlined
def _try_next_move(search: Search, depth: int) -> None:
    """Takes the most promising move off the list, and makes it at the next depth."""
    frame, moves, best = search.frames[depth], search.moves, search.frames[depth].first
    for place in range(frame.first + 1, frame.end):
        best = select(moves[unsigned(place), PRIORITY] > moves[unsigned(best), PRIORITY], place, best)
    play = load(moves, unsigned(best))
    for column in range(PRIORITY):
        frame.tried[column] = moves[unsigned(best), column]
    _drop_move(frame, moves, best)

    search.states[depth + 1], search.hands[depth + 1] = search.states[depth], search.hands[depth]
    state, hands, later = search.states[depth + 1], search.hands[depth + 1], search.frames[depth + 1]
    frame.decisive, later.in_tractors, later.is_contested = frame.in_tractors, frame.in_tractors, 0
    if state.position == 0:
        if play.once & (play.once - 1):
            frame.decisive |= _throw_stoppers(hands, state.turn, suit_of(play.once))
        make_lead(state, hands, play, play)
        return
    rank, is_ruffed = rank_in_trick(state, play), state.winning_rank >= LOWEST_RUFF
    is_rival = rank and (rank >= LOWEST_RUFF) == is_ruffed
    later.is_contested = is_rival or (frame.is_contested and rank <= state.winning_rank)
    make_follow(state, hands, play)
    if state.position == 0:
        frame.decisive |= select(state.winner == DECLARER, DECLARER_TAKES, DEFENDERS_TAKE)
        frame.decisive |= select(later.is_contested, at_least(state.winning_rank & DECK), 0)


@inlined
def _drop_alike(frame: Frame, moves: Ints, seat: int, relevant: int) -> None:
    """Drops the moves that differ from the one just refuted only in cards that were irrelevant to that.

    They may also give more points to a trick that the seat's side loses, or fewer to one that it wins.
    """
    own_side = select(seat == DECLARER, DECLARER_TAKES, DEFENDERS_TAKE)
    may_win, may_lose = relevant & own_side, relevant & (DECLARER_TAKES | DEFENDERS_TAKE) & ~own_side
    for place in range(frame.end - 1, frame.first - 1, -1):
        move, tried = moves[unsigned(place)], frame.tried
        if move[KIND] != tried[KIND] or ((move[0] ^ tried[0]) | (move[1] ^ tried[1])) & relevant:
            continue
        fails_if_lost = not may_lose or is_as_rich(move[POINTS], tried[POINTS])
        if fails_if_lost and (not may_win or is_as_rich(tried[POINTS], move[POINTS])):
            _drop_move(frame, moves, place)


@inlined
def _relevant_to_all_moves(frame: Frame, state: PublicState, hands: Hands) -> int:
    """Adds the cards that made the list of moves complete: those that stop throws, and equivalent ones."""
    relevant, hand = frame.relevant, load(hands.cards, state.turn & 3)
    live = others_of(hands, state.turn).once | select(state.position, state.winning_rank, 0)
    for suit in range(len(SUITS)):
        mask = suit_mask(suit)
        if state.position == 0 and popcount(hand.once & mask) > 1:
            relevant |= _throw_stoppers(hands, state.turn, suit)
        if frame.has_equal & relevant & mask:
            below = highest_bit(live & mask & ((lowest_bit(frame.has_equal & relevant & mask) << 1) - 1))
            relevant |= at_least(lowest_bit(hand.once & mask & select(below, above(below), mask)))
    return relevant


@kernel
def start_search(search: Search) -> tuple[int, int, int]:
    """Opens depth 0. Returns the number of its moves or NO_ROOM, and the lowest and highest scores."""
    frame = search.frames[0]
    _describe(frame, search.states[0], search.hands[0])
    frame.is_contested = 1  # It may be, if the trick is under way.
    open_turn(search, 0)
    lowest, highest = score_range(search, search.states[0])
    return frame.end, lowest, highest


@kernel
def go_on(search: Search, target: int, depth: int, budget: int) -> tuple[int, int, int]:
    """Searches on from this depth, for at most `budget` nodes. Returns the verdict, the depth and the nodes.

    If the seat at depth 0 gets its way, the move that does it is that frame's `tried`.
    """
    for nodes in range(1, budget + 1):
        _try_next_move(search, depth)
        verdict, relevant = _by_bounds(search, depth + 1, target)
        if verdict == UNDECIDED and search.states[depth + 1].position == 0:
            _describe(search.frames[depth + 1], search.states[depth + 1], search.hands[depth + 1])
            verdict, relevant = _look_up(search, depth + 1, target)
        if verdict == UNDECIDED:
            depth += 1
            if not open_turn(search, depth):
                return TOO_WIDE, depth, nodes
        while verdict != UNDECIDED:
            frame, state = search.frames[depth], search.states[depth]
            relevant |= frame.decisive
            declares = state.turn == DECLARER
            if (verdict >= target) != declares:
                frame.relevant |= relevant
                frame.bound = max(frame.bound, verdict) if declares else min(frame.bound, verdict)
                _drop_alike(frame, search.moves, state.turn, relevant)
                if frame.end > frame.first:
                    break
                verdict, relevant = frame.bound, _relevant_to_all_moves(frame, state, search.hands[depth])
            else:
                store(search.killers, _killer_row(search, depth), Planes(frame.tried[0], frame.tried[1]))
            if state.position == 0:
                relevant &= DECK
                _remember(search, depth, target, verdict, relevant)
            if depth == 0:
                return verdict, 0, nodes
            depth -= 1
    return UNDECIDED, depth, budget
