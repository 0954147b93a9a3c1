"""Cards as a multiset of two bit planes: the cards held at least once, and those held twice.

    bit   0-11   14-25   28-39   42-53   54  55  56  57   58  59
          S3-SA  H3-HA   C3-CA   D3-DA   S2  H2  C2  D2   LJ  BJ

This natural layout is the engine's layout with diamonds as trump.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from operator import index

from baopen.errors import InputError
from baopen.quoting import quoted

SUITS = ("S", "H", "C", "D")
RANKS = "3456789TJQKA"
SMALL_RANKS = "346789"  # the ranks that a note may write as x
SUIT_STRIDE = 14
FIRST_TWO = 54
HAND_SIZE = 25
KITTY_SIZE = 8
SEATS = 4

BIT_OF = {
    **{suit + rank: SUIT_STRIDE * s + r for s, suit in enumerate(SUITS) for r, rank in enumerate(RANKS)},
    **{suit + "2": FIRST_TWO + s for s, suit in enumerate(SUITS)},
    "LJ": 58,
    "BJ": 59,
}
# As players hold them: the cards that are always trumps, then each suit from the top.
HELD_ORDER = ("BJ", "LJ", *(s + "2" for s in SUITS), *(s + r for s in SUITS for r in reversed(RANKS)))
POINTS_OF_RANK = {"5": 5, "T": 10, "K": 10}

COMMON_PLAYS = 16_384  # Records hold millions of plays, nearly all of them among so many.
# Each of the 108 cards in held order, with its bit in `once | twice << 64`.
_COPIES = [(card, 1 << (BIT_OF[card] + shift)) for card in HELD_ORDER for shift in (0, 64)]
# A run of six cards with their copies can be held in only 3**6 ways, so its text is looked up.
_RUNS = [sum(bit for _, bit in _COPIES[at : at + 12]) for at in range(0, len(_COPIES), 12)]
_UNUSED_BITS = ~sum(1 << bit for bit in BIT_OF.values())


def _mask_of(name: str) -> int:
    try:
        return 1 << BIT_OF[name]
    except (KeyError, TypeError):
        raise InputError("values.not_a_card", found=quoted(name)) from None


@cache
def _text_of_run(held: int) -> str:
    return " ".join([card for card, bit in _COPIES if held & bit])


class _KeepsText:
    """Gives `Cards` a slot for their text. It is no field, so it is never compared, copied or stored."""

    __slots__ = ("_text",)


@dataclass(frozen=True, slots=True, init=False, repr=False)
class Cards(_KeepsText):
    """Some of the 108 cards. Iterating gives canonical names in held order, and `str()` joins them."""

    once: int = 0
    twice: int = 0

    def __init__(self, once: int = 0, twice: int = 0) -> None:
        # Kernels trust their cards: a bit that stands for no card could make a kernel loop forever.
        try:
            once, twice = index(once), index(twice)
        except TypeError:
            raise InputError("values.not_planes", found=quoted((once, twice))) from None
        if once & _UNUSED_BITS or twice & ~once:
            raise InputError("values.not_planes", found=quoted((once, twice)))
        _set_once(self, once)
        _set_twice(self, twice)
        _set_text(self, "")  # A copy leaves this slot unset, which works but is slow to read.

    @classmethod
    def of(cls, names: Iterable[str]) -> "Cards":
        """Cards from canonical names; `parse_cards` reads what users type."""
        once = twice = 0
        for name in names:
            bit = _mask_of(name)
            if twice & bit:
                raise InputError("cards.third_copy", card=name)
            twice |= once & bit
            once |= bit
        return cls(once, twice)

    @classmethod
    def from_planes(cls, planes: Iterable[int]) -> "Cards":
        once, twice = planes
        return cls(int(once), int(twice))

    @property
    def planes(self) -> tuple[int, int]:
        return self.once, self.twice

    @property
    def small(self) -> str:
        """The suit of each card that is only known to be small. Only a note has such cards."""
        return ""

    @property
    def known(self) -> "Cards":
        """These cards without the `small` ones."""
        return self

    @property
    def points(self) -> int:
        return sum(POINTS_OF_RANK.get(card[1], 0) for card in self)

    def in_suit(self, suit: str | None, trump: str | None) -> "Cards":
        """The cards of a side suit or, if `suit` is None, the trumps, including all jokers and 2s."""
        of_its_ranks = ((1 << len(RANKS)) - 1) << (SUIT_STRIDE * SUITS.index(suit or trump))
        mask = of_its_ranks if suit else of_its_ranks | (-1 << FIRST_TWO)
        return Cards(self.once & mask, self.twice & mask)

    def count(self, card: str) -> int:
        return sum(bool(plane & _mask_of(card)) for plane in self.planes)

    def __iter__(self) -> Iterator[str]:
        return iter(str(self).split())

    def __len__(self) -> int:
        return self.once.bit_count() + self.twice.bit_count()

    def __add__(self, other: "Cards") -> "Cards":
        if third := (self.twice & other.once) | (self.once & other.twice):
            raise InputError("cards.third_copy", card=next(iter(Cards(third))))
        return Cards(self.once | other.once, self.twice | other.twice | (self.once & other.once))

    def __sub__(self, other: "Cards") -> "Cards":
        """These cards without the cards of `other`. Cards that only `other` holds are ignored."""
        return Cards((self.once & ~other.once) | (self.twice & ~other.twice), self.twice & ~other.once)

    def __le__(self, other: "Cards") -> bool:
        return not (self.once & ~other.once or self.twice & ~other.twice)

    def __str__(self) -> str:
        if not (text := getattr(self, "_text", "")):
            both = self.once | self.twice << 64
            text = " ".join([_text_of_run(held) for run in _RUNS if (held := both & run)])
            _set_text(self, text)
        return text

    def __repr__(self) -> str:
        return f"<Cards {self}>"


def texts_of(plays: Sequence[object]) -> list[str]:
    """`str` of many plays, with no call in Python for those that have kept their text."""
    return [getattr(play, "_text", "") or str(play) for play in plays]


# `Cards` are frozen, so their slots are set through these.
_set_once, _set_twice, _set_text = (getattr(Cards, name).__set__ for name in ("once", "twice", "_text"))
DECK = Cards.of(HELD_ORDER * 2)
shared_cards = lru_cache(COMMON_PLAYS)(Cards)  # quicker than making the same play, and its text, again
