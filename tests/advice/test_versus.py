"""The same deals under other rules."""

from functools import partial
from pathlib import Path

import pytest

import baopen
from baopen_reports.wording import summarize
from tests.advice.hands import FAIR
from tests.cli.running import baopen as command

SETTING, RULES = "special_scores_subtract_bid=true", baopen.Rules(special_scores_subtract_bid=True)


@pytest.mark.parametrize("ask", [partial(baopen.evaluate, FAIR), baopen.simulate], ids=["hand", "games"])
def test_each_side_is_the_answer_under_its_rules_and_the_change_is_paired(ask):
    both, own, other = (ask(deals=3000, **rules) for rules in ({"versus": SETTING}, {}, {"rules": RULES}))
    figures = both.to_dict()
    versus = figures.pop("versus")
    assert versus["rules"] == RULES.to_dict()
    for name in "score", "make":
        before, after = own.to_dict()[name], other.to_dict()[name]
        assert (figures[name], versus[name]) == (before, after)
        assert versus[f"{name}_change"]["mean"] == pytest.approx(after["mean"] - before["mean"])
    assert both.versus.score_change.margin < both.versus.score.margin / 2
    assert "versus" not in own.to_dict()
    assert both.to_rows()[0]["versus_score_change"] == both.versus.score_change.mean
    assert summarize(both).headline.startswith("Under house rules (special scores less the bid), the")


def test_the_rules_in_force_change_nothing_and_a_bad_setting_is_named():
    same = baopen.evaluate(FAIR, versus="twos_in_tractors=true", deals=500)
    assert same.versus.changed.mean == 0
    assert "versus.same_rules" in [warning.key for warning in same.run.warnings]
    with pytest.raises(baopen.InputError, match=r"rules to compare with.*twos"):
        baopen.evaluate(FAIR, versus="twos=no")


@pytest.mark.parametrize("ask", [baopen.evaluate, baopen.advise_bid])
def test_facts_hold_in_every_deal_and_are_said_back(ask):
    answer = ask(FAIR, given=["下家: 大王", "opposite: no H"], deals=600, records=20)
    assert len(answer.records) == 20
    for record in answer.records:
        assert "BJ" in list(record.hands[1])
        assert not record.hands[2].in_suit("H", None)
    assert summarize(answer).remarks[0].startswith("Given: next seat has BJ; opposite has no hearts.")


def test_a_row_adds_its_facts_to_those_of_the_option(tmp_path: Path):
    file = tmp_path / "hands.csv"
    file.write_text(f"手牌,已知\n{FAIR},对家没有红桃\n", encoding="utf-8")
    finished = command("bid", "--file", str(file), "--given", "next: BJ", "--deals", "50", "--format", "json")
    assert '"given": ["next: BJ", "opposite: no H"]' in finished.out
