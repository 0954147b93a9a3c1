"""What the headings of a table of hands mean."""

import re
from difflib import get_close_matches

from baopen.hand_file.grid import Row
from baopen.notation.typed import fold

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


def columns_named(row: Row) -> set[str]:
    return {column for cell in row.cells.values() if (column := column_named(cell))}


def names_hand_column(row: Row) -> bool:
    # Every row of a file is asked this, and one search rules out nearly all of them.
    return bool(_PART_OF_HAND_HEADING.search(fold(" ".join(row.cells.values())))) and "hand" in columns_named(
        row
    )


def nearest_heading(heading: str) -> str | None:
    """Returns the known heading that an unknown one may have been meant as."""
    known = [word for word in _COLUMN_OF if word in _SUGGESTED or not word.isascii()]
    near = get_close_matches(_plain(heading[:_LONGEST_HEADING]), known, n=1, cutoff=0.7)
    return near[0] if near else None


def _plain(heading: str) -> str:
    return re.sub(r"[\s_*#:'\"“”-]", "", fold(heading)).translate(_SIMPLIFIED)
