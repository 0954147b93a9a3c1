"""The rules of play for Python callers, one play at a time. Cards are in the natural layout."""

from baopen.cards import SEATS
from baopen.engine.jit import kernel
from baopen.engine.planes import Ints, Planes, load, natural, store, with_trump
from baopen.engine.scoring import Outcome, Price, outcome_of, price_of
from baopen.engine.table import Tables, new_hands, start_deal
from baopen.engine.tricks import LEGAL, fault_of, make_play


@kernel
def open_table(tables: Tables, options: int, hand_size: int) -> None:
    start_deal(tables[0], options, hand_size)


@kernel
def try_play(tables: Tables, held: Ints, trump: int, once: int, twice: int) -> tuple[int, int, int]:
    """Makes the play if it is legal. Returns the fault, and the planes of what stood."""
    table, hands = tables[0], new_hands()
    for seat in range(SEATS):
        store(hands.cards, seat, with_trump(load(held, seat), trump))
    seat, play = table.turn, with_trump(Planes(once, twice), trump)
    fault = fault_of(table, load(hands.cards, seat), play)
    if fault != LEGAL:
        return fault, 0, 0
    stood = natural(make_play(table, hands, play), trump)
    store(held, seat, natural(load(hands.cards, seat), trump))
    return LEGAL, stood.once, stood.twice


@kernel
def final_outcome(tables: Tables, trump: int, buried_once: int, buried_twice: int) -> Outcome:
    return outcome_of(tables[0], with_trump(Planes(buried_once, buried_twice), trump))


@kernel
def price(outcome: Outcome, options: int) -> Price:
    return price_of(outcome, options)
