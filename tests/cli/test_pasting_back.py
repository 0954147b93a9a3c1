"""Whatever baopen prints as a hand or an auction reads back, in each language and on each console."""

import re
from pathlib import Path

import pytest

from baopen.messages import LANGUAGES, text
from baopen.notation import SpokenCalls, parse_calls, parse_cards
from baopen_cli.screen import for_console
from tests.cli.running import HAND, KITTY, baopen
from tests.sample_deals import random_record

LONG_AUCTION = "85 90 pass 95 100 105 110 115 120 125 130 135 140 145 150 155"
everywhere = pytest.mark.parametrize(
    ("lang", "encoding"),
    [(lang, encoding) for lang in LANGUAGES for encoding in ("utf-8", "gbk", "cp950", "cp1252", "ascii")],
)


def label(key, lang, encoding):
    return re.escape(for_console(text(key, lang, calls="|").partition("|")[0].strip(), encoding))


def field(output, label):
    """What stands beside a label, over as many lines as it takes."""
    return re.search(rf"^{label}\s+(.*(?:\n .*)*)", output, re.MULTILINE)[1]


@everywhere
def test_the_hand_and_the_auction_of_an_answer(lang, encoding):
    shown = baopen(
        "bid", HAND, "--auction", LONG_AUCTION, "--deals", 20, "--lang", lang, encoding=encoding
    ).out
    assert parse_cards(field(shown, label("answers.hand", lang, encoding))) == parse_cards(HAND)
    echo = re.search(
        rf"^{label('answers.auction', lang, encoding)}.*?155\S*", shown, re.MULTILINE | re.DOTALL
    )[0]
    assert parse_calls(echo) == parse_calls(LONG_AUCTION)
    SpokenCalls(echo).check_own_turn()


@everywhere
def test_the_cards_and_the_auction_of_a_replay(lang, encoding):
    record = random_record(1)
    Path("deal.jsonl").write_text(record.to_json(), encoding="utf-8")
    shown = baopen("replay", "deal.jsonl", "--lang", lang, encoding=encoding).out
    assert parse_cards(field(shown, label("answers.kitty", lang, encoding))) == record.kitty
    calls = field(shown, label("replay.auction", lang, encoding))
    assert parse_calls(calls) == record.auction
    SpokenCalls(calls).check_own_bid()


@everywhere
def test_the_cards_in_an_error(lang, encoding):
    shown = baopen("evaluate", f"BJ {KITTY}", "--lang", lang, encoding=encoding).err
    assert parse_cards(re.split("[:：]", shown)[-1]) == parse_cards(f"BJ {KITTY}")


def test_seats_that_do_not_fit_the_question_are_refused():
    assert "next call is not yours" in baopen("bid", HAND, "--auction", "下家 85").err
    assert "last bid is not yours" in baopen("bury", HAND, "--kitty", KITTY, "--auction", "我85 下家90").err


def test_an_auction_with_seats_needs_quotes_too():
    assert '--auction "对家 85 上家 90"' in baopen("bid", "--auction", "对家", 85, "上家", 90, HAND).err


@pytest.mark.parametrize("lang", LANGUAGES)
@pytest.mark.parametrize("key", ["answers.hand", "answers.kept", "answers.opening_lead"])
def test_cards_together_with_their_label(lang, key):
    assert parse_cards(f"{text(key, lang)}  {HAND}") == parse_cards(HAND)


def test_a_console_without_suit_symbols_names_them_in_a_chinese_error():
    assert "大王 黑桃5" in baopen("evaluate", f"BJ {KITTY}", "--lang", "zh", encoding="gbk").err
