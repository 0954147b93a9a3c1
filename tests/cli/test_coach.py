import re

import pytest

from baopen import parse_cards
from tests.cli.running import FEW, HAND, KITTY, baopen


def coach(*typed, options=()):
    finished = baopen("coach", *FEW, *options, typed=typed)
    assert finished.status == 0, finished.err
    return finished


def test_a_whole_deal_gets_the_advice_of_bid_and_bury():
    dialogue = coach(*HAND.split(), "4", "85", "90", "pass", "p 95", "100", "pass", KITTY, "quit")
    assert re.findall(r"Hand (\d+)/25>", dialogue.out) == ["0", "1", "2", "6", "15", "20", "0"]
    assert baopen("bid", HAND, "--auction", "85", *FEW).lines[0] in dialogue.lines
    assert "You declare at 100. Type the kitty." in dialogue.lines
    assert baopen("bury", HAND, "--kitty", KITTY, "--auction", "85 90 p p 95 100", *FEW).out in dialogue.out
    assert dialogue.width <= 80


def test_a_typo_is_asked_for_again_and_loses_nothing():
    suits = HAND.split()
    clean = coach(*suits, "2", "85", "pass", "pass", "")
    typos = coach(
        *suits[:3],
        "XK",
        "SA",
        "",
        *suits[3:5],
        "D:AKQJ98",
        suits[5],
        "7",
        "2",
        "87",
        "85",
        "",
        "85",
        "p p",
        "",
    )
    assert typos.err.count("Error: ") == 8
    assert typos.out.partition("Bid ")[2] == clean.out.partition("Bid ")[2] != ""


def test_undo_takes_back_one_entry_at_a_time():
    dialogue = coach("undo", "SA SK", "H5", "undo", "undo", HAND, "3", "250", "undo", "pass")
    assert re.findall(r"Hand (\d+)/25>", dialogue.out) == ["0", "0", "2", "3", "2", "0", "0"]
    assert dialogue.out.count("Call from opposite>") == 2
    assert "You defend against opposite, who bid 250." in dialogue.lines
    assert dialogue.lines[-1] == "Call from previous seat>"


def test_the_kitty_cannot_hold_a_third_copy():
    dialogue = coach(HAND, "", "250", "SA", "S5")
    assert "third SA" in dialogue.err
    assert dialogue.lines[-1] == "Kitty 1/8>"


@pytest.mark.parametrize("encoding", ["utf-8", "gbk"])
def test_the_dialogue_runs_in_chinese(encoding):
    typed = [
        "大王 小王 黑桃AAK2",
        "红桃AKKQQ9952 梅花A8542 方块K7332",
        "下家",
        "不叫",
        "过",
        "不叫",
        "不叫",
        "退出",
    ]
    dialogue = baopen("coach", *FEW, "--lang", "zh", typed=typed, encoding=encoding)
    assert (dialogue.status, "错误" in dialogue.err) == (0, False)
    assert "四家都不叫，重新发牌。" in dialogue.lines


def test_the_quiz_shows_what_each_answer_costs():
    quiz = ("--quiz", "--seed", "5")
    questions = coach("", options=quiz).out
    hand = re.search(r"you call first\n(.*)\nHow high", questions, re.DOTALL)[1]
    kitty = re.search(r"the kitty is (.*)", questions)[1]
    bidding = baopen("bid", hand, *FEW, "--seed", 5, "--format", "json").json
    bury = " ".join(list(parse_cards(hand) + parse_cards(kitty))[:8])

    wrong = coach("251", "250", "hearts", "SA", bury, options=quiz)
    assert wrong.err.count("Error: ") == 2
    cost = bidding["bids"][-1]["behind"]["mean"]
    assert re.search(rf"(costs your account|a gap of) {cost:z.1f} ", wrong.prose)
    assert float(re.search(r"That costs ([\d.]+) \S+ a deal in score", wrong.prose)[1]) > 0
    assert f"Ceilings answered: 1, at a mean cost of {cost:z.1f}" in wrong.prose
    assert "Hand 2: you call first" in wrong.lines
    assert "Right: that is the advice." in coach(bidding["ceiling"] or "pass", options=quiz).lines


def test_a_quiz_can_be_repeated_from_the_seed_that_it_prints():
    first = coach(options=["--quiz"])
    seed = re.search(r"--seed (\d+)", first.out)[1]
    assert coach(options=["--quiz", "--seed", seed]).out == first.out
