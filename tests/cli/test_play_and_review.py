"""`baopen play` and `baopen review`, as users meet them."""

import csv
import json
from pathlib import Path

import pytest

import baopen as library
from baopen.game.record_files import read_records
from tests.cli.running import FEW, baopen

CASES = Path(__file__).parents[1] / "cases"
TYPED, RECORDED = CASES / "typed_deal.txt", CASES / "typed_deal.jsonl"
HAND = "BJ LJ S:AK92 H:AKQQ9952 C:A864 D:KJ87332"
LAST_TO_PLAY = ("play", HAND, "--trump", "C", "--declarer", "next", "--plays", "D4, DA, D6")
TINY = ("--deals", "200")


@pytest.mark.parametrize(
    ("lang", "encoding", "headline"),
    [
        ("en", "utf-8", "Play ♦10: feed your partner"),
        ("zh", "utf-8", "出 ♦10：给同伴加分"),
        ("zh", "gbk", "出 方块10：给同伴加分"),
        ("zh-TW", "utf-8", "出 ♦10：給同伴加分"),
    ],
)
def test_play_gives_the_answer_first_and_fits_the_screen(lang, encoding, headline):
    with_a_ten = (word.replace("D:KJ", "D:T9") for word in LAST_TO_PLAY)
    done = baopen(*with_a_ten, "--try", "D7", "--deals", "12000", "--lang", lang, encoding=encoding)
    assert (done.status, done.lines[0], done.err) == (0, headline, "")
    assert done.width <= 80


def test_play_has_the_promised_json_and_csv():
    answer = baopen(*LAST_TO_PLAY, "--try", "D7", *FEW, "--format", "json").json
    assert answer["hand"] == str(library.parse_cards(HAND))
    for choice in *answer["choices"], *answer["tried"], answer["builtin"]:
        assert {"cards", "score", "make", "behind", "reasons"} <= choice.keys()
    assert [(at["seat"], at["suit"]) for at in answer["holdings"]] == [
        (seat, suit) for seat in (1, 2, 3) for suit in ("trumps", "S", "H", "D")
    ]
    rows = list(csv.DictReader(baopen(*LAST_TO_PLAY, "--try", "D7", *FEW, "--format", "csv").lines))
    assert [row["cards"] for row in rows if row["kind"] == "tried"] == ["D7"]


def test_a_position_typed_out_is_the_same_as_one_from_a_file(tmp_path):
    (replay,) = read_records(TYPED)
    view = replay.view(0, 5)
    plays = "；".join(str(turn.stood) for turn in view.history)
    typed = (
        "--trump",
        "黑桃",
        "--declarer",
        "上家",
        "--bid",
        "110",
        "--plays",
        plays,
        *FEW,
        "--format",
        "json",
    )
    expected = baopen("play", "--from", TYPED, "--trick", "2", *FEW, "--format", "json").json
    for hand in view.hand, replay.record.hands[0]:
        assert baopen("play", str(hand).replace("SJ", "♠J"), *typed).json == expected

    saved = tmp_path / "lines.jsonl"
    assert (
        baopen("play", "--from", RECORDED, "--trick", "3", "--seat", "对家", *FEW, "--record", saved).status
        == 0
    )
    assert len(list(read_records(saved))) > 10


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ([HAND], "--trump"),
        ([HAND, "--trump", "C"], "bur"),
        ([HAND, "--trump", "C", "--declarer", "next"], "next seat"),
        ([HAND, "--trump", "C", "--trick", "3"], "needs --from"),
        (["--from", TYPED, "--trump", "C"], "--from"),
        (["--from", TYPED], "--trick"),
        (["--from", TYPED, "--trick", "2", "--record", TYPED], "typed_deal.txt"),
        ([*LAST_TO_PLAY[1:], "--try", "SA"], "must follow"),
        ([*LAST_TO_PLAY[1:-1], "D4,", "DA,", "D6"], "quot"),
        ([*LAST_TO_PLAY[1:], "--player", "search"], "cannot itself play inside"),
    ],
)
def test_play_refuses_a_bad_question(arguments, complaint):
    done = baopen("play", *arguments, *FEW)
    assert (done.status, done.out) == (2, "")
    assert complaint in done.err


@pytest.mark.parametrize("lang", ["en", "zh", "zh-TW"])
def test_review_leads_with_the_verdict_and_fits_the_screen(lang):
    done = baopen("review", TYPED, "--seat", "上家", "--deals", "1500", "--lang", lang)
    assert (done.status, done.err) == (0, "")
    assert "110" in done.lines[0]
    assert "3" in done.lines[3]
    assert "±" in "".join(done.lines[4:6])
    assert done.width <= 80


@pytest.fixture(scope="module")
def games(tmp_path_factory):
    path = tmp_path_factory.mktemp("review") / "games.jsonl"
    assert (
        baopen(
            "simulate", "--deals", "3", "--player", "random", "--opponents", "default", "--record", path
        ).status
        == 0
    )
    return path


def test_review_gives_a_line_of_json_for_each_deal_and_seat(games):
    lines = list(
        map(
            json.loads,
            baopen("review", games, "--seat", "2", "--seat", "me", *TINY, "--format", "json").lines,
        )
    )
    assert [(line["deal"], line["seat"]) for line in lines] == [
        (deal, seat) for deal in (1, 2, 3) for seat in (2, 0)
    ]
    assert {"score", "decisions", "par", "loss", "luck", "deals", "seed", "rules", "version"} <= lines[
        0
    ].keys()
    everyone = baopen("review", games, "--deal", "2", "--seat", "all", *TINY, "--format", "json").lines
    assert lines[3].pop("summary") == {"deals": 2, "level": None, "level_range": None, "gap": None}
    assert (len(everyone), json.loads(everyone[0])) == (4, lines[3])
    rows = list(csv.DictReader(baopen("review", games, "--deal", "2", *TINY, "--format", "csv").lines))
    assert [row["grade"] for row in rows] == [made["grade"] for made in lines[3]["decisions"]]


def test_many_deals_end_with_the_seats_totals(tmp_path):
    baopen("simulate", "--deals", "3", "--player", "random", "--record", games := tmp_path / "games.jsonl")
    prose = baopen("review", games, "--deals", "2000").prose
    assert prose.index("Deal 3") < prose.index("Over 3 deals") < prose.index("Errors that recur")
    assert "Naming a level takes 10 deals" in prose


def test_enough_deals_name_a_level(tmp_path):
    games = tmp_path / "games.jsonl"
    baopen("simulate", "--deals", "12", "--player", "default", "--record", games)
    last = json.loads(baopen("review", games, *TINY, "--format", "json").lines[-1])
    assert last["summary"]["level"] == "default"
    assert "nearest to those of default" in baopen("review", games, *TINY).prose


def test_whatever_ends_a_review_the_finished_deals_are_kept(games, tmp_path, monkeypatch):
    broken, page = tmp_path / "broken.jsonl", tmp_path / "review.html"
    broken.write_text(games.read_text() + "{}\n")
    done = baopen("review", broken, *TINY, "--report", page)
    assert (done.status, "Over 3 deals" in done.prose, "line 4" in done.err, page.exists()) == (
        2,
        True,
        True,
        True,
    )

    review = library.review

    def interrupted(*arguments, number, runner, **options):
        if number == 3:
            runner.cancel()
        return review(*arguments, number=number, runner=runner, **options)

    page.unlink()
    monkeypatch.setattr(library, "review", interrupted, raising=False)
    done = baopen("review", games, *TINY, "--report", page)
    assert (done.status, "Over 2 deals" in done.prose, page.exists()) == (130, True, True)


def test_a_seat_that_cannot_be_reviewed_is_named_and_the_rest_go_on(tmp_path):
    (replay,) = read_records(TYPED)
    beginning = TYPED.read_text(encoding="utf-8").split("\n3.")[0]
    path = tmp_path / "unfinished.txt"
    path.write_text(
        beginning.replace("主牌：黑桃", f"主牌：黑桃\n手牌：{replay.record.hands[0]}"), encoding="utf-8"
    )
    done = baopen("review", path, "--seat", "next", "--seat", "me", *TINY)
    assert done.status == 2
    assert "next seat" in done.err
    assert "unfinished" in done.prose
    assert "no deal 2" in baopen("review", path, "--deal", "2").err


def test_all_four_seats_end_with_who_lost_the_deal(games):
    prose = baopen("review", games, "--deal", "1", "--seat", "all", *TINY).prose
    assert "Every decision" not in prose
    assert prose.rindex("The cards were worth") < prose.index("Who lost deal 1?") < prose.index("The result")
