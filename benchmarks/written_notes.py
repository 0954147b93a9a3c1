"""Writes a deal as a player might note it, in any mix of the forms that docs/records.md lists."""

from dataclasses import dataclass, field
from itertools import groupby
from random import Random

import baopen
from baopen.cards import SEATS, SMALL_RANKS

PIPS = dict(zip("SHCD", "♠♥♣♦", strict=True))
SUIT_STYLES = ("♠♥♣♦", "SHCD", ("黑桃", "红桃", "梅花", "方块"), "黑红梅方")
SEAT_STYLES = (("我", "下家", "对家", "上家"), ("me", "next", "opposite", "previous"))
OWN_NAMES = (
    "东南西北",
    ("老王", "张三", "阿梅", "小红"),
    ("Ann", "Bob", "Chris", "Dan"),
    ("小王", "老方", "李四", "丁丁"),
)
KEYS = {
    "declarer": ("庄家", "庄", "declarer"),
    "bid": ("叫分", "包分", "bid"),
    "trump": ("主牌", "主", "trump"),
    "auction": ("叫分过程", "auction"),
    "hand": ("手牌", "hand"),
    "kitty": ("底牌", "kitty"),
    "bury": ("埋底", "bury"),
    "score": ("结果", "得分", "result", "score"),
}
NUMERALS = ["", *"一二三四五六七八九"]
NUMBERINGS = (
    "{}. ".format,
    "{}\t".format,
    "第{}手：".format,
    "".format,
    lambda number: chr(0x245F + number if number <= 20 else 0x323C + number),
    lambda number: f"第{['', '十', '二十'][number // 10]}{NUMERALS[number % 10]}圈 ",
)
PLAY_REMARKS = (" 毙", "杀", " 垫", "!", "？", "（好牌）", " (too low, I think)", "【20分】")
TITLES = ("周五晚上第三局", "Friday, third deal", "时间：12月25日", "[老王家] 第2局", "主场的一局")


def forgotten(cards: list[str]) -> list[str]:
    return [card[0] + "x" if card[1] in SMALL_RANKS and cards.count(card) == 1 else card for card in cards]


@dataclass
class Sheet:
    """What a note says, with cards as lists of canonical names. A small club is `Cx`."""

    values: dict
    plays: list  # of [seat, attempted, stood]
    lines: dict = field(default_factory=dict)  # the line of each key and trick, once written

    @classmethod
    def of(cls, record: baopen.DealRecord, keys=("hand",), plays: int | None = None) -> "Sheet":
        deal = baopen.Game.from_record(record).deal
        begun = baopen.Game.from_record(record, len(record.auction) + 1).hands[0]
        known = {"hand": list(begun), "kitty": list(record.kitty), "bury": list(record.bury)}
        known |= {"auction": record.auction, "score": record.score}
        values = {"declarer": record.declarer, "bid": record.bid, "trump": record.trump}
        turns = [[seat, list(attempted), list(stood)] for seat, attempted, stood in deal.history[:plays]]
        return cls(values | {key: known[key] for key in keys}, turns)

    def forget(self, seats=(1, 2, 3), piles=()) -> "Sheet":
        """Writes each unpaired small card as x, in the plays of these seats and in these piles."""
        plays = [[seat, *(map(forgotten, sides) if seat in seats else sides)] for seat, *sides in self.plays]
        return Sheet(
            self.values | {key: forgotten(self.values[key]) for key in piles if key in self.values}, plays
        )

    def plain(self) -> str:
        return _Writer(self, None).text()

    def mixed(self, chance: Random) -> str:
        return _Writer(self, chance).text()


class _Writer:
    def __init__(self, sheet: Sheet, chance: Random | None) -> None:
        self.sheet, self.trump = sheet, sheet.values["trump"]
        self.pick = chance.choice if chance else lambda forms: forms[0]
        self.suits = dict(zip("SHCD", self.pick(SUIT_STYLES), strict=True))
        self.names = self.pick([None, None, *SEAT_STYLES, *OWN_NAMES])
        self.after_name = "：" if self.names == OWN_NAMES[-1] else self.pick([" ", "：", ": ", ""])
        self.number, self.separator = self.pick(NUMBERINGS), self.pick(["，", ", ", "、", "\t", " / "])
        self.remarks, self.bare, self.trump_word, self.by_suit, self.title, self.fence = (
            self.pick([False, True]) for _ in range(6)
        )

    def text(self) -> str:
        lines = [*["```text"] * self.fence, *[self.pick(TITLES)] * self.title]

        def add(place, text):
            self.sheet.lines[place] = len(lines) + 1
            lines.extend(text.split("\n"))

        for key in [key for key in self.sheet.values if key != "score"]:
            add(key, self.entry(key))
        lines.append("")
        for number, start in enumerate(range(0, len(self.sheet.plays), SEATS), 1):
            add(number, self.number(number) + self.trick(self.sheet.plays[start : start + SEATS]))
        if "score" in self.sheet.values:
            add("score", self.entry("score"))
        return "\n".join([*lines, *["```"] * self.fence, ""])

    def entry(self, key: str) -> str:
        value = self.sheet.values[key]
        if key in ("hand", "kitty", "bury"):
            value = self.cards(value, gap="\n" if self.by_suit else " ")
        elif key in ("declarer", "trump", "auction"):
            words = {"declarer": SEAT_STYLES[0], "trump": self.suits}.get(key)
            value = words[value] if words else " ".join(map(str, value))
        return f"{self.pick(KEYS[key])}：{value}"

    def trick(self, plays: list) -> str:
        first = plays[0][2][0]
        led = first[0] if first[0] in PIPS and first[1] != "2" else self.trump
        written = [self.play(*play, led if place and self.bare else None) for place, play in enumerate(plays)]
        return self.separator.join(written) + (self.pick(["", " // 这轮亏了", "（庄得20分）"]) * self.remarks)

    def play(self, seat: int, attempted: list, stood: list, led: str | None) -> str:
        cards = self.cards(stood, led)
        cards = cards if attempted == stood else f"{self.cards(attempted)} > {cards}"
        name = self.names[seat] + self.after_name if self.names else ""
        gap = " " if name[-1:].isascii() and name[-1:].isalpha() else ""
        return name + gap + cards + (self.pick(["", "", "", *PLAY_REMARKS]) * self.remarks)

    def cards(self, cards: list, led: str | None = None, gap: str = " ") -> str:
        groups = []
        for suit, members in groupby(
            cards, lambda card: card if card[0] not in PIPS or card[1] == "2" else card[0]
        ):
            ranks = "".join(card[1] for card in members).replace("T", "10")
            if suit[0] not in PIPS:
                groups += [{"B": "大王", "L": "小王"}[suit[0]]] * len(ranks)
            elif suit[0] == led and not groups:
                groups.append(ranks)
            else:
                groups.append(
                    ("主" if self.trump_word and suit[0] == self.trump else self.suits[suit[0]]) + ranks
                )
        return gap.join(groups)
