"""What a declarer can tell of a hand, as small whole numbers, and the tables in which the nets look them up.

Points are in fives. A weights file names its tables, so a table added here starts at zero and changes no
stored player.
"""

from typing import NamedTuple

from baopen.cards import KITTY_SIZE, SUITS
from baopen.compiler.bits import highest_bit, popcount
from baopen.compiler.jit import inlined
from baopen.engine.one_suit import ACE, FIVE, KING, TEN, copies_of, fives_of, in_suit, plane_in_suit
from baopen.engine.planes import (
    ACES,
    BIG_JOKER,
    DECK,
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
    count,
    count_in,
    fives_in,
    suit_mask,
)
from baopen.engine.tractors import ladder
from baopen.players.learned.network import Net, Stack


class StrengthFeatures(NamedTuple):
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
def strength_features(cards: Planes, options: int) -> StrengthFeatures:
    steps = ladder(cards.twice, options)
    links = steps & (steps << 1)
    first = count_in(cards, suit_mask(0))
    second = count_in(cards, suit_mask(1))
    third = count_in(cards, suit_mask(2))
    return StrengthFeatures(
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


class KeptFeatures(NamedTuple):
    """Features of one suit after the bury."""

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
def kept_features(all_kept: Planes, all_buried: Planes, suit: int) -> KeptFeatures:
    kept, buried = in_suit(all_kept, suit), in_suit(all_buried, suit)
    held, whole = add(kept, buried), plane_in_suit(DECK, suit)
    over_singles, over_pairs = highest_bit(whole & ~held.twice), highest_bit(whole & ~held.once)
    winners = count_in(kept, -over_singles | (kept.twice & -over_pairs))
    return KeptFeatures(
        is_trump=suit == TRUMP_SUIT,
        high=_four_ranks(kept, 8),
        middle=_four_ranks(kept, 4),
        low=_four_ranks(kept, 0),
        length=count(kept),
        pairs=popcount(kept.twice),
        singles_below_king=popcount(kept.once & ~kept.twice & ((1 << KING) - 1)),
        links=popcount(kept.twice & (kept.twice << 1)),
        aces=copies_of(kept, ACE),
        points=fives_of(kept),
        buried=count(buried),
        buried_points=fives_of(buried),
        kept_point_cards=9 * copies_of(kept, KING) + 3 * copies_of(kept, TEN) + copies_of(kept, FIVE),
        winners=winners,
        losers=count(kept) - winners,
    )


STRENGTH = (
    {"trumps": 26, "trump_pairs": 7},
    {"big_jokers": 3, "little_jokers": 3, "trump_twos": 3},
    {"side_twos": 7, "side_two_pairs": 3, "trump_aces": 3},
    {"trump_points": 11, "trump_links": 4},
    {"side_aces": 7, "side_pairs": 8},
    {"side_tens": 14, "side_links": 3},
    {"shortest_side": 9, "longest_side": 14},
    {"top_trumps": 12, "trumps_in_fours": 7, "side_losers": 6},
)
DECLARE = Net()
strength_rows = DECLARE.add(*STRENGTH)
kept_rows = DECLARE.add(
    {"is_trump": 2, "high": 256},
    {"is_trump": 2, "middle": 256},
    {"is_trump": 2, "low": 256},
    {"is_trump": 2, "length": 16, "buried": 9},
    {"is_trump": 2, "singles_below_king": 7, "pairs": 5, "aces": 3},
    {"is_trump": 2, "buried_points": 9, "points": 7},
    {"is_trump": 2, "links": 3, "pairs": 5},
    {"is_trump": 2, "kept_point_cards": 27, "buried_points": 7},
    {"is_trump": 2, "losers": 8, "winners": 6, "points": 4},
)
pointless_bury_rows = DECLARE.add({"big_jokers": 3, "side_aces": 7})
STRENGTH_TABLES, KEPT_TABLES, _ = DECLARE.group_sizes

TRUMP = Net()
trump_rows = TRUMP.add(*STRENGTH)

DECLARING_NETS = {"bury": DECLARE, "worth": DECLARE, "trump": TRUMP}
FIRST_BURY_ROW, FIRST_WORTH_ROW, FIRST_TRUMP_ROW = (
    rows.start for rows in Stack(DECLARING_NETS).net_rows.values()
)
# A hand's worth takes the rows of each suit. The head comes first, and END last.
LONGEST_ROW_LIST = STRENGTH_TABLES + len(SUITS) * KEPT_TABLES + 2
