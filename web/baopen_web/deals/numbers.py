"""The number that brings a deal back: its seed, a dash, and a digit for each of the other choices.

The digits are the first bidder, the bots, and the value of each rule option. Those at the end that are 0 are
left out, so that an option which is added later changes no number.
"""

import re
from typing import NamedTuple, Self

from baopen.cards import SEATS
from baopen.errors import InputError
from baopen.limits import MAX_SEED
from baopen.notation import parse_count
from baopen.notation.typed import fold
from baopen.quoting import quoted
from baopen.rules import OPTIONS, Rules

# People have written these digits down, so a new strength goes at the end.
STRENGTH_DIGITS = ("default", "basic", "level1", "level2", "level3", "level4", "search")
_CHOICES = (range(SEATS), STRENGTH_DIGITS, *OPTIONS.values())
_NUMBER = re.compile(r"\s*([0-9]+)\s*[-–—.\s]\s*([0-9]{2,})\s*")


class DealNumber(NamedTuple):
    seed: int
    first_bidder: int
    strength: str
    rules: Rules

    @classmethod
    def read(cls, text: str) -> Self | None:
        """Gives None for a text that is not of this form, such as a bare seed."""
        if not (found := _NUMBER.fullmatch(fold(text))):
            return None
        digits = [int(digit) for digit in found[2].ljust(len(_CHOICES), "0")]
        if len(digits) > len(_CHOICES) or any(at >= len(of) for at, of in zip(digits, _CHOICES, strict=True)):
            raise InputError("web.bad_number", found=quoted(text.strip()))
        first_bidder, strength, *options = digits
        rules = {option: OPTIONS[option][at] for option, at in zip(OPTIONS, options, strict=True)}
        seed = parse_count(found[1], highest=MAX_SEED)
        return cls(seed, first_bidder, STRENGTH_DIGITS[strength], Rules.from_dict(rules))

    def __str__(self) -> str:
        options = "".join(str(values.index(getattr(self.rules, name))) for name, values in OPTIONS.items())
        return f"{self.seed}-{self.first_bidder}{STRENGTH_DIGITS.index(self.strength)}{options.rstrip('0')}"
