"""Cards as they are noted once the trump is known: `主QQ`, `♣Axxx`, or on a follow just `K10`."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache

from baopen.cards import SMALL_RANKS, SUITS, Cards
from baopen.errors import InputError
from baopen.messages import Message
from baopen.notation.cards import canonical_cards, check_size
from baopen.notation.grammar import read_cards
from baopen.notation.typed import Typed, checked_text
from baopen.notation.words import SMALL


@dataclass(frozen=True)
class NotedCards:
    """The cards that are `known`, and the suit of each that is only remembered as `small`."""

    known: Cards = field(default_factory=Cards)
    small: str = ""

    @classmethod
    def of(cls, names: Iterable[str]) -> "NotedCards":
        """From canonical names, in which a small club is `Cx`."""
        names = list(names)
        small = sorted((name[0] for name in names if name[1] == SMALL), key=SUITS.index)
        return cls(Cards.of(name for name in names if name[1] != SMALL), "".join(small))

    def __iter__(self) -> Iterator[str]:
        yield from self.known
        yield from (suit + SMALL for suit in self.small)

    def __len__(self) -> int:
        return len(self.known) + len(self.small)

    def __add__(self, other: "NotedCards") -> "NotedCards":
        return NotedCards.of([*self, *other])

    def __str__(self) -> str:
        return " ".join(self)


def parse_noted(text: str | Cards | NotedCards, trump: str, led: str | None = None) -> NotedCards:
    """Read cards in any notation. Ranks without a suit are of the suit `led`, if there is one."""
    if isinstance(text, NotedCards):
        return text
    if (canonical := text if isinstance(text, Cards) else canonical_cards(text)) is not None:
        return NotedCards(canonical)
    return _parse_text(checked_text(text), trump, led)


@lru_cache(maxsize=512)  # Each reading of a note, and each suggested change, reads the same plays again.
def _parse_text(text: str, trump: str, led: str | None) -> NotedCards:
    typed = Typed(text)
    seen: Counter[str] = Counter()
    for name, token in read_cards(typed, trump, led):
        seen[name] += 1
        if name[1] != SMALL and seen[name] > 2:
            raise typed.error("notation.third_copy", token.start, token.end, card=name)
        if name[1] == SMALL and token.copies > 1:
            raise typed.error("notation.pair_of_small", token.start, token.end)
        if sum(seen[name[0] + rank] for rank in SMALL + SMALL_RANKS) > 2 * len(SMALL_RANKS):
            raise typed.error("notation.too_many_small", token.start, token.end, most=2 * len(SMALL_RANKS))
    return NotedCards.of(seen.elements())


def parse_pile(text: str | Cards, trump: str, what: Message, size: int | None = None) -> NotedCards:
    """Read a hand, or the `size` cards of a kitty or bury; `what` names them in an error."""
    try:
        cards = parse_noted(text, trump)
    except InputError as error:
        raise InputError("notation.within", what=what, problem=error.message) from None
    if size is not None:
        check_size(cards, size, what)
    return cards


def parse_held(text: str | Cards, trump: str, lead: Cards | None = None) -> Cards:
    """Read cards that the user is about to play or bury, and so can see."""
    cards = parse_noted(text, trump, suit_led(lead, trump) if lead else None)
    if cards.small:
        raise InputError("notation.small_in_sight")
    return cards.known


def count_noted(text: str, led: str | None = None) -> int:
    """How many cards a text holds, whatever the trump; 0 if it is not cards alone."""
    try:
        return len(read_cards(Typed(text), SUITS[0], led))
    except InputError:
        return 0


def suit_led(lead: Cards | NotedCards, trump: str) -> str:
    """The suit of a follow that names none."""
    card = next(iter(lead))
    return card[0] if card[0] in SUITS and card[1] != "2" else trump
