"""Plays as people note them: with names, remarks, forgotten cards, and suits left out.

A few signs mean two things. In `♠A、♠K` the mark may part two plays or the cards of one, `(20)` may be a
remark or two ranks, and `小王：` a player or a joker. So a text has several *readings*, the plainest first,
and the caller takes the first that the rules allow.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple, TypeAlias

from baopen.cards import SEATS, SUITS, Cards
from baopen.errors import InputError, or_none
from baopen.messages import message
from baopen.notation import marks
from baopen.notation.cards import canonical_cards, parse_noted, suit_led
from baopen.notation.grammar import end_of_other_words, tokenize
from baopen.notation.marks import FIXED_NAMES, Cut, split_number, split_plays, without_remarks
from baopen.notation.plays import THROW_FAILED, Play, parse_play
from baopen.notation.typed import Typed, checked_text, fold
from baopen.quoting import quoted

_LEVELS = range(len(marks.WEAK_SEPARATORS))
_PAIR_OR_SMALL = re.compile(r"(?:10|[2-9tjqka])x2")


Reading: TypeAlias = tuple[Play, ...]
NotedPlays: TypeAlias = str | Iterable[str | Cards | Play]


class PlayError(InputError):
    """A play that cannot be read, or cannot have been made; `index` is its place among all the plays."""

    def __init__(self, key: str, /, index: int, **arguments: object) -> None:
        super().__init__(key, index=index, **arguments)
        self.index = index


class _Style(NamedTuple):
    """`level` is that of the separators in a line that is no whole trick; by default, the latest trick's."""

    plain: bool
    level: int | None = None


_STYLES = (_Style(True), _Style(False), *(_Style(False, level) for level in _LEVELS))


def read_tricks(lines: Sequence[str], trump: str) -> Iterator[Reading]:
    """The readings of a typed deal's tricks: four plays a line, without the lines' numbers."""
    return _readings(trump, (), lambda reader: reader.read_tricks(lines))


def read_plays(plays: NotedPlays, trump: str, earlier: Reading = ()) -> Iterator[Reading]:
    """The readings of a text, or of an item for each play. Each begins with the `earlier` plays."""
    if isinstance(plays, str):
        return _readings(trump, earlier, lambda reader: reader.read_text(checked_text(plays)))
    if not isinstance(plays, Iterable) or isinstance(plays, bytes | Mapping):
        raise InputError("notation.not_text", found=quoted(plays))
    items = list(plays)
    return _readings(trump, earlier, lambda reader: reader.read_items(items))


def read_stored(items: Iterable[str | Cards | Play], trump: str, earlier: Reading = ()) -> Reading:
    """The one reading of plays as `str()` writes them, in which what stands before a colon is a name."""
    reader = _PlayReader(trump, earlier, _Style(plain=False))
    reader.read_items(items)
    return tuple(reader.plays)


def is_a_play(text: str) -> bool:
    """Whether a text is a play that names its suit, with or without a player's name."""
    # Most prose is ruled out at once: only the name that begins a play may have other words.
    thrown = THROW_FAILED.sub(" ", text).strip()
    if end_of_other_words(thrown) > min(marks.LONGEST_NAME + 1, len(fold(thrown)) - 1):
        return False
    return bool(or_none(next, read_plays([text], SUITS[0])))


def _readings(trump: str, earlier: Reading, read: "Callable[[_PlayReader], None]") -> Iterator[Reading]:
    """Those in which every follow is as long as its lead; failing that, the one that gets furthest."""
    found: set[Reading] = set()
    flawed: list[tuple[int, Reading | PlayError]] = []
    for style in _STYLES:
        reader = _PlayReader(trump, earlier, style)
        try:
            read(reader)
            reader.check_last_lead()
        except PlayError as error:
            flawed.append((reader.sound, error))
            continue
        if reader.sound < len(reading := tuple(reader.plays)):
            flawed.append((reader.sound, reading))
        elif reading not in found:
            found.add(reading)
            yield reading
    if not found:
        # On a tie, the second style is the likeliest to be the note's own.
        _, furthest = max(flawed[1:] + flawed[:1], key=lambda flaw: flaw[0])
        if isinstance(furthest, PlayError):
            raise furthest
        yield furthest


class _PlayReader:
    def __init__(self, trump: str, earlier: Reading, style: _Style) -> None:
        self.trump, self.style = trump, style
        self.plays = list(earlier)
        self._usual_level = _LEVELS[-1]
        self._last_text = ""

    @property
    def sound(self) -> int:
        """How many plays come before the first that is not as long as its lead."""
        sizes = [len(play.stood) for play in self.plays]
        return next((at for at, size in enumerate(sizes) if size != sizes[at - at % SEATS]), len(sizes))

    def read_tricks(self, lines: Sequence[str]) -> None:
        tricks = [self._split(line) for line in lines]
        for earlier, trick in enumerate(tricks):
            if len(trick) > SEATS or (len(trick) < SEATS and any(tricks[earlier + 1 :])):
                count = {"trick": earlier + 1, "count": len(trick)}
                raise PlayError("typed_deal.not_four_plays", SEATS * earlier, **count)
            self.read_items(trick)

    def read_text(self, text: str) -> None:
        for line in map(marks.without_comment, text.splitlines()):
            if not marks.FENCE.fullmatch(line):
                for piece in self._split(self._without_number(line)):
                    self.read_items([self._without_number(piece)])

    def read_items(self, items: Iterable[str | Cards | Play]) -> None:
        for item in items:
            try:
                self.plays.append(self._play(item))
                self._last_text = item if isinstance(item, str) else ""
            except InputError as error:
                trick, place = divmod(len(self.plays), SEATS)
                where = {"trick": trick + 1, "place": place + 1}
                raise PlayError("notation.in_play", len(self.plays), problem=error.message, **where) from None

    def check_last_lead(self) -> None:
        """`♣Ax2` may be two cards or three. The size of a follow tells which, but this lead has none."""
        if len(self.plays) % SEATS == 1 and (found := _PAIR_OR_SMALL.search(fold(self._last_text))):
            problem, index = message("notation.pair_or_small", found=found[0]), len(self.plays) - 1
            raise PlayError("notation.in_play", index, problem=problem, trick=index // SEATS + 1, place=1)

    def _without_number(self, text: str) -> str:
        done, place = divmod(len(self.plays), SEATS)
        if self.style.plain or place:
            return text
        number, rest = split_number(text, bare=split_number(text, bare=True)[0] == done + 1)
        if number not in (None, done + 1):
            raise PlayError("typed_deal.out_of_order", len(self.plays), found=number, due=done + 1)
        return rest

    def _without_remarks(self, text: str) -> str:
        return without_remarks(text, _is_card_words) if self.style.plain else without_remarks(text)

    def _split(self, line: str) -> list[str]:
        if self.style.plain:
            return split_plays(self._without_remarks(line), 0)
        ways = [split_plays(self._without_remarks(line), level) for level in _LEVELS]
        for level, plays in enumerate(ways):
            if len(plays) == SEATS:
                self._usual_level = level
                return plays
        return ways[self._usual_level if self.style.level is None else self.style.level]

    def _play(self, item: str | Cards | Play) -> Play:
        """Of the ways to read a name and cards, the first that is as long as the lead, or else the first."""
        if isinstance(item, Cards | Play):
            play = item if isinstance(item, Play) else Play(item, item)
            return play if all(play) else self._cards(str(item), None)  # which refuses an empty play
        lead = self.plays[-place].stood if (place := len(self.plays) % SEATS) else None
        if (cards := canonical_cards(item)) and len(cards) == len(lead or cards):
            return Play(cards, cards)
        text = self._without_remarks(checked_text(item))
        if self.style.plain and len(split_plays(text, _LEVELS[-1])) > 1:
            # With a name, an x or a suit left out, it is likelier to be several plays.
            return parse_play(text)
        uses_names = any(play.name for play in self.plays)
        plays, errors = [], []
        for cut in self._cuts(text):
            # After a name that could be a misspelt suit, the cards must name their own,
            # unless the note is seen to use names.
            led = suit_led(lead, self.trump) if lead and (cut.sure or uses_names) else None
            try:
                play = replace(self._cards(cut.cards, led), name=marks.canonical_name(cut.name))
            except InputError as error:
                errors += [error] * cut.sure
                continue
            if not lead or len(play.stood) == len(lead):
                return play
            plays.append(play)
            if not self._follows_a_name:
                break
        if plays:
            return plays[0]
        raise errors[0 if marks.cut_at_colon(text, ()) and not self.style.plain else -1]

    def _cuts(self, text: str) -> Iterator[Cut]:
        known = {fold(play.name) for play in self.plays if play.name and play.name not in FIXED_NAMES}
        at_colon, nameless = marks.cut_at_colon(text, known), Cut("", text, True)
        yield from filter(None, (nameless, at_colon) if self.style.plain else (at_colon, nameless))
        yield from marks.other_cuts(text, known)

    @property
    def _follows_a_name(self) -> bool:
        """Whether the play before this one in its trick has somebody's own name."""
        return bool(len(self.plays) % SEATS) and self.plays[-1].name not in ("", *FIXED_NAMES)

    def _cards(self, text: str, led: str | None) -> Play:
        first, *others = THROW_FAILED.split(text)
        attempted = parse_noted(first, self.trump, led)
        if not others and not attempted:
            raise InputError("notation.empty_play")
        if not others:
            return Play(attempted, attempted)
        stood = parse_noted(others[0], self.trump, suit_led(attempted, self.trump) if attempted else None)
        if len(others) > 1 or not attempted or not stood or attempted == stood:
            raise InputError("notation.not_failed_throw", found=quoted(text))
        return Play(attempted, stood)


def _is_card_words(text: str) -> bool:
    return bool(or_none(lambda: tokenize(Typed(text), SUITS[0])))
