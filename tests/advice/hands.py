"""Hands for the tests of advice, and checks that every answer must pass."""

import json
from collections.abc import Iterator

from baopen.advice.results import Answer
from baopen.cards import Cards
from baopen.notation import parse_cards

STRONG = parse_cards("BJ BJ LJ LJ H2 H2 S2 HA HA HK HK HQ HT H9 H8 H5 SA SA SK CA CA C7 D9 D6 D3")
FAIR = parse_cards("BJ LJ H2 S2 HA HK HQ HQ H9 H7 H5 H4 SA SA SK S8 S4 CA CT C7 C6 DK D9 D6 D3")
FLAT = parse_cards("SQ SJ S9 S7 S6 S4 S3 HQ HJ H9 H8 H6 H3 CQ CJ C8 C7 C4 C3 DJ D9 D8 D7 D6 D4")
ALL_TRUMPS = parse_cards("BJ BJ LJ LJ H2 H2 S2 S2 C2 D2 HA HA HK HK HQ HQ HJ HT HT H9 H8 H7 H5 H5 S3")
KITTY = parse_cards("HT H3 S5 S3 CK C4 D5 D8")


def renamed(cards: Cards) -> Cards:
    """The same cards with every suit moved on by one."""
    next_suit = dict(zip("SHCD", "HCDS", strict=True))
    return Cards.of(next_suit.get(card[0], card[0]) + card[1] for card in cards)


def checked_json(answer: Answer) -> str:
    """The answer's JSON, which has no NaN, only ordered intervals, and warnings in every language."""
    text = json.dumps(answer.to_dict(), allow_nan=False)
    estimates = list(_estimates(json.loads(text)))
    assert estimates
    assert all(estimate["low"] <= estimate["mean"] <= estimate["high"] for estimate in estimates)
    assert all(warning.render(lang) for warning in answer.run.warnings for lang in ("zh", "zh-TW"))
    return text


def warning_keys(answer: Answer) -> set[str]:
    return {warning.key for warning in answer.run.warnings}


def _estimates(value: object) -> Iterator[dict[str, float]]:
    if isinstance(value, dict) and "mean" in value:
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _estimates(item)
