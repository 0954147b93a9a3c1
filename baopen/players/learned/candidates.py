"""The few sensible plays that the learned player chooses among. All are legal; a throw may fail.

Each function writes candidates to the rows of `plays`. `size` is the number of candidates so far. They work
on eight turns of one kind at once, so a candidate that suits only some is offered where it is `wanted`.
"""

from typing import NamedTuple

from baopen.cards import RANKS
from baopen.compiler.bits import highest_bit, in_any_lane, lowest_bit, most, popcount, select
from baopen.compiler.jit import inlined, outlined
from baopen.engine.planes import (
    ABOVE_SIDE_ACES,
    ACES,
    DECK,
    FIVES,
    JOKERS,
    POINT_CARDS,
    SIDES,
    TENS_AND_KINGS,
    TRUMP_SUIT,
    TRUMP_TWO,
    TRUMPS,
    TWOS,
    Ints,
    Planes,
    above,
    count,
    count_in,
    load,
    one_card,
    only_if,
    ranks,
    remove,
    store,
    suit_mask,
    within,
)
from baopen.engine.state import DECLARER, PublicState, others_have_shown, seats_shown
from baopen.engine.tractors import longest_tractor
from baopen.players.learned.play_features import Sight
from baopen.players.picks import (
    CHEAP,
    HIGH,
    HIGH_AND_RICH,
    PLAIN,
    POINTLESS,
    RICH,
    WINNING,
    cheapest,
    discards,
    master_ranks,
    match_lead,
    pointless,
)
from baopen.players.turn import DISCARD_ONE, FOLLOW_WITH_PAIR, FOLLOW_WITH_SEVERAL

SIDE_THREES = ranks("3") & SIDES
ABOVE_TRUMP_POINTS = TRUMPS & -(ACES & TRUMPS)
SINGLE, PAIR = 0, -1  # masks that make a card's second plane
SHORT_SUIT = 3  # A suit this short is worth throwing whole, in the hope that what beats it is buried.
MANY_DISCARDS = 4
MOST_BEATERS = 3  # With more unseen cards or pairs that would beat it, a throw has little chance.


class CandidateSet(NamedTuple):
    """The kinds of play that a net was trained on, and so can value. Each field is a mask: all ones or 0."""

    spare_cards: int  # more single cards to lead, and more ways to follow
    long_shots: int  # throws however slim their chance, and a suit's highest point card
    odd_throws: int  # a safe throw's singles or pairs alone, and any short suit whole
    endings: int  # throws that keep a trump for the last trick, and follows that keep a winner or the points


# Keyed by their numbers in weights files. Each has its own kernel, so the kinds that it lacks cost nothing.
CANDIDATE_SETS = {
    1: CandidateSet(0, -1, 0, 0),
    2: CandidateSet(-1, -1, -1, 0),
    3: CandidateSet(-1, 0, 0, 0),
    4: CandidateSet(-1, 0, 0, -1),
}
LATEST_CANDIDATE_SET = max(CANDIDATE_SETS)


@inlined
def _offer(plays: Ints, size: int, play: Planes, wanted: int) -> int:
    """Always writes the next place, and counts it only if `wanted`: a branch would cost more."""
    store(plays, size, play)
    return size + (wanted != 0)


@inlined
def _differs(play: Planes, other: Planes) -> bool:
    return ((other.once ^ play.once) | (other.twice ^ play.twice)) != 0


@outlined
def _offer_new(plays: Ints, size: int, play: Planes, wanted: int) -> int:
    is_new = wanted != 0
    for place in range(most(size)):
        is_new &= (place >= size) | _differs(play, load(plays, place))
    return _offer(plays, size, play, is_new)


@inlined
def _withdraw(plays: Ints, size: int, play: Planes) -> int:
    kept = 0
    for place in range(most(size)):
        other = load(plays, place)
        kept = _offer(plays, kept, other, (place < size) & _differs(play, other))
    return kept


@inlined
def _offer_each(plays: Ints, cards: int, copies: int) -> int:
    size = popcount(cards)
    for place in range(most(size)):
        card = lowest_bit(cards)
        store(plays, place, Planes(card, card & copies))
        cards ^= card
    return size


class Suit(NamedTuple):
    """A suit as a leader sees it."""

    held: Planes
    unseen: Planes
    masters: Planes  # the ranks at which a single, and a pair, cannot be beaten
    may_be_buried: int  # a defender has seen a void, so the unseen cards are often in the bury


@inlined
def _offer_singles_and_pairs(plays: Ints, size: int, suit: Suit, extras: CandidateSet) -> int:
    held, masters = suit.held, suit.masters
    loose, offered = held.once & ~held.twice, 0
    for card in (
        pointless(held),
        highest_bit(loose | (held.once & TRUMPS)),
        lowest_bit(loose & masters.once),
        highest_bit(loose & POINT_CARDS) & extras.long_shots,
        lowest_bit(loose & ABOVE_TRUMP_POINTS),
        lowest_bit(loose & POINT_CARDS) & extras.spare_cards,
        lowest_bit(held.once & (TWOS | JOKERS)) & extras.spare_cards,
    ):
        size = _offer(plays, size, one_card(card), card & ~offered)
        offered |= card
    offered = 0
    for card in (
        highest_bit(held.twice),
        lowest_bit(held.twice & masters.twice),
        pointless(one_card(held.twice)),
    ):
        size = _offer(plays, size, Planes(card, card), card & ~offered)
        offered |= card
    return size


@inlined
def _is_several(cards: int) -> bool:
    return (cards & (cards - 1)) != 0


@inlined
def _offer_throws(plays: Ints, size: int, suit: Suit, options: int, extras: CandidateSet) -> int:
    """Offers the longest tractor, the safe throw, the safe throw with more pairs, and the whole suit."""
    held, unseen, masters, may_be_buried = suit
    tractor = longest_tractor(held.twice, options)
    size = _offer(plays, size, Planes(tractor, tractor), tractor)
    loose = held.once & ~held.twice
    safe_pairs, singles, previous = (held.twice & masters.twice) | tractor, loose & masters.once, tractor
    risked = highest_bit(held.twice & ~safe_pairs)
    risked &= select(popcount(unseen.twice & above(risked)) > MOST_BEATERS, extras.long_shots, -1)
    for pairs in safe_pairs, safe_pairs | risked, safe_pairs | risked | (held.twice & extras.long_shots):
        throw = singles | pairs
        size = _offer(plays, size, Planes(throw, pairs), _is_several(throw) & (throw != previous))
        previous = throw
    if extras.odd_throws:
        for throw in singles, safe_pairs:
            part = (singles != 0) & (safe_pairs != 0) & (throw != tractor) & _is_several(throw)
            size = _offer(plays, size, Planes(throw, throw & safe_pairs), part)
        hopeful = count(held) <= SHORT_SUIT
    elif extras.long_shots:
        hopeful = False
    else:
        beaters = count_in(unseen, above(lowest_bit(loose & ~singles)))
        beaters += popcount(unseen.twice & above(lowest_bit(held.twice & ~safe_pairs)))
        hopeful = (beaters <= MOST_BEATERS) & ((loose == singles) | (may_be_buried != 0))
    return _offer(plays, size, held, hopeful & _is_several(held.once) & (held.once != previous))


@inlined
def _offer_all_but_the_last_trumps(plays: Ints, size: int, trumps: Planes) -> int:
    """Two throws of trumps that all win: one keeps a single trump back, and the other keeps two."""
    for _ in range(2):
        trumps = remove(trumps, one_card(pointless(trumps)))
        size = _offer_new(plays, size, trumps, _is_several(trumps.once))
    return size


@inlined
def _unless_all_shown(state: PublicState, flags: int, suit: int, masters: int) -> int:
    """Every rank is master once the other three seats have shown that they cannot compete."""
    return select(others_have_shown(state, flags, suit), DECK, masters)


@inlined
def offer_leads(plays: Ints, state: PublicState, sight: Sight, buried: Planes, extras: CandidateSet) -> int:
    pair_masters, size = master_ranks(sight.unseen.twice), 0
    for suit in range(TRUMP_SUIT + 1):
        masters = Planes(
            _unless_all_shown(state, state.voids, suit, sight.masters),
            _unless_all_shown(state, state.pairless, suit, pair_masters),
        )
        may_be_buried = select(state.turn == DECLARER, 0, seats_shown(state.voids, suit))
        seen = Suit(
            within(sight.hand, suit_mask(suit)), within(sight.unseen, suit_mask(suit)), masters, may_be_buried
        )
        size = _offer_throws(
            plays, _offer_singles_and_pairs(plays, size, seen, extras), seen, state.options, extras
        )
    trumps = within(sight.hand, TRUMPS)
    winning_trumps = only_if((trumps.once & ~masters.once) == 0, trumps)
    if extras.endings and in_any_lane(winning_trumps.once):
        size = _offer_all_but_the_last_trumps(plays, size, winning_trumps)
        are_last = (sight.unseen.once & TRUMPS) == 0
        guard_the_bury = are_last & ((sight.hand.once & SIDES) != 0) & ((buried.once & POINT_CARDS) != 0)
        if in_any_lane(guard_the_bury):
            size = _withdraw(plays, size, only_if(guard_the_bury, winning_trumps))
    return size


@inlined
def _lowest_by_suit(first: int, second: int) -> int:
    """Picks each side suit's lowest of `first`, or else of `second`. A suit works within its gap bit:

                             gap  A K Q J T 9 8 7 6 5 4 3
    first                      0  0 1 0 0 0 1 0 0 0 0 0 0
    carries                    1  0 0 0 0 0 0 0 0 0 0 0 0    the suit has one of `first`,
    carries - (carries >> 12)  0  1 1 1 1 1 1 1 1 1 1 1 1    so `second` is masked out
    (cards | gap) - 1          1  0 1 0 0 0 0 1 1 1 1 1 1    the borrow clears the lowest card
    """
    carries = ((first & SIDES) + SIDES) & ABOVE_SIDE_ACES
    cards = SIDES & (first | (second & ~(carries - (carries >> len(RANKS)))))
    return cards & ~((cards | ABOVE_SIDE_ACES) - SIDE_THREES)


@inlined
def _single_discards(cards: Planes, extras: CandidateSet) -> int:
    """Picks each side suit's cheapest card, the richest, a 5, and a plain one or else the ace."""
    loose, spare_cards = cards.once & ~cards.twice, extras.spare_cards
    cheap = _lowest_by_suit(loose & PLAIN, cards.once)
    tens = cards.once & TENS_AND_KINGS
    rich = _lowest_by_suit(
        select(spare_cards, tens & loose, tens), select(spare_cards, tens, cards.once & FIVES)
    )
    plain = _lowest_by_suit(loose & PLAIN, cards.once & (PLAIN | (ACES & extras.endings)))
    return cheap | rich | (((cards.once & FIVES & SIDES) | plain) & spare_cards)


@inlined
def _contenders(cards: Planes, masters: int, winning_rank: int, spare_cards: int) -> int:
    """Cards of one suit worth playing in it: the cheapest, the points, and each way to win."""
    winners = cards.once & above(winning_rank)
    return (
        pointless(cards)
        | (cards.once & POINT_CARDS)
        | lowest_bit(cards.once & ~cards.twice & ~POINT_CARDS & spare_cards)
        | cheapest(within(cards, winners))
        | highest_bit(winners & ~masters & ~cards.twice & spare_cards)
        | lowest_bit(winners & ABOVE_TRUMP_POINTS)
        | lowest_bit(winners & (TRUMP_TWO | JOKERS))
        | select(winners & masters, lowest_bit(winners & masters), highest_bit(winners))
    )


@outlined
def _offer_matches(plays: Ints, size: int, state: PublicState, suit_cards: Planes, more_styles: int) -> int:
    """Offers nothing without `suit_cards`."""
    deciding = select(state.lead_pairs, suit_cards.twice, suit_cards.once) & above(state.winning_rank)
    cheap = match_lead(state, suit_cards, CHEAP)
    size = _offer_new(plays, size, cheap, suit_cards.once)
    styles = (
        select(suit_cards.once & POINT_CARDS, 1 << RICH, 0)
        | select(cheap.once & POINT_CARDS, 1 << POINTLESS, 0)
        | select(deciding, (1 << WINNING) | (1 << HIGH) | more_styles, 0)
    )
    for style in range(RICH, HIGH_AND_RICH + 1):
        if in_any_lane(styles & (1 << style)):
            size = _offer_new(plays, size, match_lead(state, suit_cards, style), styles & (1 << style))
    return size


@outlined
def _offer_discard(
    plays: Ints, size: int, cards: Planes, number: int, style: int, first: int, wanted: int
) -> int:
    if not in_any_lane(wanted):
        return size
    return _offer_new(plays, size, discards(cards, select(wanted, number, 0), style, first), wanted)


@inlined
def _offer_discards(plays: Ints, cards: Planes, number: int, spare_cards: int) -> int:
    """Offers the cheapest cards, cards without points, the richest, trump points, and ways to void a suit."""
    cheap, points = discards(cards, number, CHEAP, DECK), cards.once & POINT_CARDS
    size = _offer(plays, 0, cheap, cheap.once)
    size = _offer_discard(plays, size, cards, number, CHEAP, ~POINT_CARDS, cheap.once & points & spare_cards)
    size = _offer_discard(plays, size, cards, number, RICH, DECK, points)
    size = _offer_discard(plays, size, cards, number, RICH, POINT_CARDS & TRUMPS, points & TRUMPS)
    for suit in range(TRUMP_SUIT):
        size = _offer_discard(
            plays, size, cards, number, CHEAP, suit_mask(suit), cards.once & suit_mask(suit)
        )
    return size


@inlined
def _offer_guarding_discards(
    plays: Ints, size: int, state: PublicState, cards: Planes, number: int, masters: int
) -> int:
    """Discards that keep the winners, whatever that costs in points. The cheapest discard is listed first.

    While a slam is on, a defender may also thin out any one suit, down to its winners and its points.
    """
    size = _offer_discard(plays, size, cards, number, CHEAP, SIDES & ~masters, load(plays, 0).once & masters)
    slam_is_on = (state.turn != DECLARER) & (state.defender_fives == 0) & (number >= MANY_DISCARDS)
    for suit in range(TRUMP_SUIT if in_any_lane(slam_is_on) else 0):
        held, spare = cards.once & suit_mask(suit), suit_mask(suit) & ~masters & ~POINT_CARDS
        can_thin = ((held & spare) != 0) & ((held & ~spare) != 0)
        size = _offer_discard(plays, size, cards, number, CHEAP, spare, slam_is_on & can_thin)
    return size


@inlined
def offer_follows(plays: Ints, state: PublicState, sight: Sight, extras: CandidateSet, kind: int) -> int:
    """A seat that is short of the suit led must give all that it has of it. Candidates omit those cards."""
    held, spare_cards = within(sight.hand, suit_mask(state.lead_suit)), extras.spare_cards
    if kind == FOLLOW_WITH_SEVERAL:
        return _offer_matches(plays, 0, state, held, 0)
    if kind < FOLLOW_WITH_SEVERAL:
        pool = one_card(held.twice) if kind == FOLLOW_WITH_PAIR else held
        cards = _contenders(pool, sight.masters, state.winning_rank, spare_cards)
        return _offer_each(plays, cards, PAIR if kind == FOLLOW_WITH_PAIR else SINGLE)
    short, rest = state.lead_size - count(held), remove(sight.hand, held)
    if kind == DISCARD_ONE:
        # A trump that cannot ruff goes only for want of plain side cards, or to give a partner its points.
        any_trump = (held.once == 0) | ((rest.once & SIDES & (PLAIN | ~spare_cards)) == 0)
        pool = within(rest, select(any_trump, TRUMPS, TRUMPS & POINT_CARDS))
        cards = _contenders(pool, sight.masters, state.winning_rank, spare_cards)
        return _offer_each(plays, cards | _single_discards(rest, extras), SINGLE)
    size = _offer_discards(plays, rest, short, spare_cards)
    if extras.endings:
        size = _offer_guarding_discards(plays, size, state, rest, short, sight.masters)
    trumps = within(rest, TRUMPS)
    can_ruff = (held.once == 0) & (count(trumps) >= short) & (popcount(trumps.twice) >= state.lead_pairs)
    with_points = select(trumps.once & POINT_CARDS & extras.endings, 1 << HIGH_AND_RICH, 0)
    return _offer_matches(plays, size, state, only_if(can_ruff, trumps), with_points)
