"""Cards and suits from text. Once the trump is known, a note may also write `主QQ`, `♣Axxx` or just `K10`."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from types import NoneType
from typing import Any

from baopen.cards import BIT_OF, COMMON_PLAYS, KITTY_SIZE, SMALL_RANKS, SUITS, Cards
from baopen.errors import InputError, or_none
from baopen.limits import MAX_TEXT_LENGTH
from baopen.messages import Message, message
from baopen.notation.grammar import SMALL, SUIT_WORDS, read_cards
from baopen.notation.typed import Typed, checked_text, fold
from baopen.quoting import quoted

_MASK_OF = {name: 1 << bit for name, bit in BIT_OF.items()}
_SUIT_OF = {word.replace("_", ""): suit for suit, words in SUIT_WORDS.items() for word in words.split()}


def parse_cards(text: str | Cards) -> Cards:
    """Read cards in any notation: `SA SA HT`, `AsAsTh`, `♠AA ♥10`, `黑桃对A 红桃10`."""
    return text if isinstance(text, Cards) else parse_noted(text, None)


def cards_in_order(text: str) -> list[str]:
    """The cards that `parse_cards` reads, in the order typed."""
    return [name for name, _ in read_cards(Typed(text))] if parse_cards(text) else []


def parse_exactly(text: str | Cards, size: int, what: Message) -> Cards:
    """Read `size` cards; `what` names them in an error ("the hand")."""
    return parse_pile(text, None, what, size)


def parse_pile(text: str | Cards, trump: str | None, what: Message, size: int | None = None) -> Cards:
    """Read a hand, or the `size` cards of a kitty or bury, as `parse_noted` does."""
    try:
        cards = parse_noted(text, trump)
    except InputError as error:
        raise InputError("notation.within", what=what, problem=error.message) from None
    if size is None or len(cards) == size:
        return cards
    if not cards:
        raise InputError("notation.no_cards", what=what, size=size)
    raise InputError("notation.wrong_number", what=what, size=size, count=len(cards), cards=str(cards))


def parse_bury(text: str | Cards) -> Cards:
    return parse_exactly(text, KITTY_SIZE, message("play.the_bury"))


def card_warnings(text: str | Cards) -> list[Message]:
    """Doubts about a text that `parse_cards` accepts."""
    if isinstance(text, Cards):
        return []
    typed = Typed(text)
    if "bj" not in typed.folded or "sj" not in typed.folded:
        return []
    cards = read_cards(typed, SUITS[0])  # With some trump, the hand of a note is read too.
    spelled = {(name, typed.folded[token.end - 2 : token.end]) for name, token in cards}
    # Elsewhere BJ and SJ stand for the big and the small joker.
    if {("BJ", "bj"), ("SJ", "sj")} <= spelled and all(name != "LJ" for name, _ in cards):
        return [message("notation.spade_jack")]
    return []


def parse_suit(text: str) -> str:
    """Read a suit (`h`, `hearts`, `♥`, `红桃`) as its letter."""
    if isinstance(text, str) and text in SUITS:
        return text
    word = fold(checked_text(text)).strip().strip("'\"“”‘’.。:").removeprefix("主").removesuffix("主").strip()
    if word not in _SUIT_OF:
        no_trump = word in ("n", "nt", "notrump", "no trump", "no-trump", "无", "無")
        raise InputError("notation.no_trump" if no_trump else "notation.unknown_suit", found=quoted(text))
    return _SUIT_OF[word]


def canonical_cards(text: object) -> Cards | None:
    """The quick way through canonical text, in which records and programs give millions of plays."""
    return _canonical_cards(text) if isinstance(text, str) and len(text) <= MAX_TEXT_LENGTH else None


def canonical_plays(texts: Sequence[Any]) -> list[Cards] | None:
    """`canonical_cards` for many texts at once; None unless all are canonical."""
    if set(map(type, texts)) != {str} or len("".join(texts)) > MAX_TEXT_LENGTH:
        return None
    plays: list[Any] = list(map(_canonical_cards, texts))
    return None if NoneType in map(type, plays) else plays


@lru_cache(COMMON_PLAYS)
def _canonical_cards(text: str) -> Cards | None:
    try:
        masks = list(map(_MASK_OF.__getitem__, text.split()))
    except KeyError:
        return None
    once = sum(set(masks))
    twice = sum(masks) - once
    if once.bit_count() + twice.bit_count() < len(masks):  # A third copy has carried.
        return None
    return Cards(once, twice)


@dataclass(frozen=True, slots=True, repr=False)
class _CardsWithSmall(Cards):
    """Cards of which a note writes some as x. The planes, and so all arithmetic, hold only the others."""

    small: str = ""

    @property
    def known(self) -> Cards:
        return Cards(self.once, self.twice)

    def __iter__(self) -> Iterator[str]:
        yield from self.known
        yield from (suit + SMALL for suit in self.small)

    def __str__(self) -> str:
        return " ".join(self)

    def __len__(self) -> int:
        return len(self.known) + len(self.small)


def noted_cards(names: Iterable[str]) -> Cards:
    """Cards from canonical names, in which a small club is `Cx`."""
    names = list(names)
    known = Cards.of(name for name in names if name[1] != SMALL)
    small = sorted((name[0] for name in names if name[1] == SMALL), key=SUITS.index)
    return _CardsWithSmall(*known.planes, "".join(small)) if small else known


def parse_noted(text: str | Cards, trump: str | None, led: str | None = None) -> Cards:
    """Read cards, with 主 and x if there is a `trump`. Ranks without a suit are of any suit `led`."""
    canonical = text if isinstance(text, Cards) else canonical_cards(text)
    return _parse_text(checked_text(text), trump, led) if canonical is None else canonical


@lru_cache(maxsize=512)  # Each reading of a note, and each suggested change, reads the same plays again.
def _parse_text(text: str, trump: str | None, led: str | None) -> Cards:
    typed = Typed(text)
    seen: Counter[str] = Counter()
    cards = read_cards(typed, trump, led)
    has_small = any(name[1] == SMALL for name, _ in cards)
    for name, token in cards:
        seen[name] += 1
        if has_small and token.copies > 1 and typed.folded.startswith("x2", token.end):
            raise typed.error("notation.pair_or_small", token.start, token.end + 2)
        if name[1] != SMALL and seen[name] > 2:
            raise typed.error("notation.third_copy", token.start, token.end, card=name)
        if name[1] == SMALL and token.copies > 1:
            raise typed.error("notation.pair_of_small", token.start, token.end)
        if has_small and sum(seen[name[0] + rank] for rank in SMALL + SMALL_RANKS) > 2 * len(SMALL_RANKS):
            raise typed.error("notation.too_many_small", token.start, token.end, most=2 * len(SMALL_RANKS))
    return noted_cards(seen.elements())


def parse_held(text: str | Cards, trump: str, lead: Cards | None = None) -> Cards:
    """Read cards that the user is about to play or bury, and so can see."""
    cards = parse_noted(text, trump, suit_led(lead, trump) if lead else None)
    if cards.small:
        raise InputError("notation.small_in_sight")
    return cards


def count_noted(text: str, led: str | None = None) -> int:
    """How many cards a text holds, whatever the trump; 0 if it is not cards alone."""
    return len(or_none(lambda: read_cards(Typed(text), SUITS[0], led)) or ())


def suit_led(lead: Cards, trump: str) -> str:
    """The suit of a follow that names none."""
    card = next(iter(lead))
    return card[0] if card[0] in SUITS and card[1] != "2" else trump
