"""Fair dealing of the cards that are not known."""

from typing import Annotated

from baopen.cards import HAND_SIZE, KITTY_SIZE, SEATS
from baopen.engine.bits import lowest_bit
from baopen.engine.chance import below, draw
from baopen.engine.jit import inlined
from baopen.engine.planes import DECK, NO_CARDS, Ints, Planes, add, count, one_card, remove, store
from baopen.engine.records import on_stack

KITTY = SEATS


class Pack:
    cards: Annotated[Ints, (SEATS * HAND_SIZE + KITTY_SIZE,)]


new_pack = on_stack(Pack)


@inlined
def _stack(pack: Pack, cards: Planes) -> int:
    size = 0
    for plane in cards:
        while plane:
            pack.cards[size] = lowest_bit(plane)
            plane &= plane - 1
            size += 1
    return size


@inlined
def _take(pack: Pack, size: int, number: int, key: int) -> Planes:
    """Draws cards at random from the first `size` of the pack, and closes the gaps."""
    taken = NO_CARDS
    for last in range(size - 1, size - 1 - number, -1):
        place = below(draw(key, last), last + 1)
        taken = add(taken, one_card(pack.cards[place]))
        pack.cards[place] = pack.cards[last]
    return taken


@inlined
def deal_around(known: Planes, key: int, deal: Ints) -> None:
    """Fills four hands and the kitty. `known` is nothing, seat 0's hand, or that and the kitty."""
    pack = new_pack()
    rest = remove(Planes(DECK, DECK), known)
    hand, kitty = known, NO_CARDS
    if count(known) > HAND_SIZE:
        for _ in range(KITTY_SIZE):
            card = one_card(lowest_bit(hand.once))
            hand, kitty = remove(hand, card), add(kitty, card)
    size = _stack(pack, rest)
    for row in 0, KITTY, 1, 2:
        cards = hand if row == 0 else kitty if row == KITTY else NO_CARDS
        if cards.once == 0:
            number = KITTY_SIZE if row == KITTY else HAND_SIZE
            cards = _take(pack, size, number, key)
            size -= number
            rest = remove(rest, cards)
        store(deal, row, cards)
    store(deal, 3, rest)
