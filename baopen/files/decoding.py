"""Which encoding Notepad, Excel or an editor saved a text in."""

import codecs
import re

from baopen.errors import InputError
from baopen.messages import Message

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_GAME_WORDS = re.compile("手牌|底牌|黑桃|[红紅][桃心]|梅花|方[块塊片]|[大小][王鬼]|不叫")
_CONTROLS = re.compile("[\x00-\x08\x0e-\x19]")
_RUN_OF_HIGH_BYTES = re.compile(rb"[\x80-\xff]{3}")
_ACCENT = re.compile(rb"[A-Za-z][\xc0-\xff](?![\x80-\xff0-9])")


def decode(data: bytes, name: Message | str) -> str:
    """The text of a whole file, with its line ends made `\\n`."""
    encoding = guess_encoding(data)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data[: error.start].decode(encoding, "replace").count("\n") + 1
        raise InputError("files.bad_encoding", file=name, line=line) from None
    if _CONTROLS.search(text):
        raise InputError("files.not_text", file=name)
    return text.replace("\r\n", "\n").replace("\r", "\n").lstrip("\ufeff").removesuffix("\x1a")


def guess_encoding(data: bytes, whole: bool = True) -> str:
    """The encoding of a file that is, or (unless `whole`) begins with, `data`."""
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    even_zeros, odd_zeros = data[0::2].count(0), data[1::2].count(0)
    if (even_zeros + odd_zeros) * 20 > len(data):
        return "utf-16-be" if even_zeros > odd_zeros else "utf-16-le"
    if _attempt(data, "utf-8", whole) is not None:
        return "utf-8"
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
