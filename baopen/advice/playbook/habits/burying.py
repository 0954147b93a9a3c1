"""Habits of naming the trump and burying."""

import numpy as np

from baopen.advice.playbook.habits.habit import BuryFork, BuryWay, Fork, habit
from baopen.advice.playbook.habits.sights import SUITS, CardArray, SeatSight, lowest_bits
from baopen.engine.planes import ACES, JOKERS, POINT_CARDS, TENS_AND_KINGS, TRUMPS, TWOS, Ints
from baopen.players.picks import PLAIN


class _TwoLongest:
    """The two longest suits, without their 2s. At equal length, the suit with more pairs comes first."""

    def __init__(self, seat: SeatSight) -> None:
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


@habit("declarer", "bury", by="more_pairs")
def length_over_pairs(seat: SeatSight) -> BuryFork:
    """Name your longest suit, even when one that is a card shorter has more pairs."""
    two = _TwoLongest(seat)
    return Fork(two.first, two.second, (two.more_cards == 1) & (two.more_pairs < 0), by=-two.more_pairs)


@habit("declarer", "bury")
def name_the_pairs(seat: SeatSight) -> BuryFork:
    """Of two equally long suits, name the one with more pairs."""
    two = _TwoLongest(seat)
    return Fork(two.first, two.second, (two.more_cards == 0) & (two.more_pairs > 0))


@habit("declarer", "bury")
def aces_on_the_side(seat: SeatSight) -> BuryFork:
    """Of two suits with equal length and pairs, name the one with fewer aces."""
    two = _TwoLongest(seat)
    aces = (two.cards & ACES).size
    more, fewer = two.with_more(aces)
    return Fork(fewer, more, (two.more_cards == 0) & (two.more_pairs == 0) & (two.lead_in(aces) != 0))


@habit("declarer", "bury")
def name_the_points(seat: SeatSight) -> BuryFork:
    """Of two suits with equal length and pairs, name the one with more points."""
    two = _TwoLongest(seat)
    differ = two.lead_in(two.cards.points) != 0
    return Fork(*two.with_more(two.cards.points), (two.more_cards == 0) & (two.more_pairs == 0) & differ)


@habit("declarer", "bury", by="suit_length")
def void_a_suit(seat: SeatSight) -> BuryFork:
    """Bury the whole of your shortest side suit that has no ace."""
    suit = seat.hand & seat.sides.shortest_suit(among=~(seat.sides & ACES).suits())
    return Fork(BuryWay(bury=suit.once), when=suit.some, by=suit.size)


@habit("declarer", "bury")
def void_two_suits(seat: SeatSight) -> BuryFork:
    """If two side suits without an ace fit into the bury, void them both."""
    aceless = seat.sides & ~(seat.sides & ACES).suits()
    first = aceless & aceless.shortest_suit()
    second = aceless & (aceless - first).shortest_suit()
    return Fork(BuryWay(bury=first.once | second.once), when=second.some)


@habit("declarer", "bury", by="trumps")
def bury_points(seat: SeatSight) -> BuryFork:
    """Bury all your unpaired side 10s and kings."""
    loose = (seat.sides.unpaired & TENS_AND_KINGS).once
    return Fork(BuryWay(bury=loose), when=loose != 0, by=seat.trumps.size)


@habit("declarer", "bury")
def keep_an_ace(seat: SeatSight) -> BuryFork:
    """Keep the ace of a short side suit, and do not bury it for the sake of a void."""
    suit = seat.hand & seat.sides.shortest_suit()
    return Fork(
        BuryWay(keep=suit.once & ACES), BuryWay(bury=suit.once), (suit & ACES).some & (suit.size <= 5)
    )


@habit("declarer", "bury", by="trumps")
def keep_every_trump(seat: SeatSight) -> BuryFork:
    """Never bury a trump, not even your smallest."""
    return Fork(BuryWay(keep=TRUMPS), by=seat.trumps.size)


@habit("declarer", "bury", by="trumps")
def bury_a_trump_point(seat: SeatSight) -> BuryFork:
    """Bury an unpaired trump 10 or king, to make sure of some trump points."""
    card = lowest_bits(seat.trumps.unpaired.once & TENS_AND_KINGS)
    return Fork(BuryWay(bury=card), BuryWay(keep=TRUMPS & TENS_AND_KINGS), card != 0, by=seat.trumps.size)


@habit("declarer", "bury")
def keep_a_side_pair(seat: SeatSight) -> BuryFork:
    """Do not bury a pair without points from your longest side suit, however low."""
    pair = lowest_bits(seat.sides.twice & seat.sides.longest_suit() & PLAIN)
    return Fork(BuryWay(keep=pair), when=pair != 0)


@habit("declarer", "bury", by="side_points")
def try_for_a_slam(seat: SeatSight) -> BuryFork:
    """With 16 trumps and three jokers or more, bury no points, and try for a slam."""
    is_strong = (seat.trumps.size >= 16) & ((seat.hand & JOKERS).size >= 3)
    return Fork(BuryWay(keep=POINT_CARDS), when=is_strong & (seat.sides.points > 0), by=seat.sides.points)
