"""Eight integers that kernels treat as one, so that eight decisions cost the work of one.

The operators and the functions of `bits` take lanes as they take an int, and spread a plain int over all
lanes. So any helper without a branch serves both. A comparison gives lanes of 0 and 1.

Lanes are *wide*, of 64 bits, or *narrow*, of 32 of which 24 may be set. Comparisons, counts and indices are
narrow, and so is what is worked out from those and plain ints. A plain int that is shifted is wide.
"""

from baopen.compiler.callees import built_in

LANES = 8


@built_in
def lanes_at(address: int) -> int:
    """The eight words there."""
