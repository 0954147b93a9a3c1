import re
from dataclasses import replace
from functools import partial

import pytest

from baopen import Rules, advise_bid, advise_bury, evaluate
from baopen.advice.table.result import BidTable
from baopen.messages import LANGUAGES
from baopen.rules import house_rules
from baopen.simulation.intervals import Estimate, mean_interval, rate_interval
from baopen_reports.wording import summarize
from baopen_reports.wording.phrases import Result, Voice, rules_in_brief, rules_in_full
from baopen_reports.wording.table import weak_to_strong, worth_of_one_more
from tests.advice.hands import FAIR, KITTY


def test_no_rate_looks_exact_or_passes_its_ends() -> None:
    assert Voice("en", is_terse=True).percent(rate_interval(0, 1_000_000)) == "0.00% (0–0.01)"
    assert Voice("en", is_terse=True).percent(rate_interval(10**6, 10**6)) == "100.0% (99.9–100)"
    assert Voice("en", is_terse=True).percent(rate_interval(0, 10)) == "0.0% (0–27.8)"
    assert Voice("en", is_terse=True).percent(rate_interval(620, 1000)) == "62.0% ±3.0"
    assert Voice("en", is_terse=True).signed(Estimate(-0.001, -0.002, 0.0)) == "+0.00 ±0.01"


def test_too_few_deals_are_named_in_place_of_an_interval() -> None:
    say = Voice("en")
    assert say.percent(rate_interval(1, 1)) == "100% (too few deals)"
    assert say.signed(mean_interval(1, 15, 225)) == "+15.0 (too few deals)"
    assert say.signed(mean_interval(20, 300, 4500)) == "+15.0 (too few deals)"
    assert say.signed(mean_interval(100, 1500, 22500)) == "+15.0 (every deal)"
    assert Voice("zh").amount(mean_interval(2, 30, 450)) == "15.0（局数太少）"


@pytest.mark.parametrize(
    ("mean", "margin", "shown"),
    [(2.215, 2.213, "+2.2 ±2.2"), (0.143, 0.031, "+0.14 ±0.03"), (-31.26, 10.4, "-31.3 ±10")],
)
def test_a_figure_has_no_more_digits_than_its_interval_warrants(mean, margin, shown) -> None:
    assert Voice("en", is_terse=True).signed(Estimate(mean, mean - margin, mean + margin)) == shown


@pytest.mark.parametrize("ask", [evaluate, advise_bid, partial(advise_bury, kitty=KITTY)])
@pytest.mark.parametrize("deals", [1, 2, 6])
def test_a_tiny_run_shows_no_interval(ask, deals) -> None:
    summary = summarize(ask(FAIR, deals=deals))
    shown = f"{summary.headline} {summary.remarks} {[table.rows for table in summary.tables]}"
    assert "too few deals" in shown
    assert "±" not in shown


def test_ceilings_that_cannot_differ_share_a_row() -> None:
    advice = advise_bid(FAIR, "85 pass 90", deals=3000)
    ceilings, calls = summarize(advice).tables
    assert [row.cells[0].split()[0] for row in ceilings.all_rows[:3]] == ["pass", "95–100", "105–110"]
    assert len(calls.all_rows) == len(advice.to_dict()["bids"]) == 32


def test_after_three_passes_overbidding_has_its_price() -> None:
    (calls,) = summarize(advise_bid(FAIR, passed=3, deals=2000)).tables
    gaps = [float(row.cells[2].split()[0]) for row in calls.rows[2:]]
    assert 10 < gaps[0] < gaps[1] < gaps[2]


def test_a_choice_that_is_clearly_ahead_is_not_too_close_to_call(results) -> None:
    advice = results["bury"]
    ahead = replace(advice.choices[1], behind=Estimate(-2, -3, -1), tied=True)
    note = summarize(replace(advice, choices=(advice.best, ahead), safer=None)).tables[0].rows[1].note
    assert note.startswith("ahead of the first choice")


@pytest.mark.parametrize(
    ("ceiling", "even", "headline", "why"),
    [
        (115, 135, "As first bidder: Bid 85. Go up to 115", "rivals who push the bid"),
        (95, None, "As first bidder: Bid 85. Go up to 95", "rivals who pass"),
        (None, None, "As first bidder: Pass.", "changes nothing"),
    ],
)
def test_evaluate_gives_one_ceiling_and_explains_the_break_even_in_its_details(
    results, ceiling, even, headline, why
):
    summary = summarize(
        replace(results["evaluate"], ceiling=ceiling, up_to=(ceiling, None, None), break_even=even)
    )
    assert summary.headline.startswith(headline)
    assert [row.cells[0] for row in summary.tables[0].rows if row.best] == [str(ceiling)] * bool(ceiling)
    assert why in summary.details[0]
    assert summary.details[1].endswith(f"= {results['evaluate'].count.total}.")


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
        (95, 115, True, "Bid 95. Go up to 115 against one rival, and no higher against more."),
        (95, 95, True, "Bid 95. Go no higher."),
        (85, 85, False, "Bid 85: everyone else has passed."),
        ("pass", None, True, "Pass."),
    ],
)
def test_the_advice_is_one_line_and_one_marked_row(call, ceiling, contested, headline) -> None:
    advice = advise_bid(FAIR, "85 pass 90" if contested else "pass pass pass", deals=3000)
    summary = summarize(replace(advice, call=call, ceiling=ceiling, up_to=(ceiling, None, None)))
    assert summary.headline == headline
    if contested:
        marked = [row.cells[0].split("–")[0] for row in summary.tables[0].rows if row.best]
        assert marked == [str(ceiling or "pass")]


def test_the_footer_names_whatever_is_unusual(results: dict[str, Result]) -> None:
    result = results["evaluate"]
    run = replace(result.run, seed=7, opponents="random", boldness=10, rules=Rules(twos_in_tractors=False))
    assert summarize(replace(result, run=run)).footer[-1] == (
        "Deals 2,000, seed 7, player varied, opponents random, boldness +10, rules twos_in_tractors=false"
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
    assert summarize(replace(results["evaluate"], percentile=percentile)).remarks[0].startswith(rank)


def test_each_rule_option_has_words_for_each_value_that_is_not_the_default() -> None:
    for key, other in house_rules():
        rules, say = Rules(**{key: other}), Voice("zh")
        assert not re.search(
            "[a-z]", rules_in_brief(rules, say) + "".join(rules_in_full(rules, say).values())
        )
