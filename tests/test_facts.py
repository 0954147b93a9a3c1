"""Facts about unseen cards, as players type them."""

import pytest

from baopen import InputError
from baopen.limits import MAX_FACTS
from baopen.notation.facts import parse_facts

SPELLINGS = {
    "next: BJ BJ": ["下家: 大王 大王", "下家：一对大王", "下家有大王大王", "1: bj bj", "next seat has BJ BJ"],
    "opposite: no H": [
        *("对家: 没有红桃", "對家沒有紅桃", "对家：红桃缺门", "对家手里没红桃", "Opposite: void in hearts"),
        *("opposite: H:-", "opposite: H=0", "opposite: H<1", "opposite has no ♥."),
    ],
    "previous: S>=9": [
        *("上家: 黑桃>=9", "上家：黑桃≥9张", "上家至少9张黑桃", "上家: 黑桃至少九张", "previous: ♠ > 8"),
        *("previous: at least 9 spades", "ｐｒｅｖｉｏｕｓ：Ｓ＞＝９"),
    ],
    "previous: C<=2": ["上家: 梅花最多两张", "previous: clubs<3", "previous: at most 2 clubs"],
    "next: D=5": ["下家有5张方块", "下家: 方块5张", "next: 5 diamonds", "next: D == 5"],
    "next: D5": ["下家: 方块5", "next: 5D", "next: 5 of diamonds", "next: D:5"],
    "kitty: LJ SA": ["底牌: 小王 黑桃A", "底牌里有小王、黑桃A", "bury: ♠A LJ"],
    "next: no BJ": ["下家没有大王", "next: no big joker"],
    "next: no SA SA": ["下家: 没有黑桃对A"],
    "next: no trumps": ["下家没主", "下家: 无主", "next: no trump"],
    "next: trumps>=4": ["下家: 主牌>=4", "下家至少4张主"],
}


@pytest.mark.parametrize(
    ("canonical", "typed"), [(fact, typed) for fact, others in SPELLINGS.items() for typed in (fact, *others)]
)
def test_each_spelling_is_read(canonical, typed):
    assert list(map(str, parse_facts(typed))) == [canonical]


def test_facts_come_in_a_list_or_a_text_and_count_once():
    facts = parse_facts(["next: BJ；对家: 没有红桃\n下家: 大王", "kitty: LJ"])
    assert list(map(str, facts)) == ["next: BJ", "opposite: no H", "kitty: LJ"]
    assert parse_facts(facts) == facts
    assert parse_facts(None) == parse_facts([]) == ()


@pytest.mark.parametrize(
    ("given", "complaint"),
    [
        ("BJ BJ", "Begin with whose"),
        ("", "Begin with whose"),
        ("left: BJ", "Begin with whose"),
        ("next: BJ; LJ", '"LJ": Begin with whose'),
        ("next:", "in quotes"),
        ("next: XK", "not a card"),
        ("next: BJ BJ BJ", "BJ"),
        ("next: S>=26", "0 to 25"),
        ("next: S>25", "0 to 25"),
        ("next: S<0", "0 to 25"),
        ("next: X>=3", "one suit"),
        ("next: S>=3 H>=3", "one suit"),
        ("next: S:AK H:-", "Give each apart"),
        ("next: -", "Give each apart"),
        ("next: no", '"next: no"'),
        (7, "7"),
        ([None], "None"),
        ([f"{seat}: S>={n}" for seat in (1, 2) for n in range(1, 20)], f"At most {MAX_FACTS}"),
    ],
)
def test_what_is_no_fact_is_refused(given, complaint):
    with pytest.raises(InputError, match=complaint):
        parse_facts(given)
