"""The few sensible plays that the learned player chooses among. All are legal; a throw may fail."""

from typing import Annotated

from baopen.engine.bits import highest_bit, lowest_bit, popcount, select
from baopen.engine.jit import inlined
from baopen.engine.planes import (
    ACES,
    DECK,
    FIVES,
    POINT_CARDS,
    SIDES,
    TENS_AND_KINGS,
    TRUMP_SUIT,
    TRUMPS,
    Ints,
    Planes,
    above,
    count,
    one_card,
    ranks,
    remove,
    suit_mask,
    within,
)
from baopen.engine.records import on_stack
from baopen.engine.table import Table
from baopen.engine.tractors import has_tractor, longest_tractor
from baopen.players.picks import CHEAP, HIGH, PLAIN, RICH, WINNING, cheapest, discards, match_lead

MAX_CANDIDATES = 64
SIDE_THREES = ranks("3") & SIDES
ABOVE_SIDE_ACES = (ACES & SIDES) << 1
ABOVE_TRUMP_POINTS = TRUMPS & -(ACES & TRUMPS)


class Candidates:
    size: int
    once: Annotated[Ints, (MAX_CANDIDATES,)]
    twice: Annotated[Ints, (MAX_CANDIDATES,)]
    values: Annotated[Ints, (MAX_CANDIDATES,)]


new_candidates = on_stack(Candidates)


@inlined
def candidate(candidates: Candidates, place: int) -> Planes:
    place &= MAX_CANDIDATES - 1
    return Planes(candidates.once[place], candidates.twice[place])


@inlined
def _offer(candidates: Candidates, play: Planes, wanted: int) -> None:
    place = candidates.size & MAX_CANDIDATES - 1
    candidates.once[place], candidates.twice[place] = play
    candidates.size += wanted != 0


@inlined
def _offer_new(candidates: Candidates, play: Planes) -> None:
    new = True
    for place in range(candidates.size):
        other = candidate(candidates, place)
        new &= other.once ^ play.once | other.twice ^ play.twice != 0
    _offer(candidates, play, new)


@inlined
def _offer_unlike(candidates: Candidates, card: int, offered: int, copies: int) -> int:
    """Offers a single, or with `copies` all ones a pair, unless it is among those offered."""
    _offer(candidates, Planes(card, card & copies), card & ~offered)
    return offered | card


@inlined
def offer_leads(candidates: Candidates, held: Planes, masters: Planes, options: int) -> None:
    """Leads from one suit. `masters` are the ranks at which a single, and a pair, cannot be beaten."""
    loose = held.once & ~held.twice
    offered = _offer_unlike(candidates, cheapest(held), 0, 0)
    offered = _offer_unlike(candidates, highest_bit(loose | held.once & TRUMPS), offered, 0)
    offered = _offer_unlike(candidates, lowest_bit(loose & masters.once), offered, 0)
    offered = _offer_unlike(candidates, highest_bit(loose & POINT_CARDS), offered, 0)
    _offer_unlike(candidates, lowest_bit(loose & ABOVE_TRUMP_POINTS), offered, 0)
    top_pair = highest_bit(held.twice)
    _offer_unlike(candidates, lowest_bit(held.twice), _offer_unlike(candidates, top_pair, 0, -1), -1)

    tractor = longest_tractor(held.twice, options) if has_tractor(held.twice, options) else 0
    _offer(candidates, Planes(tractor, tractor), tractor)
    singles = loose & masters.once
    safe_pairs = held.twice & masters.twice | tractor
    previous = tractor
    for pairs in safe_pairs, safe_pairs | highest_bit(held.twice & ~safe_pairs), held.twice:
        throw = singles | pairs
        _offer(candidates, Planes(throw, pairs), (throw & throw - 1 != 0) & (throw != previous))
        previous = throw


@inlined
def _lowest_of_each_side_suit(cards: int) -> int:
    return cards & SIDES & ~((cards & SIDES | ABOVE_SIDE_ACES) - SIDE_THREES)


@inlined
def _single_discards(cards: Planes) -> int:
    return (
        _lowest_of_each_side_suit(cards.once)
        | _lowest_of_each_side_suit(cards.once & ~cards.twice & PLAIN)
        | _lowest_of_each_side_suit(cards.once & TENS_AND_KINGS)
        | cards.once & SIDES & FIVES
    )


@inlined
def _contenders(cards: Planes, masters: int, winning_rank: int) -> int:
    """Cards of one suit worth playing in it: the cheapest, the points, and each way to win."""
    winners = cards.once & above(winning_rank)
    return (
        cheapest(cards)
        | cards.once & POINT_CARDS
        | cheapest(within(cards, winners))
        | lowest_bit(winners & ABOVE_TRUMP_POINTS)
        | lowest_bit(winners & masters)
        | select(winners & masters, 0, highest_bit(winners))
    )


@inlined
def _offer_each(candidates: Candidates, cards: int, copies: int) -> None:
    while cards:
        card = lowest_bit(cards)
        _offer(candidates, Planes(card, card & copies), card)
        cards ^= card


@inlined
def _offer_matches(candidates: Candidates, table: Table, suit_cards: Planes) -> None:
    deciding = select(table.lead_pairs, suit_cards.twice, suit_cards.once) & above(table.winning_rank)
    if deciding:
        styles = HIGH + 1
    else:
        styles = WINNING if suit_cards.once & POINT_CARDS else RICH
    for style in range(CHEAP, styles):
        _offer_new(candidates, match_lead(table, suit_cards, style))


@inlined
def offer_follows(candidates: Candidates, table: Table, hand: Planes, masters: int) -> Planes:
    """Returns the cards that must go in any case, which the candidates leave out."""
    held = within(hand, suit_mask(table.lead_suit))
    short = table.lead_size - count(held)
    forced = within(held, select(short > 0, DECK, 0))
    rest = remove(hand, held)
    trumps = within(rest, TRUMPS)
    if table.lead_size == 1 or short == 1:
        may_trump = (held.once == 0) | (rest.once & SIDES == 0)
        pool = Planes(select(short > 0, trumps.once, held.once), select(short > 0, trumps.twice, held.twice))
        in_suit = select((short < 0) | may_trump, _contenders(pool, masters, table.winning_rank), 0)
        _offer_each(candidates, in_suit | select(short > 0, _single_discards(rest), 0), 0)
    elif short < 0:
        if table.lead_size == 2 and table.lead_pairs and held.twice:
            _offer_each(candidates, _contenders(one_card(held.twice), masters, table.winning_rank), -1)
        else:
            _offer_matches(candidates, table, held)
    else:
        _offer_discards(candidates, rest, short)
        if (held.once == 0) & (count(trumps) >= short) & (popcount(trumps.twice) >= table.lead_pairs):
            _offer_matches(candidates, table, trumps)
    return forced


@inlined
def _offer_discards(candidates: Candidates, cards: Planes, number: int) -> None:
    """The cheapest, the richest, and those that go furthest toward a void in each side suit."""
    _offer(candidates, discards(cards, number, CHEAP, DECK), 1)
    if cards.once & POINT_CARDS:
        _offer_new(candidates, discards(cards, number, RICH, DECK))
    for suit in range(TRUMP_SUIT):
        if cards.once & suit_mask(suit):
            _offer_new(candidates, discards(cards, number, CHEAP, suit_mask(suit)))
