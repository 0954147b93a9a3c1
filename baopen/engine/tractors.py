"""Finding tractors among pairs.

A *ladder* is a plane of pairs with the side 2s folded into one step, so that consecutive ranks are adjacent
bits. An *arrangement* lists the lengths of some tractors, longest first, four bits each from the low end.
"""

from baopen.cards import FIRST_TWO
from baopen.compiler.bits import (
    either,
    highest_bit,
    highest_index,
    in_any_lane,
    lowest_bit,
    lowest_index,
    popcount,
    select,
)
from baopen.compiler.jit import inlined, outlined
from baopen.engine.planes import BIG_JOKER, JOKERS, SIDE_TWOS, TRUMP_TWO, TWOS
from baopen.engine.state import TWOS_JOIN_NO_TRACTOR

SIDE_TWO_STEP = 1 << FIRST_TWO
BELOW_TWOS = SIDE_TWO_STEP - 1
FOLDED = 2  # bits saved by folding three side 2s into one step
BIG_JOKER_STEP = BIG_JOKER >> FOLDED
ANY_TOP = -1
NO_CUT = -1


@inlined
def ladder(pairs: int, options: int) -> int:
    joining = pairs & select(options & TWOS_JOIN_NO_TRACTOR, ~TWOS, -1)
    side_twos = select(joining & SIDE_TWOS, SIDE_TWO_STEP, 0)
    return (joining & BELOW_TWOS) | side_twos | ((joining & (TRUMP_TWO | JOKERS)) >> FOLDED)


@inlined
def pairs_on(steps: int, pairs: int) -> int:
    """The pairs that stand on some steps of their ladder. Of several pairs of side 2s, the first is taken."""
    side_two = select(steps & SIDE_TWO_STEP, lowest_bit(pairs & SIDE_TWOS), 0)
    return (steps & BELOW_TWOS) | side_two | ((steps << FOLDED) & (TRUMP_TWO | JOKERS))


@inlined
def has_tractor(pairs: int, options: int) -> bool:
    steps = ladder(pairs, options)
    return (steps & (steps << 1)) != 0


@inlined
def pairs_in_tractors(pairs: int, options: int) -> int:
    """The pairs that can be part of a tractor. Any pair of side 2s can, if one can."""
    steps = ladder(pairs, options)
    joined = steps & ((steps << 1) | (steps >> 1))
    return pairs_on(joined, pairs) | select(joined & SIDE_TWO_STEP, pairs & SIDE_TWOS, 0)


@inlined
def tractor_tops(pairs: int, length: int, options: int) -> int:
    """The steps on which a tractor of this length ends."""
    tops = ladder(pairs, options)
    for _ in range(length - 1):
        tops &= tops << 1
    return tops


@inlined
def tractor_under(top: int, length: int, pairs: int) -> int:
    """The pairs of a tractor, from its top step: 0100000 - 0000100 = 0011100 for top 0010000 and length 3."""
    return pairs_on((top << 1) - (top >> (length - 1)), pairs)


@outlined
def longest_tractor(pairs: int, options: int) -> int:
    """The pairs of the longest tractor, the highest on a tie; 0 if there is none."""
    tops = ladder(pairs, options)
    length = 1
    while in_any_lane(tops & (tops << 1)):
        longer = tops & (tops << 1)
        tops, length = either(longer, tops), length + (longer != 0)
    return select(length > 1, tractor_under(highest_bit(tops), length, pairs), 0)


@outlined
def arrangement_of_lead(pairs: int, options: int) -> int:
    arrangement = shift = 0
    while has_tractor(pairs, options):
        tractor = longest_tractor(pairs, options)
        arrangement |= popcount(tractor) << shift
        shift += 4
        pairs ^= tractor
    return arrangement


@outlined
def cut_tractors(pairs: int, arrangement: int, options: int, first_tops: int, high: bool) -> tuple[int, int]:
    """Cuts an arrangement out of some pairs, searching from the highest or from the lowest.

    Returns the pairs used, or NO_CUT, and the top step of the first tractor, which is among `first_tops`.
    """
    path = depth = 0  # the index of each top chosen so far, six bits each
    untried = ANY_TOP
    while True:
        left = pairs
        for piece in range(depth):
            left ^= tractor_under(1 << ((path >> (6 * piece)) & 63), (arrangement >> (4 * piece)) & 15, left)
        length = (arrangement >> (4 * depth)) & 15
        if length == 0:
            return pairs ^ left, 1 << (path & 63)
        tops = tractor_tops(left, length, options) & untried & (ANY_TOP if depth else first_tops)
        if tops:
            path |= (highest_index(tops) if high else lowest_index(tops)) << (6 * depth)
            depth += 1
            untried = ANY_TOP
        elif depth:
            depth -= 1
            failed = 1 << (path >> (6 * depth))
            path &= (1 << (6 * depth)) - 1
            untried = failed - 1 if high else -(failed << 1)
        else:
            return NO_CUT, 0


@outlined
def best_arrangement(pairs: int, led: int, options: int) -> int:
    """The best arrangement that some pairs hold and that fits within the tractors that were led."""
    room = 0  # the led tractors as runs of bits, so that fitting into them is cutting too
    lengths = led
    while lengths:
        room = (room << ((lengths & 15) + 1)) | ((1 << (lengths & 15)) - 1)
        lengths >>= 4
    best = shift = 0
    length = led & 15
    while length > 1:
        wider = best | (length << shift)
        if (
            cut_tractors(pairs, wider, options, ANY_TOP, True)[0] != NO_CUT
            and cut_tractors(room, wider, options, ANY_TOP, True)[0] != NO_CUT
        ):
            best = wider
            shift += 4
        else:
            length -= 1
    return best
