"""The words of card notation, and its grammar: which suit each rank belongs to, and what "pair" doubles.

Spellings are in folded form. In a spelling, `_` stands where a word may be broken: by a space or hyphen in
English, or by a line's end.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache
from itertools import groupby

from baopen.notation.typed import Typed, fold


class Kind(Enum):
    SUIT = auto()
    RANK = auto()
    CARD = auto()  # needs no suit beside it: a joker, or the picture of a card
    PAIR = auto()  # 对, before or after its card
    TWICE = auto()  # ×2, after its card
    VOID = auto()
    COLON = auto()
    GAP = auto()
    REFUSED = auto()


SUIT_WORDS = {
    "S": "s spade spades ♠ ♤ 黑_桃 黑 黑心 葵扇",
    "H": "h heart hearts ♥ ♡ ❤ 红_桃 紅_桃 红心 紅_心 爱心 愛心 红 紅",
    "C": "c club clubs ♣ ♧ 梅_花 草花 黑梅 梅 草 花",
    "D": "d diamond diamonds ♦ ♢ ◆ ◇ 方_块 方_塊 方片 方砖 方磚 方角 红方 紅方 阶砖 階磚 菱形 方 片",
}
_RANK_WORDS = {
    **{digit: f"{digit} {numeral}" for digit, numeral in zip("23456789", "二三四五六七八九", strict=True)},
    "T": "t 10 0 十 ten",
    "J": "j 勾 钩 鉤 丁 jack",
    "Q": "q 圈 皮蛋 queen",
    "K": "k 老k king",
    "A": "a 尖 ace",
}
_JOKER_NOUNS = ("王", "鬼", "怪", "猫", "貓", "司令")
_JOKER_WORDS = {
    # The stars are the jokers' pips on baopen's pages.
    "BJ": "bj dw big_joker bj_★ 大_★ " + " ".join(f"大_{noun} 正{noun}" for noun in _JOKER_NOUNS),
    "LJ": "lj xw little_joker small_joker lj_☆ 小_☆ "
    + " ".join(f"小_{noun} 副{noun}" for noun in _JOKER_NOUNS),
    "BJ LJ": " ".join(f"大小{noun} 正副{noun}" for noun in _JOKER_NOUNS),
}
# Unicode's playing cards have a knight between the jack and the queen.
_PICTURES = {
    suit + rank: chr(ace + step)
    for suit, ace in {"S": 0x1F0A1, "H": 0x1F0B1, "D": 0x1F0C1, "C": 0x1F0D1}.items()
    for step, rank in enumerate("A23456789TJ-QK")
    if rank != "-"
}
_REFUSED_WORDS = {
    "notation.which_joker": "joker jokers jk 双王 雙王 红王 紅王 黑王 " + " ".join(_JOKER_NOUNS),
    "notation.joker_picture": "🃏 🂿 🃟",
    "notation.red_joker": "rj",
    "notation.says_no_suit": "主 副 正 主2 副2 正2 主二 副二 正二 桃",
    "notation.no_such_rank": "1 11 12 13 14",
}
SMALL, _TRUMP = "x", "trump"
_WORDS = {
    Kind.SUIT: SUIT_WORDS,
    Kind.RANK: _RANK_WORDS,
    Kind.CARD: _JOKER_WORDS | _PICTURES,
    Kind.PAIR: {"": "对 對 一对 一對 1对 1對 两张 兩張 两个 兩個 2张 2張 2个 2個 pair"},
    Kind.TWICE: {"": "x2 ×2 *2"},
    Kind.VOID: {"": "- – — − 无 無 缺 缺门 缺門 没有 沒有 void none"},
    Kind.COLON: {"": ": ="},
    Kind.GAP: {"": ", ; . 、 。 · / | + & ( ) [ ] 【 】 「 」 ' \" ‘ ’ “ ” 和 of and"},
    Kind.REFUSED: _REFUSED_WORDS,
}
# Once the trump is known, a note may also use these.
_NOTE_WORDS = _WORDS | {
    Kind.SUIT: SUIT_WORDS | {_TRUMP: "主 主牌"},
    Kind.RANK: _RANK_WORDS | {SMALL: "x ×"},
    Kind.REFUSED: _REFUSED_WORDS | {"notation.says_no_suit": "副 正 副2 正2 副二 正二 桃"},
}


def _pattern(spelling: str) -> str:
    # An English word must begin a word, or the cards in SJACK would be read as one jack.
    boundary = "(?<![a-z])" if spelling.isascii() and len(spelling) > 2 else ""
    joint = r"[\s_-]?" if spelling.isascii() else r"(?: *\r?\n *)?"
    return boundary + re.escape(spelling).replace("_", joint)


class _Vocabulary:
    def __init__(self, table: dict[Kind, dict[str, str]]) -> None:
        meanings = {
            spelling: (kind, value)
            for kind, words in table.items()
            for value, spellings in words.items()
            for spelling in spellings.split()
        }
        longest_first = sorted(meanings, key=lambda spelling: -len(spelling.replace("_", "")))
        self.any_word = re.compile("|".join(map(_pattern, longest_first)) + r"|\s+")
        self._meanings = {spelling.replace("_", ""): meaning for spelling, meaning in meanings.items()}

    def meaning(self, word: str) -> tuple[Kind, str]:
        if word.isspace():
            return Kind.GAP, ""
        return self._meanings.get(word) or self._meanings[re.sub(r"[\s_-]", "", word)]


@cache
def _vocabulary(*, of_notes: bool) -> _Vocabulary:
    return _Vocabulary(_NOTE_WORDS if of_notes else _WORDS)


# The labels that baopen prints before cards, which are easily copied with them.
_LABEL = re.compile(
    r"\s*(?:(?:hand|cards|kitty|bury|keep|lead)\b|手牌|留下的牌|第一[轮輪]出|原?底牌|埋底)\s*:?"
)
_LETTERS = re.compile("[a-z]+|.", re.DOTALL)


@dataclass
class Token:
    kind: Kind
    value: str
    start: int
    end: int
    run: int  # tokens typed with nothing between them share a run
    copies: int = 1
    may_be_bare: bool = False


def tokenize(typed: Typed, trump: str | None = None) -> list[Token]:
    """The words of a text, without the gaps. Unknown and ambiguous words are refused here."""
    tokens: list[Token] = []
    vocabulary = _vocabulary(of_notes=trump is not None)
    label = _LABEL.match(typed.folded)
    start, run = label.end() if label else 0, 0
    while start < len(typed.folded):
        found = vocabulary.any_word.match(typed.folded, start)
        if trump and found and found[0] in ("x2", "×2") and not _ends_with_a_card(tokens):
            found = vocabulary.any_word.match(typed.folded, start, start + 1)  # a small card, and then a 2
        if not found:
            unknown = next(word for word in _LETTERS.finditer(typed.folded) if word.end() > start)
            raise typed.error("notation.unknown_card", *unknown.span())
        kind, value = vocabulary.meaning(found[0])
        if kind is Kind.REFUSED:
            raise typed.error(value, *found.span())
        run += kind in (Kind.GAP, Kind.VOID)
        if kind is not Kind.GAP:
            tokens.append(Token(kind, trump if trump and value == _TRUMP else value, *found.span(), run))
        if value == _TRUMP:  # It may also head jokers, as in 主 大王.
            tokens[-1].may_be_bare = True
        run += kind is Kind.VOID
        start = found.end()
    return tokens


def end_of_other_words(text: str) -> int:
    """Where the last character lies that is part of no word for cards; 0 if there is none."""
    blanked = _vocabulary(of_notes=True).any_word.sub(lambda word: " " * len(word[0]), fold(text))
    return len(blanked.rstrip())


def _ends_with_a_card(tokens: list[Token]) -> bool:
    """Whether there is a card that ×2 could double."""
    last_run = (token for token in reversed(tokens) if token.run == tokens[-1].run)
    return next((token.value != SMALL for token in last_run if token.kind in (Kind.RANK, Kind.CARD)), False)


# Which suit each rank belongs to, and which card each "pair" doubles. A suit leads its ranks (♠AAK, 黑桃 A K)
# or follows them (AsKs, A K ♠). Each run of words typed without a gap is read in one of the two ways, so a
# hand may mix them; where both would fit, the text is refused.

_CARD_KINDS = (Kind.RANK, Kind.CARD)


def read_cards(typed: Typed, trump: str | None = None, led: str | None = None) -> list[tuple[str, Token]]:
    """Each card's canonical name, with the word that gave it.

    With a `trump`, 主 and x are words too. Ranks without a suit take the suit `led`.
    """
    reader = _Reader(typed, led)
    tokens = _apply_pairs(typed, tokenize(typed, trump))
    for _, run in groupby(tokens, lambda token: (token.run, token.kind is Kind.CARD)):
        reader.read_run(list(run))
    reader.close_suit()
    return reader.cards


def _apply_pairs(typed: Typed, tokens: list[Token]) -> Iterator[Token]:
    for index, token in enumerate(tokens):
        if token.kind in (Kind.PAIR, Kind.TWICE):
            _paired_card(typed, tokens, index).copies = 2
    return (token for token in tokens if token.kind not in (Kind.PAIR, Kind.TWICE))


def _paired_card(typed: Typed, tokens: list[Token], index: int) -> Token:
    mark = tokens[index]
    earlier, later = tokens[max(0, index - 2) : index][::-1], tokens[index + 1 : index + 4]
    before, after = _nearest_card(earlier), _nearest_card(later) if mark.kind is Kind.PAIR else None
    if before and before.run != earlier[0].run:
        before = None  # in "黑桃7 梅花对 8" the suit between them has begun another card
    if before and after:
        joins_before, joins_after = earlier[0].run == mark.run, later[0].run == mark.run
        if joins_after and (not joins_before or later[0].kind is Kind.RANK):
            return after
        if joins_before and not joins_after:
            return before
        raise typed.error("notation.pair_of_which", mark.start, mark.end)
    if card := before or after:
        return card
    raise typed.error("notation.pair_of_nothing", mark.start, mark.end)


def _nearest_card(tokens: list[Token]) -> Token | None:
    """The first card word, looking past a suit, unless it is a pair already."""
    nearest = next((token for token in tokens if token.kind not in (Kind.SUIT, Kind.COLON)), None)
    return nearest if nearest and nearest.kind in _CARD_KINDS and nearest.copies == 1 else None


class _Reader:
    def __init__(self, typed: Typed, led: str | None) -> None:
        self.typed = typed
        self.led = led
        self.cards: list[tuple[str, Token]] = []
        self.suit: Token | None = None  # the suit that leads the ranks now being read
        self.suit_is_bare = False
        self.waiting: list[Token] = []  # ranks whose suit has yet to follow
        self.loose_rank: Token | None = None  # the last word, if it was a rank standing apart from its suit

    def read_run(self, run: list[Token]) -> None:
        if run[0].kind is Kind.CARD:
            self.close_suit()
            self._add("", run)
        elif run[0].kind is Kind.RANK and run[-1].kind is Kind.SUIT:
            if self.loose_rank:
                raise self.typed.error("notation.which_suit", self.loose_rank.start, self.loose_rank.end)
            self.close_suit()
            self._read_ranks_first(run)
        elif self.waiting and [token.kind for token in run] == [Kind.SUIT]:
            self._read_ranks_first(run)
        else:
            self._read_suits_first(run)

    def close_suit(self) -> None:
        if self.led:
            self._give_suit(self.led)
        if self.waiting:
            raise self.typed.error("notation.no_suit", self.waiting[0].start, self.waiting[-1].end)
        if self.suit and self.suit_is_bare and not self.suit.may_be_bare:
            raise self.typed.error("notation.no_rank", self.suit.start, self.suit.end)
        self.suit = self.loose_rank = None

    def _read_ranks_first(self, run: list[Token]) -> None:
        for token in run:
            if token.kind is Kind.RANK:
                self.waiting.append(token)
            elif token.kind is Kind.SUIT:
                if not self.waiting:
                    raise self.typed.error("notation.no_rank", token.start, token.end)
                self._give_suit(token.value)
        self.led = None  # In "K 方块 5", the suit could be either card's.

    def _add(self, suit: str, tokens: list[Token]) -> None:
        for token in tokens:
            self.cards += [(suit + value, token) for value in token.value.split() * token.copies]

    def _give_suit(self, suit: str) -> None:
        self._add(suit, self.waiting)
        self.waiting = []

    def _read_suits_first(self, run: list[Token]) -> None:
        for token in run:
            if token.kind is Kind.SUIT:
                self.close_suit()
                self.suit, self.suit_is_bare = token, True
            elif token.kind is Kind.VOID:
                self.suit_is_bare = False
            elif token.kind is Kind.RANK and self.suit:
                self._add(self.suit.value, [token])
                self.loose_rank = token if token.run != self.suit.run and not self.suit_is_bare else None
                self.suit_is_bare = False
            elif token.kind is Kind.RANK:
                self.waiting.append(token)
