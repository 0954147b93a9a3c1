"""Habits in the play of the cards: the declarer's, and then a defender's."""

import numpy as np

from baopen.advice.playbook.habits.habit import Fork, PlayFork, a_pair_of, all_of, any_of, habit, only
from baopen.advice.playbook.habits.sights import TurnSight, highest_bits, lowest_bits
from baopen.cards import HAND_SIZE
from baopen.engine.planes import ACES, JOKERS, POINT_CARDS, SIDES, TRUMPS, TWOS
from baopen.players.picks import PLAIN


@habit("declarer", "lead", by="trumps")
def aces_first(seat: TurnSight) -> PlayFork:
    """Open with a side ace."""
    return Fork(any_of(seat.sides & ACES), when=seat.cards_left == HAND_SIZE, by=seat.trumps.size)


@habit("declarer", "lead", by="trumps")
def aces_before_trump_pairs(seat: TurnSight) -> PlayFork:
    """Cash your side aces before you lead any trump."""
    return Fork(any_of(seat.sides & ACES), only(seat.trumps), seat.trumps_are_out, by=seat.trumps.size)


@habit("declarer", "lead", by="trumps")
def trump_pair_first(seat: TurnSight) -> PlayFork:
    """When you draw trumps, lead a pair if you have one."""
    return Fork(a_pair_of(seat.trumps), only(seat.trumps), seat.trumps_are_out, by=seat.trumps.size)


@habit("declarer", "lead", by="trumps")
def draw_with_a_small_trump(seat: TurnSight) -> PlayFork:
    """When you lead a single trump, lead a small one, and save your top joker."""
    singles = seat.trumps.unpaired
    when = (seat.masters.unpaired & JOKERS).some & seat.trumps_are_out
    return Fork(only(singles & PLAIN), only(singles), when, by=seat.trumps.size)


@habit("declarer", "lead")
def lead_a_tractor_whole(seat: TurnSight) -> PlayFork:
    """Lead a tractor whole, and not a piece at a time."""
    pairs = seat.hand.twice & ~(TWOS | JOKERS)
    top = highest_bits(pairs & pairs << 1)
    tractor = seat.hand & (top | top >> 1)
    return Fork(all_of(tractor), only(tractor), pairs & top >> 2 == 0)


@habit("declarer", "lead")
def throw_your_winners(seat: TurnSight) -> PlayFork:
    """When you lead a side suit, throw all its sure winners at once."""
    suit = seat.hand & seat.masters.longest_suit()
    sure = suit & seat.masters.once
    return Fork(all_of(sure), only(suit), np.bitwise_count(sure.once) > 1)


@habit("declarer", "lead")
def risk_a_throw(seat: TurnSight) -> PlayFork:
    """Throw a pair along with your winners, if at most two unseen pairs could beat it."""
    suit = seat.masters.longest_suit()
    sure = (seat.masters.once | seat.master_pairs.once) & suit
    pair = highest_bits(seat.hand.twice & suit & ~sure)
    threats = (seat.unseen.pairs & suit & -pair).size // 2
    return Fork(all_of(seat.hand & (sure | pair)), only(seat.hand & suit), (pair != 0) & (threats <= 2))


@habit("declarer", "lead", by="buried_points")
def guard_the_kitty(seat: TurnSight) -> PlayFork:
    """In the last four cards, with points buried, keep your one top trump for the last trick."""
    top = seat.masters & TRUMPS
    when = (seat.cards_left <= 4) & (top.size == 1) & (seat.bury.points > 0) & seat.trumps_are_out
    return Fork(only(seat.hand - top), when=when, by=seat.bury.points)


@habit("declarer", "lead", by="trumps")
def exit_in_trumps(seat: TurnSight) -> PlayFork:
    """With no side winner left, lead trumps."""
    when = ~(seat.masters & SIDES).some & seat.trumps_are_out
    return Fork(only(seat.trumps), only(seat.sides), when, by=seat.trumps.size)


@habit("declarer", "follow")
def ruff_with_points(seat: TurnSight) -> PlayFork:
    """When you ruff a single card, use an unpaired trump 5, 10 or king."""
    return Fork(only(seat.winners.unpaired & POINT_CARDS), only(seat.winners), seat.is_void)


@habit("declarer", "follow", by="trumps")
def discard_a_loser(seat: TurnSight) -> PlayFork:
    """When a single card is led and the trick has no points, discard a loser, and do not ruff."""
    losers = (seat.sides - seat.masters).unpaired & PLAIN
    return Fork(
        only(losers), only(seat.winners), seat.is_void & (seat.trick_points == 0), by=seat.trumps.size
    )


@habit("declarer", "follow", by="cards_left")
def duck_an_empty_trick(seat: TurnSight) -> PlayFork:
    """As last to a trump trick without points, play low if only a 2 or a joker would win."""
    only_top = ~(seat.winners & ~(TWOS | JOKERS)).some
    when = seat.is_trump_trick & seat.is_last & (seat.trick_points == 0) & only_top
    return Fork(only(seat.losers), only(seat.winners), when, by=seat.cards_left)


@habit("defender", "lead", by="trumps")
def lead_trumps(seat: TurnSight) -> PlayFork:
    """When you are on lead, lead trumps."""
    return Fork(only(seat.trumps), only(seat.sides), by=seat.trumps.size)


@habit("defender", "lead", by="cards_left")
def lead_into_the_void(seat: TurnSight) -> PlayFork:
    """With no side winner to cash, lead the suit that the declarer is out of."""
    voids = seat.declarers_voids
    when = ~(seat.masters & SIDES & ~voids).some & (seat.sides & ~voids).some
    return Fork(only(seat.sides & voids), when=when, by=seat.cards_left)


@habit("defender", "lead", by="suit_length")
def cash_an_ace(seat: TurnSight) -> PlayFork:
    """Cash an ace at once in a suit that the declarer may still hold."""
    aces = seat.sides & ACES & ~seat.declarers_voids
    return Fork(any_of(aces), by=(seat.sides & seat.sides.shortest_suit(among=aces.once)).size)


@habit("defender", "lead", by="cards_left")
def lead_a_pair(seat: TurnSight) -> PlayFork:
    """With no side winner to cash, lead a side pair without points."""
    return Fork(a_pair_of(seat.sides & PLAIN), when=~(seat.masters & SIDES).some, by=seat.cards_left)


@habit("defender", "lead", by="cards_left")
def throw_into_the_void(seat: TurnSight) -> PlayFork:
    """When you lead a suit that the declarer is out of, throw all your sure winners of it."""
    sure = seat.hand & (seat.masters.once | seat.master_pairs.once)
    suit = sure.longest_suit(among=seat.declarers_voids)
    return Fork(all_of(sure & suit), only(seat.hand & suit), (sure & suit).size > 1, by=seat.cards_left)


@habit("defender", "follow")
def feed_a_partner(seat: TurnSight) -> PlayFork:
    """When a partner is beating the declarer's single card, feed the trick points."""
    points = seat.playable & (seat.led | SIDES) & POINT_CARDS
    return Fork(only(points), when=seat.declarer_has_played & ~seat.declarer_wins)


@habit("defender", "follow", by="cards_left")
def feed_before_the_declarer(seat: TurnSight) -> PlayFork:
    """Feed points to a partner's top side card before the declarer plays, unless it has shown a void."""
    points = seat.hand & seat.led & SIDES & ~seat.declarers_voids & POINT_CARDS
    return Fork(only(points), when=~seat.declarer_has_played & seat.winner_is_master, by=seat.cards_left)


@habit("defender", "follow")
def withhold_trump_points(seat: TurnSight) -> PlayFork:
    """As last to the declarer's trump trick, give up a 2 or an ace rather than trump points."""
    cards = seat.hand & seat.led & TRUMPS
    when = seat.is_last & seat.declarer_wins & ~seat.winners.some & ~(cards & PLAIN).some
    return Fork(only(cards & (ACES | TWOS)), only(cards & POINT_CARDS), when)


@habit("defender", "follow")
def ruff_home_points(seat: TurnSight) -> PlayFork:
    """When you ruff the declarer's single card, use a trump 5, 10 or king."""
    return Fork(only(seat.winners & POINT_CARDS), only(seat.winners), seat.is_void & seat.declarer_wins)


@habit("defender", "follow", by="trick_points")
def go_up_with_a_joker(seat: TurnSight) -> PlayFork:
    """When the declarer is winning a trump trick and a partner plays after you, play your joker."""
    when = seat.is_trump_trick & seat.declarer_wins & ~seat.is_last
    return Fork(only(seat.winners.unpaired & JOKERS), when=when, by=seat.trick_points)


@habit("defender", "follow", by="cards_left")
def take_the_lead(seat: TurnSight) -> PlayFork:
    """As last to the declarer's single trump, win the trick even if it has no points."""
    when = seat.is_trump_trick & seat.declarer_wins & seat.is_last & (seat.trick_points == 0)
    return Fork(only(seat.winners), only(seat.losers), when, by=seat.cards_left)


@habit("defender", "follow", by="cards_left")
def keep_a_joker_for_last(seat: TurnSight) -> PlayFork:
    """In the last six cards, keep the top trump for the last trick, and not for one without points."""
    top = seat.masters & TRUMPS
    when = (seat.cards_left <= 6) & (top.size == 1) & seat.declarer_wins & (seat.trick_points == 0)
    return Fork(only(seat.playable - top), only(seat.winners & top.once), when, by=seat.cards_left)


@habit("defender", "follow", by="trumps")
def discard_toward_a_void(seat: TurnSight) -> PlayFork:
    """Discard from your shortest side suit."""
    short, long = (seat.sides & suit for suit in (seat.sides.shortest_suit(), seat.sides.longest_suit()))
    when = seat.is_void & seat.declarer_wins & ~seat.winners.some & (short.size < long.size)
    return Fork(only(short.unpaired & PLAIN), only(seat.sides - short), when, by=seat.trumps.size)


@habit("defender", "follow")
def keep_a_trump_pair(seat: TurnSight) -> PlayFork:
    """Follow a single trump with an unpaired card, even a higher one, and do not split a small pair."""
    small = seat.losers & seat.led & TRUMPS & PLAIN
    return Fork(
        only(small.unpaired), only(small.pairs), lowest_bits(small.unpaired.once) > lowest_bits(small.twice)
    )
