"""The rules of play: what may be played, which throws fail, and who wins a trick."""

from baopen.cards import SEATS
from baopen.compiler.bits import either, highest_bit, in_any_lane, lowest_bit, narrow, popcount, select
from baopen.compiler.jit import inlined, lane_by_lane, outlined
from baopen.engine.planes import (
    DECK,
    FIRST_TRUMP,
    TRUMPS,
    Planes,
    above,
    add,
    count,
    fives_in,
    load,
    one_card,
    only_if,
    rank_of,
    remove,
    store,
    suit_mask,
    suit_of,
    within,
)
from baopen.engine.signs import note_follow, note_lead
from baopen.engine.state import DECLARER, DRAWN_JOKERS_LOWEST, Hands, PublicState, declarer_played, seat_flag
from baopen.engine.tractors import (
    ANY_TOP,
    BIG_JOKER_STEP,
    NO_CUT,
    arrangement_of_lead,
    best_arrangement,
    cut_tractors,
    has_tractor,
    ladder,
    longest_tractor,
    pairs_on,
    tractor_tops,
)

FAULTS = ("legal", "no_cards", "not_held", "mixed_lead", "wrong_count", "suit_due", "pair_due", "tractor_due")
LEGAL, NO_CARDS_PLAYED, NOT_HELD, MIXED_LEAD, WRONG_COUNT, SUIT_DUE, PAIR_DUE, TRACTOR_DUE = range(
    len(FAULTS)
)
LOWEST_RUFF = 1 << (FIRST_TRUMP - 1)


@outlined
def fault_of(state: PublicState, hand: Planes, play: Planes) -> int:
    if play.once == 0:
        return NO_CARDS_PLAYED
    if play.once & ~hand.once or play.twice & ~hand.twice:
        return NOT_HELD
    if state.position == 0:
        return MIXED_LEAD if play.once & ~suit_mask(suit_of(play.once)) else LEGAL
    if count(play) != state.lead_size:
        return WRONG_COUNT
    suit = suit_mask(state.lead_suit)
    held, followed = within(hand, suit), within(play, suit)
    if count(followed) < min(count(held), state.lead_size):
        return SUIT_DUE
    if popcount(followed.twice) < min(popcount(held.twice), state.lead_pairs):
        return PAIR_DUE
    due = best_arrangement(held.twice, state.lead_tractors, state.options)
    played = best_arrangement(followed.twice, state.lead_tractors, state.options)
    return LEGAL if played == due else TRACTOR_DUE


@inlined
def _ordinary_tops(length: int, options: int) -> int:
    """The steps on which a tractor that was not led may end and still rank as usual."""
    return ~BIG_JOKER_STEP if length == 2 and options & DRAWN_JOKERS_LOWEST else ANY_TOP


@outlined
def lead_that_stands(state: PublicState, hands: Hands, lead: Planes) -> Planes:
    """The lead itself, or the part that a failed throw forces."""
    suit, options = suit_mask(suit_of(lead.once)), state.options
    loose_pairs, beaten_tractor = lead.twice, 0
    while has_tractor(loose_pairs, options):
        tractor = longest_tractor(loose_pairs, options)
        if tractor == lead.once:
            return lead
        loose_pairs ^= tractor
        length = popcount(tractor)
        higher = -(highest_bit(ladder(tractor, options)) << 1) & _ordinary_tops(length, options)
        for step in range(1, SEATS):
            their_pairs = load(hands.cards, (state.turn + step) & 3).twice & suit
            if tractor_tops(their_pairs, length, options) & higher:
                beaten_tractor = tractor  # each is shorter or lower than the one before
    others_once = others_twice = 0
    for step in range(1, SEATS):
        other = load(hands.cards, (state.turn + step) & 3)
        others_once |= other.once
        others_twice |= other.twice
    single, pair = lowest_bit(lead.once & ~lead.twice), lowest_bit(loose_pairs)
    if others_once & suit & above(single):
        return one_card(single)
    forced = pair if others_twice & suit & above(pair) else beaten_tractor
    return Planes(forced, forced) if forced else lead


@lane_by_lane
def _rank_against_tractors(led: int, pairs: int, options: int) -> int:
    ordinary = _ordinary_tops(led & 15, options)
    used, top = cut_tractors(pairs, led, options, ordinary, True)
    if used != NO_CUT:
        return rank_of(pairs_on(top, pairs))
    used, _ = cut_tractors(pairs, led, options, ~ordinary, True)
    return 0 if used == NO_CUT else LOWEST_RUFF


@inlined
def rank_without_tractors(state: PublicState, play: Planes) -> int:
    """`rank_in_trick`, if the lead holds no tractor."""
    one_suit = ((play.once & ~suit_mask(state.lead_suit)) == 0) | ((play.once & ~TRUMPS) == 0)
    competes = one_suit & (popcount(play.twice) >= state.lead_pairs)
    return select(competes, rank_of(highest_bit(select(state.lead_pairs, play.twice, play.once))), 0)


@inlined
def rank_in_trick(state: PublicState, play: Planes) -> int:
    """A follower's play wins if this is above `state.winning_rank`. It is 0 if the play does not compete."""
    rank = rank_without_tractors(state, play)
    tractors = select(rank, state.lead_tractors, 0)
    return select(tractors, _rank_against_tractors(tractors, play.twice, state.options), rank)


@inlined
def _lay_down(state: PublicState, hands: Hands, play: Planes) -> None:
    seat = state.turn & 3
    store(hands.cards, seat, remove(load(hands.cards, seat), play))
    state.unplayed_once, state.unplayed_twice = remove(
        Planes(state.unplayed_once, state.unplayed_twice), play
    )
    state.trick_fives += fives_in(play, DECK)
    state.trick_trump_fives += fives_in(play, TRUMPS)
    by_declarer = only_if(seat == DECLARER, play)
    state.declarer_played_once, state.declarer_played_twice = add(declarer_played(state), by_declarer)
    state.turn = (seat + 1) & 3
    state.position += 1


@inlined
def make_lead(state: PublicState, hands: Hands, attempted: Planes, lead: Planes) -> None:
    """Plays a `lead`: the cards `attempted`, or the part that they force if the throw failed."""
    note_lead(state, attempted, lead)
    top = lead.once
    state.lead_tractors = 0
    if lead.once & (lead.once - 1):
        top = either(lead.twice, lead.once)
        if has_tractor(lead.twice, state.options):
            state.lead_tractors = arrangement_of_lead(lead.twice, state.options)
            top = longest_tractor(lead.twice, state.options)
    state.lead_suit = suit_of(lead.once)
    state.lead_size = count(lead)
    state.lead_pairs = popcount(lead.twice)
    state.winner = state.turn
    state.winning_rank = rank_of(highest_bit(top))
    _lay_down(state, hands, lead)


@inlined
def _gather_trick(state: PublicState) -> None:
    to_declarer = narrow(select(state.winner == DECLARER, -1, 0))
    state.declarer_fives += state.trick_fives & to_declarer
    state.declarer_trump_fives += state.trick_trump_fives & to_declarer
    state.defender_fives += state.trick_fives & ~to_declarer
    state.defender_trump_fives += state.trick_trump_fives & ~to_declarer
    state.position = state.trick_fives = state.trick_trump_fives = 0
    state.cards_left -= state.lead_size
    state.turn = state.winner


@inlined
def make_follow(state: PublicState, hands: Hands, play: Planes) -> None:
    """Makes a legal play to the trick under way; the fourth ends it. Lanes must all be fourth, or none."""
    rank = rank_in_trick(state, play)
    note_follow(state, play, rank > state.winning_rank)
    state.winner = select(rank > state.winning_rank, state.turn, state.winner)
    state.winning_rank = max(rank, state.winning_rank)
    suit, flag = suit_mask(state.lead_suit), seat_flag(state.turn, state.lead_suit)
    off_suit = play.once & ~suit
    state.voids |= select(off_suit, flag, 0)
    state.pairless |= select(off_suit | (popcount(play.twice & suit) < state.lead_pairs), flag, 0)
    _lay_down(state, hands, play)
    if in_any_lane(state.position == SEATS):
        _gather_trick(state)


@inlined
def take_the_rest(state: PublicState, buried: Planes) -> None:
    """Ends the deal as if the seat on lead had won every trick left."""
    held = remove(Planes(state.unplayed_once, state.unplayed_twice), buried)
    state.trick_fives, state.trick_trump_fives = fives_in(held, DECK), fives_in(held, TRUMPS)
    state.winner, state.lead_size = state.turn, state.cards_left
    _gather_trick(state)


@inlined
def make_play(state: PublicState, hands: Hands, play: Planes) -> Planes:
    """Makes a legal play, and returns the cards that went down: fewer, if a throw failed."""
    if state.position:
        make_follow(state, hands, play)
        return play
    stood = lead_that_stands(state, hands, play) if play.once & (play.once - 1) else play
    make_lead(state, hands, play, stood)
    return stood
