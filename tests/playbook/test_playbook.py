"""The whole playbook: its run, its files, the published one, and the quiz."""

import csv
import html
import re
from functools import cache
from pathlib import Path

import pytest

import baopen
from baopen.advice.chart import stored_playbook
from baopen.advice.playbook import build
from baopen.advice.playbook.habits import HABITS
from baopen.advice.playbook.standard import standard_playbook
from baopen.coaching.quiz import simulated_question
from baopen.messages import LANGUAGES, text
from baopen.simulation.playout import play_signature
from baopen_reports import PLAYBOOK_FILES
from baopen_reports.pages.playbook import playbook_page
from baopen_reports.wording.phrases import Voice
from baopen_reports.wording.playbook import habit_in_words, is_clear
from tests.cli.running import baopen as command

PUBLISHED = Path(__file__).parents[2] / "reports" / "published"
DEALS = 12_000
COLUMNS = {
    "chart.csv": "passed,bidding,bid,least_count",
    "auction_success.csv": "count_from,count_to,bid,deals,make,make_low,make_high,score,score_low,score_high",
    "habits.csv": "habit,role,share,gain,gain_low,gain_high",
}


@pytest.fixture(autouse=True)
def _small_chunks(monkeypatch):
    monkeypatch.setattr(build, "CHUNK", 4000)


@cache
def whole():
    return baopen.playbook(deals=DEALS, threads=2)


@pytest.mark.parametrize("stop", [300, 5000])
def test_a_stopped_run_resumes_to_the_same_playbook_on_any_threads(tmp_path, stop):
    with baopen.Runner(1, on_progress=lambda done, _: done >= stop and runner.cancel()) as runner:
        stopped = baopen.playbook(checkpoint=tmp_path / "progress", deals=DEALS, runner=runner)
    assert stopped.run.partial and 0 < stopped.run.deals < whole().run.deals <= DEALS
    assert baopen.playbook(checkpoint=tmp_path / "progress", deals=DEALS) == whole()


def test_a_checkpoint_of_other_settings_is_refused_and_left_alone(tmp_path):
    baopen.playbook(checkpoint=(path := tmp_path / "progress"), deals=1000)
    stored = path.read_bytes()
    with pytest.raises(baopen.InputError, match="its seed is 1, not 2"):
        baopen.playbook(checkpoint=path, deals=1000, seed=2)
    assert path.read_bytes() == stored


def test_the_seats_share_out_nothing_among_them():
    assert sum(seat.mean for seat in whole().seats) == pytest.approx(0)


@pytest.mark.parametrize(
    "options",
    [
        ("--deals", 1000),
        ("--deals", 3000, "--player", "random", "--lang", "zh-TW"),
        ("--deals", 3000, "--player", "level2", "--opponents", "basic", "--rule", "twos_in_tractors=false"),
    ],
)
def test_the_command_writes_every_file_with_its_columns(tmp_path, options):
    done = command("playbook", "--out", tmp_path, *options)
    assert done.status == 0, done.err
    assert {path.name for path in tmp_path.iterdir()} == set(PLAYBOOK_FILES)
    for name, columns in COLUMNS.items():
        assert (tmp_path / name).read_text(encoding="utf-8-sig").startswith(columns)


def test_the_json_has_each_habit_with_its_words(tmp_path):
    habits = command("playbook", "--out", tmp_path, "--deals", 3000, "--format", "json").json["habits"]
    assert {habit["habit"]: habit["maxim"] for habit in habits} == {
        name: str(habit.maxim) for name, habit in HABITS.items()
    }


def test_the_standard_playbook_is_the_shipped_players_and_is_the_one_published():
    header, _ = stored_playbook()
    assert header["play"].split() == [play_signature(baopen.Player("varied"))] * 2, (
        "Run python reports/publish.py"
    )
    assert header["habits"] == ",".join(HABITS), "Run python reports/publish.py --only playbook"
    rows = list(csv.DictReader((PUBLISHED / "habits.csv").read_text(encoding="utf-8-sig").splitlines()))
    gains = {price.habit: price.gain.mean for price in standard_playbook().habits}
    assert {row["habit"]: float(row["gain"]) for row in rows} == pytest.approx(gains, abs=1e-6)


@pytest.mark.parametrize("lang", LANGUAGES)
def test_the_page_has_every_habit_with_defence_first_and_shows_no_identifier(lang):
    book = standard_playbook()
    page = playbook_page(book, Voice(lang))
    words = html.unescape(re.sub("<[^>]*>", "", page))
    assert [name for name in HABITS if name in words] == []
    for price in book.habits:
        sentence = price.lessons[0].advice if is_clear(price) else price.maxim
        assert sentence.render(lang) in words
    assert page.index('id="feed_a_partner"') < page.index('id="keep_every_trump"')


def test_an_example_gives_the_declarer_no_partner():
    labels = {"declarer": set(), "defender": set()}
    for price in standard_playbook().habits:
        labels[price.role].update(line.label for line in habit_in_words(price, Voice("en")).example)
    seats = {"Declarer", "Defender", "Partner"}
    assert labels["declarer"] & seats == {"Defender"}
    assert labels["defender"] & seats == {"Declarer", "Partner"}


@pytest.mark.parametrize("habit", ["feed_a_partner", "void_a_suit"])
def test_the_quiz_drills_one_habit(habit):
    done = command("coach", "--habit", habit, "--seed", 1, "--deals", 300, typed=[""])
    assert done.status == 0, done.err
    assert str(HABITS[habit].maxim) in done.prose


def test_a_drill_says_whether_the_habit_was_kept():
    asked = simulated_question("feed_a_partner", 1, baopen.Player("varied"), {})
    question, occasion = asked.view, asked.occasion
    points = next(
        card for card in question.hand if occasion.is_kept_by(baopen.parse_cards(card), question.trump)
    )
    done = command("coach", "--habit", "feed_a_partner", "--seed", 1, "--deals", 300, typed=[points])
    assert question.seat == 0 and text("playbook.kept", "en") in done.prose


def test_a_misspelt_habit_gets_a_suggestion():
    done = command("coach", "--habit", "void_suit")
    assert done.status == 2 and "void_a_suit" in done.err


def test_the_quiz_asks_again_where_the_user_erred(tmp_path, monkeypatch):
    monkeypatch.setenv("BAOPEN_DATA_DIR", str(tmp_path))
    assert "no finished deals" in " ".join(command("coach", "--mistakes").err.split())
    game = baopen.Game(3, first_bidder=0)
    game.call(250)
    while not game.finished:
        baopen.Player("random" if game.turn == 0 else "default").take_turn(game)
    (tmp_path / "coach-2026-01-01.jsonl").write_text(game.record().to_json() + "\n")
    errors = baopen.review(game.record(), deals=4000, seed=1).errors
    assert {error.stage for error in errors} == {"call", "bury", "play"}
    done = command("coach", "--mistakes", "--seed", 1, "--deals", 4000, typed=[""] * len(errors))
    assert done.prose.count("In the deal itself you chose") == len(errors)
    assert text("playbook.no_more_mistakes", "en") in done.prose


def test_too_few_deals_give_no_playbook(tmp_path):
    done = command("playbook", "--out", tmp_path, "--deals", 1)
    assert (done.status, list(tmp_path.iterdir())) == (2, [])
    assert "at least 1,000 deals" in done.err
