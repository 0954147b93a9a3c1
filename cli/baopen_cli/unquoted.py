"""Noticing an unquoted value, as in `--auction 85 90`, whose rest would otherwise be read as the hand."""

from collections.abc import Callable, Sequence, Sized
from itertools import takewhile

import click

from baopen.cards import KITTY_SIZE
from baopen.errors import InputError
from baopen.notation import parse_calls, parse_cards
from baopen.notation.plays import END_OF_PLAY
from baopen.quoting import printable
from baopen_cli.command import TYPED_ARGUMENTS

_MOST_WORDS = 120  # in the longest auction, with a seat's name before each call


def joined_cards(ctx: click.Context, _argument: click.Parameter, words: Sequence[str]) -> str:
    """Joins the words of a hand for click, once it is sure that they are the hand's."""
    if not ctx.resilient_parsing:
        _refuse_unquoted_values(ctx.meta[TYPED_ARGUMENTS])
    return " ".join(words)


def _refuse_unquoted_values(arguments: Sequence[str]) -> None:
    for at, argument in enumerate(arguments):
        option, joined, value = argument.partition("=")
        if option in _WORDS_THAT_BELONG:
            following = takewhile(lambda word: not word.startswith("--"), arguments[at + 1 :])
            words = [value, *following] if joined else list(following)
            belong = _WORDS_THAT_BELONG[option](words)
            if len(belong) > 1:
                first, whole = printable(belong[0]), printable(" ".join(belong))
                raise InputError("cli.spilled", option=option, first=first, words=whole)


def _calls(words: list[str]) -> list[str]:
    """Returns the most words that make up calls. A seat's name is a word that holds none by itself."""
    sizes = [_size(parse_calls, " ".join(words[:end])) for end in range(min(len(words), _MOST_WORDS) + 1)]
    return words[: sizes.index(max(sizes))]


def _eight_cards(words: list[str]) -> list[str]:
    """Returns the words that make up 8 cards; failing that, as many as stay below 8."""
    belong = words[:1]
    for end in range(1, min(len(words), 4 * KITTY_SIZE) + 1):
        size = _size(parse_cards, " ".join(words[:end]))
        if size > KITTY_SIZE:
            break
        if size:
            belong = words[:end]
        if size == KITTY_SIZE:
            break
    return belong


def _plays(words: list[str]) -> list[str]:
    """Returns the words up to the last end of a play, and one more if the next play is to come."""
    ends = [at for at, word in enumerate(words) if END_OF_PLAY.search(word)]
    if not ends:
        return words[:1]
    return words[: ends[-1] + 1 + bool(END_OF_PLAY.match(words[ends[-1]][-1]) and len(words[0].split()) == 1)]


def _size(parse: Callable[[str], Sized], text: str) -> int:
    try:
        return len(parse(text))
    except InputError:
        return 0


_WORDS_THAT_BELONG = {
    "--auction": _calls,
    "--kitty": _eight_cards,
    "--bury": _eight_cards,
    "--try": _eight_cards,
    "--plays": _plays,
}
