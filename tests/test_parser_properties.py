"""Whatever they are given, the parsers give a result or an InputError that can be shown in every language."""

import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from baopen.errors import InputError
from baopen.game.auction import auction_for_bid, auction_for_bury
from baopen.game.record import parse_record
from baopen.game.replay import replay_record
from baopen.hand_file import read_hand_file
from baopen.messages import LANGUAGES
from baopen.notation import card_warnings, parse_bid, parse_cards, parse_count, parse_number, parse_suit
from baopen.rules import OPTIONS, Rules
from baopen.rules_file import load_rules, parse_rules
from tests.sample_deals import random_record

seeded = settings(
    max_examples=150, derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
RECORD = random_record(1).to_dict()
ANY_CHARACTER = st.characters(exclude_categories=())  # lone surrogates too, as a mangled command line gives


def texts(words):
    """Texts built mostly from a parser's own words, which reach further into it than noise does."""
    word = st.sampled_from([*words.split(), " ", "\n"])
    return st.lists(st.one_of(word, word, word, word, ANY_CHARACTER), max_size=12).map("".join) | st.lists(
        word
    ).map("".join)


CARDS = texts("S h ♦ 黑桃 A k 10 0 1 2 7 BJ SJ 大王 大小王 王 对 一对 x2 - : , ️ ⑩ İ")
CALLS = texts("85 90 100 250 7 pass p 不叫 过 , . 分 一 百 十 零 ٩ 我 下家 上家 seat 1 无")
NUMBERS = texts("1 0 000 9 . , _ e - + k 万 亿 千 百 十 一 两 零 ² ٩")
RULES = texts(" ".join(OPTIONS) + ' format rules = true false "lowest" " \' [ ] { } . # 1 1979-05-27 \\')
TABLES = texts('hand name bid auction try 85 pass 手牌 SA , ; " \t \r # sep= \x00')
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.integers(0, 3) | st.floats() | CARDS | CALLS,
    lambda inner: (
        st.lists(inner, max_size=5) | st.dictionaries(st.sampled_from([*OPTIONS, "x"]), inner, max_size=2)
    ),
    max_leaves=5,
)


def attempt(parse, value):
    try:
        return parse(value)
    except InputError as error:
        for lang in LANGUAGES:
            assert error.message.render(lang).replace("\u3000", " ").isprintable()
        return None


@seeded
@given(CARDS | VALUES)
def test_cards(value):
    attempt(parse_suit, value)
    attempt(card_warnings, value)
    if (cards := attempt(parse_cards, value)) is not None:
        assert parse_cards(str(cards)) == parse_cards(str(cards).lower()) == cards


@seeded
@given(CALLS | VALUES)
def test_auctions(value):
    if auction := attempt(auction_for_bid, value):
        assert auction.turn == 0
    if auction := attempt(auction_for_bury, value):
        assert auction == auction_for_bury(str(auction))


@seeded
@given(NUMBERS | VALUES)
def test_numbers(value):
    number = attempt(parse_number, value)
    attempt(parse_bid, value)
    if (count := attempt(parse_count, value)) is not None and number is not None:
        assert count == pytest.approx(number)


@seeded
@given(RULES, VALUES)
def test_rules(text, value):
    results = (
        attempt(parse_rules, text),
        attempt(Rules.from_dict, value),
        attempt(lambda setting: load_rules(None, [setting]), text),
    )
    assert all(rules is None or Rules.from_dict(rules.to_dict()) == rules for rules in results)


def replay(line):
    record = parse_record(line)
    replay_record(record)
    return record


@seeded
@given(st.sampled_from(list(RECORD)), st.integers(0, 100), st.booleans(), VALUES)
def test_records_with_a_value_replaced(key, place, inside, value):
    if inside and isinstance(items := RECORD[key], list):
        value = [value if index == place % len(items) else item for index, item in enumerate(items)]
    if record := attempt(replay, json.dumps(RECORD | {key: value})):
        assert replay(record.to_json()) == record


@seeded
@given(st.integers(0, 1200), st.integers(0, 5), texts('" , : [ ] { } 1 e9999 NaN null \\ \\ud800'))
def test_records_with_text_spliced_in(start, length, text):
    line = json.dumps(RECORD)
    if record := attempt(replay, line[:start] + text + line[start + length :]):
        assert replay(record.to_json()) == record


@seeded
@given(st.binary(max_size=30) | TABLES.map(lambda text: text.encode(errors="replace")))
def test_files_of_hands(tmp_path_factory, content):
    path = tmp_path_factory.getbasetemp() / "any_hands"
    path.write_bytes(content)
    if file := attempt(read_hand_file, path):
        assert len(list(file.answers(lambda row: parse_cards(row.hand)))) == len(file.rows) > 0
