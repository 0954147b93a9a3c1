import re
from dataclasses import replace

import pytest

from baopen import Rules
from baopen.advice.table.result import BidTable
from baopen.messages import LANGUAGES
from baopen.rules import OPTIONS
from baopen.simulation.intervals import Estimate, rate_interval
from baopen_reports.wording import summarize
from baopen_reports.wording.figures import percent, signed
from baopen_reports.wording.phrases import Voice, rules_in_brief, rules_in_full
from baopen_reports.wording.summary import Result
from baopen_reports.wording.table import weak_to_strong, worth_of_one_more


def test_no_figure_looks_exact() -> None:
    assert percent(rate_interval(0, 1_000_000)) == "0.0% ±0.1"
    assert percent(rate_interval(0, 10)) == "0.0% ±28"
    assert signed(Estimate(-0.01, -0.02, 0.0)) == "+0.0 ±0.1"


@pytest.mark.parametrize("lang", LANGUAGES)
def test_every_row_fills_its_columns(results: dict[str, Result], table: BidTable, lang: str) -> None:
    for result in (*results.values(), table):
        summary = summarize(result, lang)
        assert re.sub("[±♠♥♣♦]", "", summary.headline).isascii() == (lang == "en")
        for shown in summary.tables:
            assert {len(row.cells) for row in shown.rows + shown.all_rows} == {len(shown.columns)}


@pytest.mark.parametrize(
    ("call", "ceiling", "contested", "headline"),
    [
        (95, 115, True, "Bid 95 now; go up to 115"),
        (95, 95, True, "Bid 95 now; go no higher"),
        (85, 85, False, "Bid 85: everyone else has passed"),
        ("pass", None, True, "Pass"),
    ],
)
def test_the_advice_is_one_line_and_one_marked_row(results, call, ceiling, contested, headline) -> None:
    summary = summarize(replace(results["bid"], call=call, ceiling=ceiling, contested=contested))
    assert summary.headline == headline
    if contested:
        assert [row.cells[0].split()[0] for row in summary.tables[0].rows if row.best] == [
            str(ceiling or "pass")
        ]


def test_the_footer_names_whatever_is_unusual(results: dict[str, Result]) -> None:
    result = results["evaluate"]
    run = replace(result.run, seed=7, opponents="random", boldness=10, rules=Rules(twos_in_tractors=False))
    assert summarize(replace(result, run=run)).footer[-1] == (
        "Deals 2,000, seed 7, player default, opponents random, boldness +10, rules twos_in_tractors=false"
    )


def test_one_more_recovers_the_slopes_of_a_planted_table(table: BidTable) -> None:
    def planted(kind):
        mean = 7 * kind.features["trumps"] + 11 * kind.features["jokers"]
        bids = tuple(replace(at, score=Estimate(mean, mean - 1, mean + 1)) for at in kind.declaring.bids)
        return replace(kind, declaring=replace(kind.declaring, bids=bids))

    linear = replace(table, kinds=tuple(map(planted, table.kinds)))
    for feature, slope in (("trumps", 7), ("jokers", 11)):
        worth = worth_of_one_more(linear, feature)
        assert worth.mean == pytest.approx(slope)
        assert 0 < worth.margin < 2**0.5


def test_a_freak_is_not_typical_however_many_deals_it_had(table: BidTable) -> None:
    *others, strongest = weak_to_strong(table.kinds, 100)
    freak = replace(strongest, share=Estimate(1e-5, 0.0, 2e-5))
    assert others
    assert weak_to_strong([*others, freak], 100) == others


@pytest.mark.parametrize(("percentile", "rank"), [(0.4, "Among the weakest 1%"), (1.9, "Better than 1% of")])
def test_no_hand_is_said_to_be_better_than_none(results, percentile: float, rank: str) -> None:
    assert summarize(replace(results["evaluate"], percentile=percentile)).headline.startswith(rank)


def test_each_rule_option_has_words_for_the_value_that_is_not_the_default() -> None:
    for key, (_, other) in OPTIONS.items():
        rules, say = Rules(**{key: other}), Voice("zh")
        assert not re.search(
            "[a-z]", rules_in_brief(rules, say) + "".join(rules_in_full(rules, say).values())
        )
