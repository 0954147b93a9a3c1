"""Bit tricks that numba lacks, each an instruction or a few. They take ints or lanes.

Lanes are eight integers that kernels treat as one, so that eight decisions cost the work of one. The
operators and these functions take lanes as they take an int, and spread a plain int over all lanes. So any
helper without a branch serves both. A comparison gives lanes of 0 and 1. A helper may still skip work that
no lane needs, with `in_any_lane`, and loop as long as the lane that needs the `most` steps.

Lanes are *wide*, of 64 bits, or *narrow*, of 32 of which 24 may be set. Comparisons, counts and indices are
narrow, and so is any result of narrow lanes and plain ints, except that a plain int shifted by lanes is wide.
"""

import os

from baopen.compiler.callees import built_in

LANES = int(os.environ.get("BAOPEN_LANES", 8))  # The site is built with 4. Results are the same.


@built_in
def popcount(bits: int) -> int:
    """How many bits are set."""


@built_in
def lowest_index(bits: int) -> int:
    """The index of the lowest bit, or 64 if there is none."""


@built_in
def highest_index(bits: int) -> int:
    """The index of the highest bit, or 0 if there is none."""


@built_in
def lowest_bit(bits: int) -> int:
    """The lowest set bit alone, or 0."""


@built_in
def highest_bit(bits: int) -> int:
    """The highest set bit alone, or 0."""


@built_in
def select(condition: int, chosen: int, otherwise: int) -> int:
    """`chosen if condition else otherwise` with no branch, since cards are hard to predict."""


@built_in
def either(first: int, second: int) -> int:
    """`first or second` with no branch."""


@built_in
def draw(key: int, number: int) -> int:
    """The `number`th 64 random bits of `key`, by SplitMix64. The result can serve as a new key."""


@built_in
def narrow(bits: int) -> int:
    """Cuts wide lanes to narrow ones. An int stays as it is."""


@built_in
def unsigned(index: int) -> int:
    """An index that cannot count from the end, which saves numba's test for that."""


@built_in
def word_at(address: int) -> int:
    """The 64 bits at an address."""


@built_in
def pair_at(address: int, row: int) -> tuple[int, int]:
    """For each lane, a row of the array [row, 2] at its own address."""


@built_in
def keep_pair(address: int, row: int, first: int, second: int) -> None:
    """Writes what `pair_at` reads."""


@built_in
def prefetch(address: int) -> None:
    """Starts bringing a cache line in."""


@built_in
def trace(number: int) -> None:
    """Writes a line to standard output, for debugging: kernels cannot `print`."""


@built_in
def lanes_at(address: int) -> int:
    """A word for each lane, from an address on."""


@built_in
def keep_lanes(address: int, words: int) -> None:
    """Writes what `lanes_at` reads."""


@built_in
def lane_numbers() -> int:
    """Lanes of 0, 1, 2 and so on."""


@built_in
def in_any_lane(condition: int) -> bool:
    """Whether some lane is not 0."""


@built_in
def most(numbers: int) -> int:
    """The largest number in any lane, as a plain int."""
