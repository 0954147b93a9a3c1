"""Which encoding Notepad, Excel or an editor saved a text in."""

import codecs
import io
import re
from itertools import chain
from typing import IO, TextIO

from baopen.errors import InputError
from baopen.messages import Message

_PIECE = 1 << 16
_SAMPLE_BYTES = 1 << 20
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_GAME_WORDS = re.compile("手牌|底牌|黑桃|[红紅][桃心]|梅花|方[块塊片]|[大小][王鬼]|不叫|[庄莊]家")
CONTROLS = re.compile("[\x00-\x08\x0e-\x19]")
_RUN_OF_HIGH_BYTES = re.compile(rb"[\x80-\xff]{3}")
_ACCENT = re.compile(rb"[A-Za-z][\xc0-\xff](?![\x80-\xff0-9])")
# Anything of three bytes, as Chinese is; a Latin letter in a word; a sign that stands alone.
_ORDINARY_UTF8 = re.compile(
    "[\u0800-\uffff\U0001f000-\U0001ffff]|[A-Za-z][À-ɏ\u0300-\u036f]|[À-ɏ][A-Za-z]|(?<![^\0-\x7f])[·±°§£¥«»](?![^\0-\x7f])"
)
_FOREIGN_WORD = re.compile("[^\0-\x7f]{3,}")
_ALPHABETS = ("cp1251", "cp1253", "cp1255", "cp1256")  # Cyrillic, Greek, Hebrew, Arabic


def decode(data: bytes, name: Message | str) -> str:
    """The text of a whole file, with its line ends made `\\n`."""
    with decoded(io.BytesIO(data), name) as text:
        return text.read().lstrip("\ufeff").removesuffix("\x1a")


def decoded(stream: IO[bytes], name: Message | str) -> TextIO:
    """A file that can be read twice, as text from its start, once all of it is known to decode."""
    encoding = guess_encoding(*_sample(stream))
    _check_text(stream, encoding, name)
    stream.seek(0)
    return io.TextIOWrapper(stream, encoding)


def guess_encoding(data: bytes, whole: bool = True) -> str:
    """The encoding of a file that is, or (unless `whole`) begins with, `data`."""
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    even_zeros, odd_zeros = data[0::2].count(0), data[1::2].count(0)
    if (even_zeros + odd_zeros) * 20 > len(data):
        return "utf-16-be" if even_zeros > odd_zeros else "utf-16-le"
    if (text := _attempt(data, "utf-8", whole)) is not None:
        return "gb18030" if _is_chinese_by_chance(text) else "utf-8"
    # The legacy encodings accept much of one another's bytes, so the game's words decide among them.
    readings = {encoding: _attempt(data, encoding, whole) for encoding in ("gb18030", "cp950")}
    readings["utf-8"] = data.decode("utf-8", "replace")
    words = {encoding: len(_GAME_WORDS.findall(text or "")) for encoding, text in readings.items()}
    if any(words.values()):
        return max(words, key=words.__getitem__)
    if _ACCENT.search(data) and not _RUN_OF_HIGH_BYTES.search(data):
        return "cp1252"
    return "utf-8" if readings["gb18030"] is None else "gb18030"


def _attempt(data: bytes, encoding: str, whole: bool) -> str | None:
    try:
        return codecs.getincrementaldecoder(encoding)().decode(data, final=whole)
    except UnicodeDecodeError:
        return None


def _sample(stream: IO[bytes]) -> tuple[bytes, bool]:
    """The bytes that tell the encoding, and whether they are all such: the only Chinese may be far down."""
    stream.seek(0)
    sample = bytearray(stream.read(_PIECE) + stream.readline(_PIECE))
    while len(sample) < _SAMPLE_BYTES and (line := stream.readline(_PIECE)):
        if not line.isascii():
            sample += line
    return bytes(sample), len(sample) < _SAMPLE_BYTES


def _check_text(stream: IO[bytes], encoding: str, name: Message | str) -> None:
    stream.seek(0)
    decoder, line = codecs.getincrementaldecoder(encoding)(), 1
    for piece in chain(iter(lambda: stream.read(_PIECE), b""), [b""]):
        try:
            text = decoder.decode(piece, final=not piece)
        except UnicodeError as error:
            before = error.object[: error.start] if isinstance(error, UnicodeDecodeError) else b""
            line += before.decode(encoding, "replace").count("\n")
            raise InputError("files.bad_encoding", file=name, line=line) from None
        if CONTROLS.search(text):
            raise InputError("files.not_text", file=name)
        line += text.count("\n")


def _is_chinese_by_chance(text: str) -> bool:
    """Whether UTF-8 that reads as stray letters is really GBK, in which 小谢 has the bytes of Сл."""
    if text.isascii() or _ORDINARY_UTF8.search(text):
        return False
    for word in set(_FOREIGN_WORD.findall(text)):
        fits_a_language = any(word.encode(page, "ignore").decode(page) == word for page in _ALPHABETS)
        if fits_a_language and word.isalpha() and word in (word.lower(), word.title(), word.upper()):
            return False
    return _attempt(text.encode(), "gb2312", whole=True) is not None
