"""Claims: a seat on lead that wins every trick left, however the unseen cards lie.

The test may miss a claim, but is never wrong. It draws the trumps with one throw of winners, and then does
the same in each side suit. A suit is won if all its cards are winners, or if its winners outlast the unseen
cards. After such a throw the test still holds, so a claim can be played out, or scored at once.
"""

from baopen.cards import KITTY_SIZE
from baopen.compiler.bits import either, highest_bit, lowest_bit, select
from baopen.compiler.jit import inlined, kernel, outlined
from baopen.engine.planes import (
    DECK,
    NO_CARDS,
    POINT_CARDS,
    SIDES,
    TRUMP_SUIT,
    TRUMPS,
    Planes,
    count,
    count_in,
    one_card,
    only_if,
    remove,
    suit_mask,
    suit_of,
    with_trump,
    within,
)
from baopen.engine.state import PublicState, others_have_shown
from baopen.players.picks import cheapest, master_ranks

FEWEST_TRUMPS_TO_LAY_DOWN = 18  # half of the 36 trumps


@inlined
def _winners(hand: Planes, unseen: Planes, unseen_pairs: int) -> Planes:
    """What nothing in its own suit can beat, when pairs are led as pairs."""
    pairs = hand.twice & master_ranks(unseen_pairs)
    return Planes(pairs | (hand.once & master_ranks(unseen.once)), pairs)


@inlined
def _unwon_suits(hand: Planes, winners: Planes, unseen: Planes) -> int:
    """The mask of the suits that a claim would fail in."""
    unwon = 0
    for suit in range(TRUMP_SUIT + 1):
        mask = suit_mask(suit)
        outlasts = count_in(winners, mask) >= count_in(unseen, mask)
        all_win = (hand.once & ~winners.once & mask) == 0
        could_ruff = (suit == TRUMP_SUIT) & ((hand.once & SIDES) != 0)
        unwon |= select(outlasts | (all_win & (could_ruff == 0)), 0, mask)
    return unwon


@outlined
def winners_and_unwon_suits(state: PublicState, hand: Planes, unseen: Planes) -> tuple[Planes, int]:
    """As `_winners` and `_unwon_suits`, allowing for the voids that the other seats have shown."""
    held_by_others = paired_by_others = 0
    for suit in range(TRUMP_SUIT + 1):
        held_by_others |= select(others_have_shown(state, state.voids, suit), 0, suit_mask(suit))
        paired_by_others |= select(others_have_shown(state, state.pairless, suit), 0, suit_mask(suit))
    unseen = within(unseen, held_by_others)
    winners = _winners(hand, unseen, unseen.twice & paired_by_others)
    return winners, _unwon_suits(hand, winners, unseen)


@inlined
def may_claim(state: PublicState, hand: Planes, unseen: Planes) -> bool:
    """A quick filter: False for most hands, but True for every hand that can claim."""
    outlasts = count_in(hand, TRUMPS) >= count_in(unseen, TRUMPS)
    return outlasts | ((hand.once & SIDES) == 0) | others_have_shown(state, state.voids, TRUMP_SUIT)


@inlined
def claiming_lead(state: PublicState, hand: Planes, unseen: Planes) -> Planes:
    """The first lead of a sure claim by the seat to play, or no cards."""
    winners, unwon = winners_and_unwon_suits(state, hand, unseen)
    return only_if(unwon == 0, within(winners, suit_mask(suit_of(highest_bit(hand.once)))))


@outlined
def lay_down_bury(cards: Planes) -> Planes:
    """A bury without points that leaves a sure claim, and so a certain slam; or no cards."""
    if count_in(cards, TRUMPS) < FEWEST_TRUMPS_TO_LAY_DOWN:
        return NO_CARDS
    unseen, kept = remove(Planes(DECK, DECK), cards), cards
    for _ in range(KITTY_SIZE):
        winners = _winners(kept, unseen, unseen.twice)
        spare = kept.once & ~POINT_CARDS
        losers = spare & SIDES & ~winners.once
        card = lowest_bit(either(losers & _unwon_suits(kept, winners, unseen), losers))
        kept = remove(kept, one_card(either(card, cheapest(within(kept, spare)))))
    buried = remove(cards, kept)
    if count(buried) < KITTY_SIZE or _unwon_suits(kept, _winners(kept, unseen, unseen.twice), unseen):
        return NO_CARDS
    return buried


@kernel
def is_lay_down(once: int, twice: int, trump: int) -> bool:
    """Whether 33 cards in the natural layout have a `lay_down_bury` under this trump."""
    return lay_down_bury(with_trump(Planes(once, twice), trump)).once != 0
