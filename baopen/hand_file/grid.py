"""Rows of cells, what their headings mean, and how a text file is split into them."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from itertools import islice
from typing import IO

from baopen.errors import InputError
from baopen.files.reading import as_text, checked_lines
from baopen.limits import MAX_COLUMNS, MAX_ROW_NUMBER, MAX_ROWS
from baopen.messages import Message, message
from baopen.notation.typed import fold
from baopen.quoting import quoted

HEADER_DEPTH = 100  # how many rows of titles and notes may stand above the header


@dataclass(frozen=True)
class Row:
    """A row's filled cells, trimmed, by column index from 0. `number` is the row's number in an editor.

    `problem` says why the row is unusable. A merged cell appears in its leftmost column in each of its rows:
    `widths` says how many columns it covers, and `from_above` lists the merged cells that began in an earlier
    row.
    """

    number: int
    cells: Mapping[int, str]
    problem: Message | None = None
    widths: Mapping[int, int] = field(default_factory=dict)
    from_above: frozenset[int] = frozenset()

    def columns_named(self) -> set[str]:
        return {column for cell in self.cells.values() if (column := column_named(cell))}

    def names_hand_column(self) -> bool:
        # This runs on every row of a file, and one quick search rules out nearly all of them.
        text = fold(" ".join(self.cells.values()))
        return bool(_PART_OF_HAND_HEADING.search(text)) and "hand" in self.columns_named()


def filled_rows(rows: Iterable[Row], name: Message | str) -> Iterator[Row]:
    """Yields the rows that are not empty, and refuses a file with too many rows or columns."""
    for row in rows:
        _check_width(len(row.cells), row.number, name)
        if row.number > MAX_ROW_NUMBER:
            raise InputError("hand_file.too_many_rows", file=name, limit=MAX_ROWS)
        if row.problem or row.cells:
            yield row


def _check_width(columns: int, number: int, name: Message | str) -> None:
    if columns > MAX_COLUMNS:
        raise InputError("hand_file.too_wide", file=name, row=number, limit=MAX_COLUMNS)


def column_letters(place: int) -> str:
    """Returns what a spreadsheet calls a column: A for 0, AA for 26."""
    earlier, last = divmod(place, 26)
    return (column_letters(earlier - 1) if earlier else "") + chr(ord("A") + last)


BID_OR_CALLS = "bid or calls"
REPEATABLE = ("try", "given")
_LONGEST_HEADING = 60
# In simplified characters; `_plain` turns traditional ones into these.
_HEADINGS = {
    "hand": """hand hands cards myhand mycards 手牌 牌 我的手牌 我的牌 手里的牌 手上的牌 手中的牌
        起手牌 初始手牌 原始手牌 庄家手牌 玩家手牌 持牌""",
    "name": "name label handname playername 名称 名字 姓名 昵称 玩家姓名",
    "auction": """auction calls bids bidding callssofar 叫牌 叫分过程 叫分记录 叫分顺序 叫分经过
        叫分情况 叫分历史 叫牌过程 叫牌记录 叫牌顺序 叫牌经过 叫牌情况 叫牌历史""",
    "high": """high highbid highest highestbid currentbid 最高叫分 最高分 最高叫牌 当前叫分
        目前叫分 当前最高叫分 当前最高分 已叫到""",
    "passed": """passed passes 不叫人数 不叫的人数 不叫家数 已不叫人数 几家不叫 几人不叫
        过牌人数 已过人数 弃权人数""",
    "kitty": "kitty 底牌 原底牌 底 八张底牌 8张底牌",
    "trump": """trump trumps trumpsuit 主 主牌 将牌 王牌 主色 主花 主花色 主牌花色 将牌花色
        王牌花色 定主 亮主 叫主""",
    "bid": "winningbid finalbid contract 庄家叫分 坐庄叫分 坐庄分 最终叫分 最后叫分 成交分 包分 定约",
    BID_OR_CALLS: "bid 叫分",
    "try": "try tries bury mybury 试埋 埋底 埋牌 埋的牌 我的埋底 我的埋法 埋法 扣底 扣牌",
    "given": "given fact facts 已知 已知条件 假设",
}
_COLUMN_OF = {heading: column for column, headings in _HEADINGS.items() for heading in headings.split()}
_SIMPLIFIED = str.maketrans(
    "稱過記錄紀順經況歷當數幾棄權張將莊終後約試裡裏暱條設",
    "称过记录记顺经况历当数几弃权张将庄终后约试里里昵条设",
)
_PART_OF_HAND_HEADING = re.compile("hand|cards|牌")
_SUGGESTED = {"hand", "name", "auction", "high", "passed", "kitty", "trump", "bid", "try", "given"}


def column_named(heading: str) -> str | None:
    """Returns the column that a heading means: `Hand`, `手牌` and `hand (手牌)` are all `hand`."""
    if len(heading) > _LONGEST_HEADING:
        return None
    first, *notes = re.split(r"[(/\[【]", _plain(heading))
    if any(re.search("[,;|]", note.partition(")")[2]) for note in notes):
        return None  # several headings that have not been split apart
    numbered = _COLUMN_OF.get(re.sub(r"\.?\d+$", "", first))
    return numbered if numbered in REPEATABLE else _COLUMN_OF.get(first)


def column_label(heading: str | int) -> Message:
    """Names a column by its heading, with any that it may have been meant as; or else by its index."""
    if isinstance(heading, int):
        return message("hand_file.column_without_heading", column=column_letters(heading))
    known = [word for word in _COLUMN_OF if word in _SUGGESTED or not word.isascii()]
    near = get_close_matches(_plain(heading[:_LONGEST_HEADING]), known, n=1, cutoff=0.7)
    if near and not column_named(heading):
        return message("hand_file.column_misspelt", found=quoted(heading), name=near[0])
    return message("hand_file.column", found=quoted(heading))


def _plain(heading: str) -> str:
    return re.sub(r"[\s_*#:'\"“”-]", "", fold(heading)).translate(_SIMPLIFIED)


_SEPARATORS = ",\t;|，；"
_MOST_LINES_IN_ROW = 40  # a quoted cell may hold line breaks: at most one card a line
_FILLER = re.compile(r"[\s,;|，；\"'\-=:+\u200b\ufeff]*|\"?sep=.\"?\s*|```\w*\s*", re.IGNORECASE)


def text_rows(stream: IO[bytes], encoding: str, name: Message | str) -> Iterator[Row]:
    with as_text(stream, encoding) as text:
        separator = _separator(line for _, line in islice(checked_lines(text, name), MAX_ROW_NUMBER))
        text.seek(0)
        # With a single column nothing needs separating, and a comma is one more gap between cards.
        yield from _split(checked_lines(text, name), separator or "\0", name)


def _separator(lines: Iterable[str]) -> str | None:
    """Returns the separator that reveals the most known headings in one line; None for a single column."""
    best, most = None, (False, 0, False)
    for line in islice((line for line in lines if not _FILLER.fullmatch(line)), HEADER_DEPTH):
        for separator in _SEPARATORS:
            cells = line.split(separator)
            columns = set(map(column_named, cells[:MAX_COLUMNS])) - {None}
            known = ("hand" in columns, len(columns), len(cells) > 1)
            if columns and known > most:
                best, most = separator if len(cells) > 1 else None, known
    return best


def _split(lines: Iterator[tuple[int, str]], separator: str, name: Message | str) -> Iterator[Row]:
    ahead = deque(islice(lines, _MOST_LINES_IN_ROW))
    while ahead:
        number, line = ahead[0]
        # With a separator, a line that begins with # may be a hand named #1.
        is_comment = line.lstrip().startswith("#") and separator not in line
        skipped = is_comment or _FILLER.fullmatch(line)
        cells, used = ([], 1) if skipped else _cells(line, (text for _, text in ahead), separator)
        if cells is None:
            yield Row(number, {}, message("hand_file.open_quote"))
        else:
            _check_width(len(cells), number, name)
            yield Row(number, {place: cell for place, cell in enumerate(map(str.strip, cells)) if cell})
        for _ in range(used):
            ahead.popleft()
        ahead.extend(islice(lines, used))


def _cells(line: str, ahead: Iterable[str], separator: str) -> tuple[list[str] | None, int]:
    """Returns the cells of the row that starts with `line`, and how many of the lines `ahead` it takes."""
    ended = (text + "\n" for text in ahead)
    reader = csv.reader(ended, delimiter=separator, skipinitialspace=True, strict=True)
    try:
        return next(reader), reader.line_num
    except csv.Error:
        if line.count('"') % 2:  # a stray quote must not swallow the rows below
            return None, 1
        return next(csv.reader([line], delimiter=separator, skipinitialspace=True)), 1
