"""What a declarer can tell of a hand with a given trump, as small whole numbers. Points are in fives."""

from typing import NamedTuple

from baopen.cards import KITTY_SIZE, SUIT_STRIDE
from baopen.compiler.bits import highest_bit, popcount
from baopen.compiler.jit import inlined
from baopen.engine.planes import (
    ACES,
    BIG_JOKER,
    FIVES,
    JOKERS,
    LITTLE_JOKER,
    SIDE_TWOS,
    SIDES,
    TRUMP_SUIT,
    TRUMP_TWO,
    TRUMPS,
    TWOS,
    Planes,
    add,
    count_in,
    count_in_suit,
    fives_in,
    fives_in_suit,
    ranks,
    suit_mask,
)
from baopen.engine.tractors import ladder

KINGS, TENS = ranks("K"), ranks("T")


class StrengthFacts(NamedTuple):
    trumps: int
    trump_pairs: int
    trump_links: int  # pairs that continue a tractor
    big_jokers: int
    little_jokers: int
    trump_twos: int
    side_twos: int
    side_two_pairs: int
    trump_aces: int
    trump_points: int
    side_aces: int
    side_pairs: int
    side_links: int
    side_tens: int  # points in tens
    shortest_side: int
    longest_side: int
    top_trumps: int  # 2s and jokers
    trumps_in_fours: int
    side_losers: int  # loose cards below the ace, in twos, past the first four


@inlined
def strength_facts(cards: Planes, options: int) -> StrengthFacts:
    steps = ladder(cards.twice, options)
    links = steps & (steps << 1)
    first, second, third = (
        count_in(cards, suit_mask(0)),
        count_in(cards, suit_mask(1)),
        count_in(cards, suit_mask(2)),
    )
    return StrengthFacts(
        trumps=count_in(cards, TRUMPS),
        trump_pairs=popcount(cards.twice & TRUMPS),
        trump_links=popcount(links & TRUMPS),
        big_jokers=count_in(cards, BIG_JOKER),
        little_jokers=count_in(cards, LITTLE_JOKER),
        trump_twos=count_in(cards, TRUMP_TWO),
        side_twos=count_in(cards, SIDE_TWOS),
        side_two_pairs=popcount(cards.twice & SIDE_TWOS),
        trump_aces=count_in(cards, ACES & TRUMPS),
        trump_points=fives_in(cards, TRUMPS),
        side_aces=count_in(cards, ACES & SIDES),
        side_pairs=popcount(cards.twice & SIDES),
        side_links=popcount(links & SIDES),
        side_tens=fives_in(cards, SIDES) >> 1,
        shortest_side=min(first, second, third),
        longest_side=max(first, second, third),
        top_trumps=count_in(cards, TWOS | JOKERS),
        trumps_in_fours=count_in(cards, TRUMPS) >> 2,
        side_losers=max(popcount(cards.once & ~cards.twice & SIDES & ~ACES) - KITTY_SIZE // 2, 0) >> 1,
    )


class KeptFacts(NamedTuple):
    """Facts about one suit after the bury."""

    is_trump: int
    high: int  # the two planes of A K Q J, side by side
    middle: int  # 10 9 8 7
    low: int  # 6 5 4 3
    length: int
    pairs: int
    singles_below_king: int
    links: int
    aces: int
    points: int
    buried: int
    buried_points: int
    kept_point_cards: int  # copies of the king, 10 and 5, in base three
    winners: int  # cards that nothing outside these 33 beats, when pairs are led as pairs
    losers: int


@inlined
def _four_ranks(cards: Planes, lowest: int) -> int:
    return ((cards.once >> lowest) & 15) | (((cards.twice >> lowest) & 15) << 4)


@inlined
def kept_facts(kept: Planes, buried: Planes, suit: int) -> KeptFacts:
    mask, three = suit_mask(suit), SUIT_STRIDE * suit
    pairs = kept.twice & mask
    held = add(kept, buried)
    over_singles, over_pairs = highest_bit(mask & ~held.twice), highest_bit(mask & ~held.once)
    winners = count_in_suit(kept, mask & (-over_singles | (pairs & -over_pairs)))
    kings, tens, fives = (
        count_in_suit(kept, mask & KINGS),
        count_in_suit(kept, mask & TENS),
        count_in_suit(kept, mask & FIVES),
    )
    return KeptFacts(
        is_trump=int(suit == TRUMP_SUIT),
        high=_four_ranks(kept, three + 8),
        middle=_four_ranks(kept, three + 4),
        low=_four_ranks(kept, three),
        length=count_in_suit(kept, mask),
        pairs=popcount(pairs),
        singles_below_king=popcount(((kept.once & ~pairs) >> three) & ((1 << 10) - 1)),
        links=popcount(pairs & (pairs << 1)),
        aces=count_in_suit(kept, mask & ACES),
        points=fives_in_suit(kept, mask),
        buried=count_in_suit(buried, mask),
        buried_points=fives_in_suit(buried, mask),
        kept_point_cards=9 * kings + 3 * tens + fives,
        winners=winners,
        losers=count_in_suit(kept, mask) - winners,
    )
