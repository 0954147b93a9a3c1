"""The `random` player: every legal play and bury can come up, failing throws too."""

from baopen.cards import KITTY_SIZE
from baopen.compiler.bits import draw, popcount
from baopen.compiler.jit import outlined
from baopen.engine.dealing import below, random_bit, random_cards
from baopen.engine.planes import Planes, add, count, one_card, remove, suit_mask, suit_of, within
from baopen.engine.table import Table
from baopen.engine.tractors import best_arrangement
from baopen.players.picks import tractors_due

ARRANGEMENT_TRIES = 8
SINGLE_LEAD, PAIRS_LEAD, ANY_LEAD = range(3)


@outlined
def _some_of(cards: Planes, number: int, key: int) -> Planes:
    return random_cards(cards, number, key)


@outlined
def random_bury(cards: Planes, key: int) -> Planes:
    return _some_of(cards, KITTY_SIZE, key)


@outlined
def _lead(hand: Planes, key: int) -> Planes:
    card = random_bit(hand.once, draw(key, 0))
    held = within(hand, suit_mask(suit_of(card)))
    shape = below(draw(key, 1), 3)
    if shape == PAIRS_LEAD and held.twice:
        pairs = _some_of(
            one_card(held.twice), 1 + below(draw(key, 2), popcount(held.twice)), draw(key, 3)
        ).once
        return Planes(pairs, pairs)
    if shape == ANY_LEAD:
        return _some_of(held, 1 + below(draw(key, 2), count(held)), draw(key, 3))
    return one_card(card)


@outlined
def _pairs_due(table: Table, pairs: int, key: int) -> int:
    number = min(table.lead_pairs, popcount(pairs))
    due = best_arrangement(pairs, table.lead_tractors, table.options)
    for attempt in range(ARRANGEMENT_TRIES):
        chosen = _some_of(one_card(pairs), number, draw(key, attempt)).once
        if best_arrangement(chosen, table.lead_tractors, table.options) == due:
            return chosen
    chosen = tractors_due(table, pairs, (key & 1) == 1)
    return chosen | _some_of(one_card(pairs ^ chosen), number - popcount(chosen), key).once


@outlined
def random_play(table: Table, hand: Planes, key: int) -> Planes:
    if table.position == 0:
        return _lead(hand, key)
    held = within(hand, suit_mask(table.lead_suit))
    if count(held) <= table.lead_size:
        return add(held, _some_of(remove(hand, held), table.lead_size - count(held), key))
    pairs = _pairs_due(table, held.twice, draw(key, 0))
    singles = _some_of(within(held, ~pairs), table.lead_size - 2 * popcount(pairs), draw(key, 1))
    return add(Planes(pairs, pairs), singles)
