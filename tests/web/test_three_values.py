"""A rule option may have more than two values."""

import pytest

from baopen import Rules
from baopen.errors import InputError
from baopen.messages import LANGUAGES, load_area
from baopen.rules import OPTIONS
from baopen_reports.wording.phrases import Voice, rules_in_brief
from tests.cli.running import baopen
from tests.web.browsing import press, settle, shared_link

OPTION = "drawn_joker_tractor"
LOWEST, MIDDLE = "a drawn joker tractor is lowest", "a drawn joker tractor is middling"


@pytest.fixture(autouse=True)
def third_value(monkeypatch):
    monkeypatch.setitem(OPTIONS, OPTION, (*OPTIONS[OPTION], "middle"))
    for area, name in ("answers", f"rule_{OPTION}_middle"), ("rulebook", f"{OPTION}_middle"):
        monkeypatch.setitem(load_area(area), name, dict.fromkeys(LANGUAGES, MIDDLE))


def test_the_page_is_offered_each_value(client):
    offered = {rule["value"]: rule["label"] for rule in client.ask("setup")["houseRules"]}
    assert (offered[f"{OPTION}=lowest"], offered[f"{OPTION}=middle"]) == (LOWEST, MIDDLE)


def test_the_page_lets_one_value_be_chosen_at_a_time(page, address):
    page.goto(address)
    press(page, "More")
    page.get_by_text("House rules").click()
    page.get_by_label(LOWEST).check()
    page.get_by_label(MIDDLE).check()
    settle(page)
    assert not page.get_by_label(LOWEST).is_checked()
    link = shared_link(page, "Link to this deal")
    assert "middle" in link
    assert "lowest" not in link


def test_the_rules_command_lists_each_value():
    assert f"> {OPTION}=middle" in baopen("rules", "--rule", f"{OPTION}=middle").lines
    options = baopen("rules", "--format", "json").json["options"]
    assert [row["other"] for row in options if row["option"] == OPTION] == ["lowest", "middle"]


def test_an_error_names_each_value():
    with pytest.raises(InputError, match='must be "highest", "lowest" or "middle", not "top"'):
        Rules(**{OPTION: "top"})


def test_a_house_rule_is_worded_by_its_value():
    assert MIDDLE in rules_in_brief(Rules(**{OPTION: "middle"}), Voice("en"), in_words=True)
