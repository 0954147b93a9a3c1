"""Making text safe for a terminal, and breaking it into lines by display width."""

import codecs
import re
import unicodedata

from rich.cells import cell_len

from baopen_cli.language import say

GLUE = "\N{NO-BREAK SPACE}"
STAND_INS = {"±": "+/-", "–": "-", "—": "-", "−": "-", "·": "|", "…": "...", "×": "x", "≥": ">=", "≤": "<="}
STAND_INS |= {"“": '"', "”": '"', "‘": "'", "’": "'", "→": "->", "♠": "S", "♥": "H", "♣": "C", "♦": "D"}
# Controls, and the marks that reorder or break a line, could make a user's text pass for ours.
_UNSAFE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")
_WIDE = "\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef"
_OPENING, _CLOSING = "（“「『", "，。、；：！？）”」』,.;:!?)"
# Chinese may break between any two characters, but punctuation stays with the word that it belongs to.
_GLUED = f"[^ {_CLOSING}]{{0,8}}{GLUE}[^ {_CLOSING}]*"
_WORD = re.compile(f" *[{_OPENING}]*(?:{_GLUED}|[{_WIDE}]|[^ {_WIDE}]+)[{_CLOSING}]*")


def can_encode(text: str, encoding: str) -> bool:
    try:
        text.encode(encoding)
    except UnicodeEncodeError:
        return False
    return True


def is_utf8(encoding: str) -> bool:
    return codecs.lookup(encoding).name == "utf-8"


def for_console(text: str, encoding: str) -> str:
    """Returns the text with control characters spelled out, and stand-ins for whatever the encoding lacks."""
    text = _UNSAFE.sub(lambda found: _escaped(found[0]), text)
    if can_encode(text, encoding):
        return text
    if re.search(f"[{_WIDE}]", text):  # Chinese readers know a suit by its name, not by its letter.
        text = "".join(_named_suit(character, encoding) for character in text)
    return "".join(_stand_in(character, encoding) for character in text)


def _named_suit(character: str, encoding: str) -> str:
    if character not in "♠♥♣♦" or can_encode(character, encoding):
        return character
    name = say(f"answers.suit_{STAND_INS[character]}")
    return name if not name.isascii() and can_encode(name, encoding) else character


def _stand_in(character: str, encoding: str) -> str:
    if character == GLUE or can_encode(character, encoding):
        return character
    plain = STAND_INS.get(character) or unicodedata.normalize("NFKC", character)
    return plain if can_encode(plain, encoding) else _escaped(character)


def _escaped(character: str) -> str:
    return character.encode("unicode_escape").decode("ascii")


def wrap(text: str, width: int) -> list[str]:
    """Lines of at most `width` cells. GLUE joins words, and a word, which may be a path, is never cut."""
    lines: list[str] = []
    for paragraph in text.replace(" ±", f"{GLUE}±").split("\n"):
        line = ""
        for word in _WORD.findall(paragraph):
            if line and cell_len(line + word) > width:
                lines.append(line)
                line, word = "", word.lstrip(" ")
            line += word
        lines.append(line)
    return [line.replace(GLUE, " ") for line in lines]
