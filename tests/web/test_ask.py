"""Questions, and that their answers are the commands' own."""

import re

import pytest

from baopen.messages import text
from tests.cli.running import BURY, HAND, KITTY, baopen
from tests.web.serving import BUDGET, finished, is_my_choice, reaching

FIGURE = re.compile(r"[-+]?\d+\.\d+%?(?: ±[\d.]*\d)?")


def assert_same_figures(answer, *command):
    rows = [row for table in answer["tables"] for row in table["rows"]]
    cells = [cell for row in rows for cell in row["cells"] if isinstance(cell, str)]
    printed = baopen(*command, "--deals", BUDGET, "--details").prose
    assert " ".join(answer["headline"].split()) in printed
    figures = FIGURE.findall(" ".join([*answer["remarks"], *answer["details"], *cells]))
    assert len(figures) > 3
    assert set(figures) <= set(FIGURE.findall(printed))


def test_a_bid_has_the_figures_of_the_command(client):
    answer = client.answer({"hand": HAND, "calls": "85 pass 90", "first": 1, "seed": 5})
    assert_same_figures(answer, "bid", HAND, "--auction", "85 pass 90", "--seed", 5)


def test_a_bury_and_ones_own_have_the_figures_of_the_command(client):
    rule = "twos_in_tractors=false"
    question = {"hand": HAND, "kitty": KITTY, "calls": "85 90", "first": 3, "rules": rule}
    answer = client.answer(question | {"bury": BURY})
    options = "--kitty", KITTY, "--auction", "85 90", "--try", BURY, "--rule", rule
    assert_same_figures(answer, "bury", HAND, *options)
    assert len(answer["choice"]["cards"]) == 8


def test_a_hint_has_the_figures_of_the_command(client, tmp_path):
    deal = reaching(client, tmp_path, client.as_declarer(seed=7), is_my_choice)
    hint = client.act(deal, "hint")
    finished(client, tmp_path, deal)
    trick = re.search(r"\d+", hint["tables"][0]["title"])[0]
    assert_same_figures(hint, "play", "--from", tmp_path / "played" / f"{deal['id']}.jsonl", "--trick", trick)


@pytest.mark.parametrize(
    "question",
    [
        {"hand": "BJ"},
        {"hand": HAND, "first": 1},
        {"hand": HAND, "calls": "250"},
        {"hand": HAND, "kitty": "S5"},
        {"hand": HAND, "calls": "pass"},
        {"hand": HAND, "kitty": KITTY, "calls": "85 250"},
        {"hand": HAND, "kitty": KITTY, "calls": "85", "first": 3},
    ],
)
def test_a_question_that_is_not_whole_gets_no_advice(client, question):
    assert client.ask("followed", question)["asks"] is None
    assert client.refusal(client.advice_on(question), {}) == (400, text("web.not_your_turn", "en"))


def test_a_hand_pasted_with_its_kitty_gets_a_bury(client):
    assert client.answer({"hand": f"{HAND} {KITTY}"})["choice"]


def test_cards_are_read_as_the_commands_read_them(client):
    assert client.ask("followed", {"hand": "大王 黑桃AA"})["picked"] == ["BJ", "SA", "SA"]
    assert client.refusal("followed", {"hand": HAND, "kitty": "SA"})[0] == 400  # a third copy
