"""Habits of naming the trump and burying."""

import numpy as np

from baopen.advice.playbook.habits.habit import BuryFork, BuryWay, Fork, bury_habit
from baopen.advice.playbook.habits.sights import SUITS, BurySight, CardArray, lowest_bits
from baopen.engine.planes import ACES, JOKERS, POINT_CARDS, TENS_AND_KINGS, TRUMPS, TWOS, Ints
from baopen.players.picks import PLAIN


class _TwoLongest:
    """The two longest suits, without their 2s. At equal length, the suit with more pairs comes first."""

    def __init__(self, seat: BurySight) -> None:
        suits = (seat.hand & ~(TWOS | JOKERS)).by_suit(SUITS)
        self.suits = np.argsort(-(100 * suits.size + suits.pairs.size), axis=1, kind="stable")[:, :2]
        self.first, self.second = (BuryWay(suit=suit.astype(np.int64)) for suit in self.suits.T)
        self.cards = CardArray.of(np.take_along_axis(suits.planes, self.suits[..., None], axis=1))
        self.more_cards = self.lead_in(self.cards.size)
        self.more_pairs = self.lead_in(self.cards.pairs.size // 2)

    def lead_in(self, counts: Ints) -> Ints:
        return counts[:, 0] - counts[:, 1]

    def with_more(self, counts: Ints) -> tuple[BuryWay, BuryWay]:
        """The ways that name the suit with the higher count, and the other suit."""
        more, fewer = np.where(self.lead_in(counts) > 0, self.suits.T, self.suits.T[::-1]).astype(np.int64)
        return BuryWay(suit=more), BuryWay(suit=fewer)


@bury_habit(
    en="Name your longest suit, even when one that is a card shorter has more pairs.",
    zh="用最长的一门做主，哪怕短一张的那门对子更多。",
    zh_tw="用最長的一門做主，哪怕短一張的那門對子更多。",
    not_en="Name the suit with more pairs, even when it is a card shorter.",
    not_zh="用对子多的那门做主，短一张也行。",
    not_zh_tw="用對子多的那門做主，短一張也行。",
    by="more_pairs",
)
def length_over_pairs(seat: BurySight) -> BuryFork:
    two = _TwoLongest(seat)
    return Fork(two.first, two.second, (two.more_cards == 1) & (two.more_pairs < 0), by=-two.more_pairs)


@bury_habit(
    en="Of two equally long suits, name the one with more pairs.",
    zh="两门一样长，用对子多的那门做主。",
    zh_tw="兩門一樣長，用對子多的那門做主。",
    not_en="Of two equally long suits, name the one with fewer pairs.",
    not_zh="两门一样长，用对子少的那门做主。",
    not_zh_tw="兩門一樣長，用對子少的那門做主。",
)
def name_the_pairs(seat: BurySight) -> BuryFork:
    two = _TwoLongest(seat)
    return Fork(two.first, two.second, (two.more_cards == 0) & (two.more_pairs > 0))


@bury_habit(
    en="Of two suits with equal length and pairs, name the one with fewer aces.",
    zh="两门一样长、对子也一样多，用 A 少的那门做主，A 留在副牌里。",
    zh_tw="兩門一樣長、對子也一樣多，用 A 少的那門做主，A 留在副牌裡。",
    not_en="Of two suits with equal length and pairs, name the one with more aces.",
    not_zh="两门一样长、对子也一样多，用 A 多的那门做主。",
    not_zh_tw="兩門一樣長、對子也一樣多，用 A 多的那門做主。",
)
def aces_on_the_side(seat: BurySight) -> BuryFork:
    two = _TwoLongest(seat)
    aces = (two.cards & ACES).size
    more, fewer = two.with_more(aces)
    return Fork(fewer, more, (two.more_cards == 0) & (two.more_pairs == 0) & (two.lead_in(aces) != 0))


@bury_habit(
    en="Of two suits with equal length and pairs, name the one with more points.",
    zh="两门一样长、对子也一样多，用分多的那门做主。",
    zh_tw="兩門一樣長、對子也一樣多，用分多的那門做主。",
    not_en="Of two suits with equal length and pairs, name the one with fewer points.",
    not_zh="两门一样长、对子也一样多，用分少的那门做主。",
    not_zh_tw="兩門一樣長、對子也一樣多，用分少的那門做主。",
)
def name_the_points(seat: BurySight) -> BuryFork:
    two = _TwoLongest(seat)
    differ = two.lead_in(two.cards.points) != 0
    return Fork(*two.with_more(two.cards.points), (two.more_cards == 0) & (two.more_pairs == 0) & differ)


@bury_habit(
    en="Bury the whole of your shortest side suit that has no ace.",
    zh="没有 A 的副牌里，把最短的一门埋绝。",
    zh_tw="沒有 A 的副牌裡，把最短的一門埋絕。",
    not_en="Do not void a side suit at any price, even your shortest without an ace.",
    not_zh="没有 A 的最短一门，也不必硬要埋绝。",
    not_zh_tw="沒有 A 的最短一門，也不必硬要埋絕。",
    by="suit_length",
)
def void_a_suit(seat: BurySight) -> BuryFork:
    suit = seat.hand & seat.sides.shortest_suit(among=~(seat.sides & ACES).suits())
    return Fork(BuryWay(bury=suit.once), when=suit.some, by=suit.size)


@bury_habit(
    en="If two side suits without an ace fit into the bury, void them both.",
    zh="两门没有 A 的副牌加起来埋得下，就两门都埋绝。",
    zh_tw="兩門沒有 A 的副牌加起來埋得下，就兩門都埋絕。",
    not_en="Do not insist on two voids, even when both suits fit into the bury.",
    not_zh="两门副牌埋得下，也不必硬要都埋绝。",
    not_zh_tw="兩門副牌埋得下，也不必硬要都埋絕。",
)
def void_two_suits(seat: BurySight) -> BuryFork:
    aceless = seat.sides & ~(seat.sides & ACES).suits()
    first = aceless & aceless.shortest_suit()
    second = aceless & (aceless - first).shortest_suit()
    return Fork(BuryWay(bury=first.once | second.once), when=second.some)


@bury_habit(
    en="Bury all your unpaired side 10s and kings.",
    zh="副牌里不成对的 10 和 K，全都埋掉。",
    zh_tw="副牌裡不成對的 10 和 K，全都埋掉。",
    not_en="Do not bury every unpaired side 10 and king: some are worth keeping.",
    not_zh="副牌里不成对的 10 和 K，不必全埋。",
    not_zh_tw="副牌裡不成對的 10 和 K，不必全埋。",
    by="trumps",
)
def bury_points(seat: BurySight) -> BuryFork:
    loose = (seat.sides.unpaired & TENS_AND_KINGS).once
    return Fork(BuryWay(bury=loose), when=loose != 0, by=seat.trumps.size)


@bury_habit(
    en="Keep the ace of a short side suit, and do not bury it for the sake of a void.",
    zh="短门副牌里的 A 要留着，不要为了绝门把它埋掉。",
    zh_tw="短門副牌裡的 A 要留著，不要為了絕門把它埋掉。",
    not_en="Bury a short side suit whole, ace and all.",
    not_zh="短门副牌连 A 一起埋绝。",
    not_zh_tw="短門副牌連 A 一起埋絕。",
)
def keep_an_ace(seat: BurySight) -> BuryFork:
    suit = seat.hand & seat.sides.shortest_suit()
    return Fork(
        BuryWay(keep=suit.once & ACES), BuryWay(bury=suit.once), (suit & ACES).some & (suit.size <= 5)
    )


@bury_habit(
    en="Never bury a trump, not even your smallest.",
    zh="主牌一张也不埋，最小的也不埋。",
    zh_tw="主牌一張也不埋，最小的也不埋。",
    not_en="Be ready to bury a trump.",
    not_zh="该埋主的时候就埋主。",
    not_zh_tw="該埋主的時候就埋主。",
    by="trumps",
)
def keep_every_trump(seat: BurySight) -> BuryFork:
    return Fork(BuryWay(keep=TRUMPS), by=seat.trumps.size)


@bury_habit(
    en="Bury an unpaired trump 10 or king, to make sure of some trump points.",
    zh="埋一张不成对的主 10 或主 K，先保住王分。",
    zh_tw="埋一張不成對的主 10 或主 K，先保住王分。",
    not_en="Keep your trump 10s and kings in hand, and do not bury them.",
    not_zh="主 10、主 K 留在手里打，不要埋。",
    not_zh_tw="主 10、主 K 留在手裡打，不要埋。",
    by="trumps",
)
def bury_a_trump_point(seat: BurySight) -> BuryFork:
    card = lowest_bits(seat.trumps.unpaired.once & TENS_AND_KINGS)
    return Fork(BuryWay(bury=card), BuryWay(keep=TRUMPS & TENS_AND_KINGS), card != 0, by=seat.trumps.size)


@bury_habit(
    en="Do not bury a pair without points from your longest side suit, however low.",
    zh="最长那门副牌里不带分的对子，再小也不要埋。",
    zh_tw="最長那門副牌裡不帶分的對子，再小也不要埋。",
    not_en="A low pair in your longest side suit may go into the bury.",
    not_zh="最长那门副牌里的小对子，可以埋掉。",
    not_zh_tw="最長那門副牌裡的小對子，可以埋掉。",
)
def keep_a_side_pair(seat: BurySight) -> BuryFork:
    pair = lowest_bits(seat.sides.twice & seat.sides.longest_suit() & PLAIN)
    return Fork(BuryWay(keep=pair), when=pair != 0)


@bury_habit(
    en="With 16 trumps and three jokers or more, bury no points, and try for a slam.",
    zh="有 16 张以上的主、三个以上的王，就一分不埋，争取全击。",
    zh_tw="有 16 張以上的主、三個以上的王，就一分不埋，爭取全擊。",
    not_en="Bury points even with 16 trumps and three jokers: a slam is too rare.",
    not_zh="有 16 张主、三个王也照样埋分，不要贪全击。",
    not_zh_tw="有 16 張主、三個王也照樣埋分，不要貪全擊。",
    by="side_points",
)
def try_for_a_slam(seat: BurySight) -> BuryFork:
    is_strong = (seat.trumps.size >= 16) & ((seat.hand & JOKERS).size >= 3)
    return Fork(BuryWay(keep=POINT_CARDS), when=is_strong & (seat.sides.points > 0), by=seat.sides.points)
