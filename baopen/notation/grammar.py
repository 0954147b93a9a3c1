"""Which suit each rank belongs to, and which card each "pair" doubles.

A suit leads its ranks (♠AAK, 黑桃 A K) or follows them (AsKs, A K ♠). Each run of words typed without a gap
is read in one of the two ways, so a hand may mix them; where both would fit, the text is refused.
"""

from collections.abc import Iterator
from itertools import groupby

from baopen.notation.typed import Typed
from baopen.notation.words import Kind, Token, tokenize

_CARD_KINDS = (Kind.RANK, Kind.CARD)


def read_cards(typed: Typed, trump: str | None = None, led: str | None = None) -> list[tuple[str, Token]]:
    """Each card's canonical name, with the word that gave it.

    With a `trump`, 主 and x are words too. Ranks without a suit take the suit `led`.
    """
    reader = _Reader(typed, led)
    tokens = _apply_pairs(typed, tokenize(typed, trump))
    for (_, whole), run in groupby(tokens, lambda token: (token.run, token.kind is Kind.CARD)):
        if whole:
            reader.read_whole_cards(list(run))
        else:
            reader.read_run(list(run))
    reader.close_suit()
    return reader.cards


def _apply_pairs(typed: Typed, tokens: list[Token]) -> list[Token]:
    kept = []
    for index, token in enumerate(tokens):
        if token.kind in (Kind.PAIR, Kind.TWICE):
            _paired_card(typed, tokens, index).copies = 2
        else:
            kept.append(token)
    return kept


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


def _names(token: Token, suit: str = "") -> Iterator[tuple[str, Token]]:
    for value in token.value.split() * token.copies:
        yield suit + value, token


class _Reader:
    def __init__(self, typed: Typed, led: str | None) -> None:
        self.typed = typed
        self.led = led
        self.cards: list[tuple[str, Token]] = []
        self.suit: Token | None = None  # the suit that leads the ranks now being read
        self.suit_is_bare = False
        self.waiting: list[Token] = []  # ranks whose suit has yet to follow
        self.loose_rank: Token | None = None  # the last word, if it was a rank standing apart from its suit

    def read_whole_cards(self, cards: list[Token]) -> None:
        self.close_suit()
        for card in cards:
            self.cards.extend(_names(card))

    def read_run(self, run: list[Token]) -> None:
        if run[0].kind is Kind.RANK and run[-1].kind is Kind.SUIT:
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

    def _give_suit(self, suit: str) -> None:
        for rank in self.waiting:
            self.cards.extend(_names(rank, suit))
        self.waiting = []

    def _read_suits_first(self, run: list[Token]) -> None:
        for token in run:
            if token.kind is Kind.SUIT:
                self.close_suit()
                self.suit, self.suit_is_bare = token, True
            elif token.kind is Kind.VOID:
                self.suit_is_bare = False
            elif token.kind is Kind.RANK and self.suit:
                self.cards.extend(_names(token, self.suit.value))
                self.loose_rank = token if token.run != self.suit.run and not self.suit_is_bare else None
                self.suit_is_bare = False
            elif token.kind is Kind.RANK:
                self.waiting.append(token)
