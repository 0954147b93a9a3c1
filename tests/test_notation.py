import re
import unicodedata
from copy import copy
from dataclasses import astuple
from pathlib import Path
from random import Random

import pytest

from baopen.cards import DECK, HELD_ORDER, Cards, texts_of
from baopen.errors import InputError
from baopen.limits import MAX_TEXT_LENGTH
from baopen.messages import message
from baopen.notation import (
    SpokenCalls,
    card_warnings,
    parse_bid,
    parse_calls,
    parse_cards,
    parse_count,
    parse_exactly,
    parse_number,
    parse_suit,
)
from tests.sample_deals import load_cases


def refusal(parse, *arguments):
    with pytest.raises(InputError) as caught:
        parse(*arguments)
    return caught.value


@pytest.mark.parametrize("case", load_cases("notation"), ids=lambda case: ascii(case["text"]))
def test_shared_cases(case):
    if "refused" in case:
        assert ">>" in str(refusal(parse_cards, case["text"]))
    else:
        assert parse_cards(case["text"]) == Cards.of(case["cards"].split())


@pytest.mark.parametrize(
    ("text", "cards"),
    [
        ("", ""),
        ("SJACK", "SJ SA CK"),
        ("AKQs 55h", "SA SK SQ H5 H5"),
        ("A ♠ 10 ♥", "SA HT"),
        ("ace of spades, 10 of hearts and big joker", "SA HT BJ"),
        ("Spades: A K; Hearts: none; Clubs: 3", "SA SK C3"),
        ("['SA', 'H10']", "SA HT"),
        ("S-A-K-10 H-5", "SA SK ST H5"),
        ("♠AK ♥— ♣缺 ♦5", "SA SK D5"),
        ("黑桃A K红桃5 5", "SA SK H5 H5"),
        ("SA KH SQ 5D", "SA HK SQ D5"),
        ("大王黑桃A小王", "BJ SA LJ"),
        ("A♠大王K♥", "SA BJ HK"),
        ("大小王 小鬼", "BJ LJ LJ"),
        ("黑桃7一对 红桃8两张，大王一对", "S7 S7 H8 H8 BJ BJ"),
        ("黑桃A对K对Q", "SA SK SK SQ SQ"),
        ("一对黑桃7一对红桃8", "S7 S7 H8 H8"),
        ("黑桃7 对红桃8", "S7 H8 H8"),
        ("黑桃7 梅花对 8", "S7 C8 C8"),
        ("SAx2 7♥×2 BJ*2", "SA SA H7 H7 BJ BJ"),
        ("方块十 方块二 黑桃老K", "DT D2 SK"),
        ("\ufeffＳＡ\u200b\u00a0ｈ１０\r\n", "SA HT"),
    ],
)
def test_other_ways_to_write_cards(text, cards):
    assert parse_cards(text) == Cards.of(cards.split())


@pytest.mark.parametrize(
    ("suits", "ten", "gap", "template"),
    [
        ("SHCD", "T", " ", "{suit}{rank}"),
        ("shcd", "10", "", "{rank}{suit}"),
        ("♠♥♣♦", "10", ",", "{rank}{suit}"),
        ("♤♡♧♢", "0", "", "{suit}{rank}"),
        (["黑桃", "紅心", "草花", "方片"], "１０", "、", "{suit} {rank}"),
    ],
)
def test_any_hand_reads_back_in_any_order(suits, ten, gap, template):
    rng, suit_of = Random(1), dict(zip("SHCD", suits, strict=True))
    for _ in range(50):
        cards = rng.sample(list(DECK), 33)
        words = [
            card
            if card in ("BJ", "LJ")
            else template.format(suit=suit_of[card[0]], rank=card[1].replace("T", ten))
            for card in cards
        ]
        assert parse_cards(gap.join(words)) == Cards.of(cards)


def test_cards_are_written_in_held_order_and_their_kept_text_is_no_part_of_them():
    rng = Random(2)
    for size in range(109):
        names = rng.sample(HELD_ORDER * 2, size)
        cards, text = Cards.of(names), " ".join(sorted(names, key=HELD_ORDER.index))
        assert [str(cards), *texts_of([cards, copy(cards)])] == [text] * 3
        assert astuple(cards) == Cards.of(names).planes


@pytest.mark.parametrize(
    ("text", "key", "place"),
    [
        ("SA HK XQ", "unknown_card", "character 7: SA HK >>XQ<<"),
        ("♠️A ❤️？", "unknown_card", ">>？<<"),
        ("SA \x1b[2J", "unknown_card", ">>\\x1b<<"),
        ("S11", "no_such_rank", "S>>11<<"),
        ("黑桃A 大王 K", "no_suit", ">>K<<"),
        ("AS K", "no_suit", ">>K<<"),
        ("黑桃 红桃5", "no_rank", ">>黑桃<<"),
        ("♠A K Q♥", "which_suit", ">>K<<"),
        ("黑桃A对红桃K", "pair_of_which", ">>对<<"),
        ("对", "pair_of_nothing", ">>对<<"),
        ("对王", "which_joker", ">>王<<"),
        ("对黑桃7 7", "third_copy", "7 >>7<<"),
    ],
)
def test_a_refusal_gives_the_reason_and_the_place(text, key, place):
    error = refusal(parse_cards, text)
    assert error.key == f"notation.{key}"
    assert place in str(error)


def test_text_has_a_limit():
    assert refusal(parse_cards, "SA" + " " * MAX_TEXT_LENGTH).key == "notation.too_long"


def test_a_wrong_number_of_cards_is_named_and_echoed():
    error = refusal(parse_exactly, "红桃A 大王", 8, message("play.the_kitty"))
    counts = "jokers 1, spades 0, hearts 1, clubs 0, diamonds 0"
    assert str(error) == f"Expected 8 cards in the kitty, but found 2 ({counts}): BJ HA"
    assert error.message.render("zh").endswith(
        "（王 1 张、黑桃 0 张、红桃 1 张、梅花 0 张、方块 0 张）：大王 ♥A"
    )
    assert error.arguments["cards"] == "BJ HA"


@pytest.mark.parametrize(
    ("text", "warned"),
    [
        ("BJ SJ", True),
        ("sj,bj", True),
        ("BJ SJ LJ", False),
        ("SJ", False),
        ("大王 黑桃J", False),
        ("BJ SAJ", False),
    ],
)
def test_sj_beside_bj_may_have_meant_the_small_joker(text, warned):
    assert bool(card_warnings(text)) == warned


@pytest.mark.parametrize("text", ["H", " h ", "Ｈ", "Hearts", "♥", "❤️", "红桃", "紅心", "红桃主"])
def test_suits(text):
    assert parse_suit(text) == "H"


@pytest.mark.parametrize("text", ["", "X", "SH", "HA", "无主", "NT", 1, None])
def test_not_suits(text):
    assert refusal(parse_suit, text).key.startswith("notation.")


@pytest.mark.parametrize(
    "text",
    [
        "85 pass 90",
        "85,不叫,90",
        "85 p 90",
        "85过90",
        "85P90",
        "８５，不要，９０分",
        "85-Pass-90",
        "八十五 過 九十",
        [85, "p", "90"],
    ],
)
def test_auctions(text):
    assert parse_calls(text) == (85, "pass", 90)


def test_a_bad_call_is_shown_in_place():
    assert "85 >>92<< pass" in str(refusal(parse_calls, "85 92 pass"))
    assert "85 >>pas<< 90" in str(refusal(parse_calls, "85 pas 90"))
    assert str(refusal(parse_calls, [85, True])).startswith("Call 2")


@pytest.mark.parametrize(
    "text", [120, 120.0, "120", "120.0", "１２０", "叫120分", "一百二", "一百二十", "一二〇"]
)
def test_bids(text):
    assert parse_bid(text) == 120


@pytest.mark.parametrize("text", [80, 255, 101, "-100", "100.5", "", "pass", float("nan"), None])
def test_not_bids(text):
    assert refusal(parse_bid, text).key == "notation.not_bid"


@pytest.mark.parametrize(
    "text",
    [
        "1500000",
        "1.5e6",
        "1_500_000",
        "1,500,000",
        "1 500 000",
        "1.500.000",
        "150万",
        "150萬",
        "150w",
        "1.5M",
        "1,500k",
        "1.5百万",
        "一百五十万",
        "１５０万",
        1.5e6,
    ],
)
def test_counts(text):
    assert parse_count(text) == 1_500_000


@pytest.mark.parametrize(
    ("text", "count"),
    [("一万五", 15_000), ("一百零五", 105), ("十万", 100_000), ("两千", 2000), ("1亿", 10**8)],
)
def test_chinese_counts(text, count):
    assert parse_count(text) == count


@pytest.mark.parametrize(
    "text", ["", "1.5", "1.000", "1,5", "10,00", "-1", "1e99", "nan", "inf", "万", "十十", "1 2", True]
)
def test_not_counts(text):
    assert refusal(parse_count, text).key.startswith("notation.")


def test_numbers_may_have_a_sign_and_a_fraction():
    assert [parse_number(text) for text in ("2.5", "－１０", "+.5")] == [2.5, -10, 0.5]


def test_the_examples_in_the_manual():
    page = (Path(__file__).parent.parent / "docs" / "input.md").read_text(encoding="utf-8")
    examples = re.findall(r"^\| [\w ]+ \| `([^`]+)` \| `([^`]+)` \|$", page, re.MULTILINE)
    refused = re.findall(
        r"^\| `([^`]+)` \|", page[page.index("| Refused") : page.index("## Auctions")], re.MULTILINE
    )
    assert examples and refused
    assert all(str(parse_cards(text)) == cards for text, cards in examples)
    assert all(refusal(parse_cards, text).key != "notation.unknown_card" for text in refused)
    assert str(refusal(parse_cards, "SA XK")) in page


@pytest.mark.parametrize(
    "case", load_cases("words"), ids=lambda case: ascii(case.get("hand") or case["auction"])
)
def test_shared_words(case):
    if "cards" in case:
        assert parse_cards(case["hand"]) == Cards.of(case["cards"].split())
    elif "same_as" in case:
        assert parse_calls(case["auction"]) == parse_calls(case["same_as"])
    elif "hand" in case:
        assert refusal(parse_cards, case["hand"]).key == "notation.joker_picture"
    else:
        assert refusal(parse_calls, case["auction"]).key == "notation.out_of_turn"


def test_every_picture_of_a_card():
    ranks = "ACE TWO THREE FOUR FIVE SIX SEVEN EIGHT NINE TEN JACK QUEEN KING"
    for suit in ("SPADES", "HEARTS", "CLUBS", "DIAMONDS"):
        for rank, name in zip("A23456789TJQK", ranks.split(), strict=True):
            assert str(parse_cards(unicodedata.lookup(f"PLAYING CARD {name} OF {suit}"))) == suit[0] + rank
        assert refusal(parse_cards, unicodedata.lookup(f"PLAYING CARD KNIGHT OF {suit}"))


@pytest.mark.parametrize(
    "text",
    [
        "Hand  BJ LJ  ♠A  ♦10",
        "手牌：大王 小\n      王 黑\n桃A 方块10",
        "大★\ufe0e小☆\ufe0eA♠\ufe0e10♦\ufe0e",
        "BJ\n★\nLJ\n☆\nA\n♠\n10\n♦",
        ascii("大王 小王 黑桃A\xa0方块10")[1:-1],
        "正副司令 🂡 D10",
    ],
    ids=range(6),
)
def test_cards_as_they_are_copied_from_a_screen_or_a_page(text):
    assert str(parse_cards(text)) == "BJ LJ SA DT"


@pytest.mark.parametrize(
    "text",
    [
        "叫分过程：下家 85，对家 不叫，上\n家 90，我 95，下家 不\n叫，上家 100。",
        "Auction: next seat 85, opposite pass, previous\nseat 90, me 95, next seat pass, previous seat 100.",
        "下家：85 对门弃权 上家叫90分 95 过 上家100",
        "叫分  对家 85，上家 不叫，庄家 90，下家 95，对家 不叫，庄家 100",
        "Auction  seat 3 85, seat 0 pass, seat 1 90, seat 2 95, seat 3 pass, seat 1 100",
        "3 号位 85，0 号位 不叫，1 号位 90，2 号位 95，3 号位 不叫，1 号位 100",
    ],
    ids=range(6),
)
def test_auctions_with_their_seats(text):
    assert parse_calls(text) == (85, "pass", 90, 95, "pass", 100)


@pytest.mark.parametrize(
    ("text", "key", "place"),
    [
        ("下家85 上家90", "out_of_turn", ">>上家<<"),
        ("我过 下家85 对家90 上家95 我100", "out_of_turn", ">>我<<100"),
        ("seat 0 85, seat 2 90", "out_of_turn", ">>seat 2<<"),
        ("下家85 对家", "seat_without_call", ">>对家<<"),
        ("下家 对家85", "seat_without_call", ">>下家<<"),
        ("85 无 90", "unknown_call", ">>无<<"),
        ("859095", "run_together", ">>859095<<"),
        ("100105", "run_together", ">>100105<<"),
        ("8.59095E+11", "run_together", ">>8.59095E+11<<"),
    ],
)
def test_auctions_that_are_refused(text, key, place):
    error = refusal(parse_calls, text)
    assert error.key == f"notation.{key}"
    assert place in str(error)


def test_named_seats_must_fit_the_question():
    for text in (None, "85 90", "对家85 上家90", "我85 下家90 对家过 上家过", "seat 1 85", "庄家85"):
        SpokenCalls(text).check_own_turn()
    for text in (None, "85 90", "上家85 我90", "上家85 庄家90 下家过"):
        SpokenCalls(text).check_own_bid()
    assert refusal(SpokenCalls.check_own_turn, SpokenCalls("下家85")).key == "notation.not_my_turn"
    assert refusal(SpokenCalls.check_own_bid, SpokenCalls("我85 下家90")).key == "notation.not_my_bid"


def test_chinese_errors_show_cards_as_players_know_them():
    error = InputError("play.suit_due", seat=1, cards="BJ HT", rule=message("history.cards", cards="SA SA"))
    assert str(error) == "Seat 1 cannot play BJ HT. SA SA"
    assert error.message.render("zh").startswith("下家不能出 大王 ♥10。♠A ♠A")
    assert "第三張 小王" in refusal(parse_cards, "LJ LJ LJ").message.render("zh-TW")
    assert "SA SA S>>A<<" in refusal(parse_cards, "SA SA SA").message.render("zh")  # what was typed stays so
