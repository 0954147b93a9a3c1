"""`baopen.solve`: its scores, its limits, and what it refuses."""

import json
from pathlib import Path

import pytest

import baopen
from baopen.advice.solve import with_open_cards
from baopen.game.record_files import read_records
from tests.cli.running import baopen as command
from tests.endings.agreement import check_endings

CASES = Path(__file__).parents[1] / "cases"
RECORDS = [replay.record for replay in read_records(CASES / "endings.jsonl")]
HANDS = ["BJ H5 SA SA", "H2 SK S4 C9", "HK C5 C4 C3", "S10 S3 D8 D7"]
TYPED = {"trump": "H", "bid": 100, "points": 80, "trump_points": 20, "bury": "CK D10"}
OPTIONS = [word for name, value in TYPED.items() for word in (f"--{name.replace('_', '-')}", value)]


def game_at(number, trick):
    record = RECORDS[number - 1]
    return baopen.Game.from_record(record, len(record.auction) + 1 + 4 * (trick - 1))


def test_the_solver_agrees_with_plain_minimax():
    met = check_endings(0, 32)  # one for each combination of rule options
    assert met["with a throw"] and met["with a tractor"]


def test_the_known_endings_have_their_scores():
    known = [case for case in json.loads((CASES / "endings.json").read_text()) if case["score"] is not None]
    scores = [baopen.solve(game_at(case["deal"], case["trick"]), top=1).score for case in known]
    assert scores == [case["score"] for case in known]


def test_typed_hands_get_each_plays_score_and_a_line():
    solved = command("solve", *HANDS, *OPTIONS, "--format", "json").json
    assert (solved["score"], solved["exact"], solved["low"], solved["high"]) == (40, True, 40, 40)
    scores = {choice["cards"]: choice["score"] for choice in solved["choices"]}
    assert scores == {"SA SA": 40, "BJ": 40, "H5": 15, "SA": 10}
    assert list(scores.values()) == sorted(scores.values(), reverse=True)
    assert baopen.solve(HANDS, plays=solved["line"], **TYPED).turn is None
    assert baopen.solve(HANDS, plays=solved["line"], **TYPED).score == 40


def test_a_defenders_choices_start_with_the_lowest_score():
    solution = baopen.solve(HANDS, lead=2, **TYPED)
    scores = [choice.score for choice in solution.choices]
    assert (solution.turn, scores[0], scores) == (2, solution.score, sorted(scores))
    assert len(baopen.solve(HANDS, 1, lead=2, **TYPED).choices) == 1


@pytest.mark.parametrize("lang", ["en", "zh", "zh-TW"])
def test_a_record_is_solved_from_a_trick_or_a_turn_in_it(lang):
    asked = "solve", "--from", CASES / "endings.jsonl", "--deal", 1, "--trick", 16, "--lang", lang
    assert "+15" in command(*asked).lines[0]
    seat = (game_at(1, 16).turn + 2) % 4
    assert command(*asked, "--seat", seat, "--format", "json").json["turn"] == seat


@pytest.mark.parametrize("budget", [1, 3000])
def test_past_its_budget_it_gives_true_bounds(budget):
    stopped = baopen.solve(game_at(1, 14), deals=budget)
    assert (stopped.exact, stopped.score, stopped.line) == (False, None, ())
    assert stopped.low <= -5 <= stopped.high
    scores = {choice.cards: choice.score for choice in baopen.solve(game_at(1, 14)).choices}
    assert all(choice.low <= scores[choice.cards] <= choice.high for choice in stopped.choices)


def test_a_cancelled_search_of_a_whole_deal_gives_bounds():
    runner = baopen.Runner(threads=1, on_progress=lambda done, _total: done and runner.cancel())
    stopped = baopen.solve(game_at(1, 1), runner=runner)
    assert stopped.run.partial and not stopped.exact
    assert stopped.low <= RECORDS[0].score <= stopped.high


@pytest.mark.parametrize(
    ("hands", "changes", "cause"),
    [
        (HANDS[:3], {}, "3"),
        (["BJ H5 SA", *HANDS[1:]], {}, "3, 4, 4, 4"),
        ([*HANDS[:3], "SA S3 D8 D7"], {}, "SA|♠A"),
        ([*HANDS[:3], "S10 S3 D8 Z9"], {}, "hand 4"),
        (HANDS, {"points": 150}, "only 140 of the 200"),
        (HANDS, {"points": 83}, "makes 83"),
        (HANDS, {"trump_points": 40}, "cannot be 40"),
        (HANDS, {"points": 10}, "cannot be 20"),
        (HANDS, {"bury": "C:AAKKQQJJ10"}, "9 were given"),
    ],
)
def test_an_impossible_ending_is_refused_with_its_cause(hands, changes, cause):
    with pytest.raises(baopen.InputError, match=cause):
        baopen.solve(hands, **TYPED | changes)


def test_trump_points_that_are_left_out_are_said_to_be_assumed():
    (warning,) = baopen.solve(HANDS, trump="H", points=120, bury="CK D10").run.warnings
    assert "taken to be 15" in str(warning)


def test_a_deal_with_hidden_hands_is_refused(tmp_path):
    note = (CASES / "typed_deal.txt").read_text(encoding="utf-8").partition("\n4. ")[0]
    hand = "手牌：大王 梅2 方2 黑KJ1053 红KJJ98655 梅763 方AK10873\n"
    (tmp_path / "deal.txt").write_text(hand + note, encoding="utf-8")
    done = command("solve", "--from", tmp_path / "deal.txt", "--trick", 1)
    assert done.status == 2 and "not known" in " ".join(done.err.split())


@pytest.mark.parametrize("number", [1, 2, 3])
def test_the_last_change_is_the_last_play_after_which_the_score_moved(number):
    record = RECORDS[number - 1]
    deal = baopen.Game.from_record(record).deal
    change = with_open_cards(deal).last_change
    before = deal.before(change.move)
    assert (before.turn, deal.history[change.move].stood) == (change.seat, change.played)
    assert baopen.solve(before, top=1).score == change.score != record.score
    assert baopen.solve(before.after(change.better), top=1).score == change.score
    later = range(change.move + 1, len(deal.history))
    assert {baopen.solve(deal.before(plays), top=1).score for plays in later} == {record.score}


def test_a_review_says_where_the_result_was_fixed():
    asked = "review", CASES / "endings.jsonl", "--deal", 1, "--deals", 100
    trick = command(*asked, "--format", "json").json["open_cards"]["last_change"]["trick"]
    assert f"With open cards, the result was fixed in trick {trick}," in command(*asked).prose
