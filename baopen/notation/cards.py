"""Cards and suits from text."""

from collections import Counter
from collections.abc import Sized

from baopen.cards import BIT_OF, KITTY_SIZE, SUITS, Cards
from baopen.errors import InputError
from baopen.limits import MAX_TEXT_LENGTH
from baopen.messages import Message, message
from baopen.notation.grammar import read_cards
from baopen.notation.typed import Typed, checked_text, fold
from baopen.notation.words import SUIT_WORDS
from baopen.quoting import quoted

_MASK_OF = {name: 1 << bit for name, bit in BIT_OF.items()}
_SUIT_OF = {word.replace("_", ""): suit for suit, words in SUIT_WORDS.items() for word in words.split()}


def parse_cards(text: str | Cards) -> Cards:
    """Read cards in any notation: `SA SA HT`, `AsAsTh`, `♠AA ♥10`, `黑桃对A 红桃10`."""
    if isinstance(text, Cards):
        return text
    if (canonical := canonical_cards(text)) is not None:
        return canonical
    typed = Typed(text)
    seen: Counter[str] = Counter()
    for name, token in read_cards(typed):
        seen[name] += 1
        if seen[name] > 2:
            raise typed.error("notation.third_copy", token.start, token.end, card=name)
    return Cards.of(seen.elements())


def cards_in_order(text: str) -> list[str]:
    """The cards that `parse_cards` reads, in the order typed."""
    return [name for name, _ in read_cards(Typed(text))] if parse_cards(text) else []


def parse_exactly(text: str | Cards, size: int, what: Message) -> Cards:
    """Read `size` cards; `what` names them in an error ("the hand")."""
    try:
        cards = parse_cards(text)
    except InputError as error:
        raise InputError("notation.within", what=what, problem=error.message) from None
    check_size(cards, size, what)
    return cards


def check_size(cards: Sized, size: int, what: Message) -> None:
    if not cards and size:
        raise InputError("notation.no_cards", what=what, size=size)
    if len(cards) != size:
        raise InputError("notation.wrong_number", what=what, size=size, count=len(cards), cards=str(cards))


def parse_kitty(text: str | Cards) -> Cards:
    return parse_exactly(text, KITTY_SIZE, message("play.the_kitty"))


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
    word = fold(checked_text(text)).strip().strip("'\"“”‘’.。:").removeprefix("主").removesuffix("主").strip()
    if word not in _SUIT_OF:
        no_trump = word in ("n", "nt", "notrump", "no trump", "no-trump", "无", "無")
        raise InputError("notation.no_trump" if no_trump else "notation.unknown_suit", found=quoted(text))
    return _SUIT_OF[word]


def canonical_cards(text: object) -> Cards | None:
    """The quick way through canonical text, in which records and programs give millions of plays."""
    if not isinstance(text, str) or len(text) > MAX_TEXT_LENGTH:
        return None
    once = twice = 0
    for name in text.split():
        mask = _MASK_OF.get(name)
        if mask is None or twice & mask:
            return None
        twice |= once & mask
        once |= mask
    return Cards(once, twice)
