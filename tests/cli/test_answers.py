import csv
import json
import re
from pathlib import Path

import pytest

import baopen as library
from baopen.messages import LANGUAGES
from tests.cli.running import BURY, FEW, HAND, KITTY, baopen, baopen_process

QUESTIONS = {
    "evaluate": ["evaluate", HAND],
    "bid": ["bid", HAND, "--auction", "85 pass 90"],
    "bury": ["bury", HAND, "--kitty", KITTY, "--auction", "85 90", "--try", BURY],
    "simulate": ["simulate"],
}
KEYS = {
    "evaluate": {"hand", "percentile", "bids"},
    "bid": {"hand", "call", "ceiling", "pass_value", "bids"},
    "bury": {"cards", "choices", "tried", "builtin"},
    "simulate": {"seats", "winning_bids"},
}
RUN_KEYS = {"deals", "seed", "player", "rules", "version"}
JSON = ("--format", "json")


@pytest.mark.parametrize("name", QUESTIONS)
def test_json_is_the_same_in_another_process_with_other_threads_and_card_order(name):
    shuffled = list(reversed(list(library.parse_cards(HAND))))
    reordered = [part for word in QUESTIONS[name] for part in (shuffled if word == HAND else [word])]
    here = baopen(*QUESTIONS[name], "--deals", 9000, *JSON, "--threads", 1)
    there = baopen_process(*reordered, "--deals", "9e3", *JSON, "--threads", 3, "--lang", "zh")
    assert here.out == there.out
    assert KEYS[name] | RUN_KEYS <= here.json.keys()


def test_the_seed_is_printed_and_matters():
    seed = baopen("evaluate", HAND, *FEW, *JSON).json["seed"]
    usual = baopen("evaluate", HAND, *FEW)
    assert f"seed {seed}" in usual.prose
    assert baopen("evaluate", HAND, *FEW, "--seed", seed).out == usual.out
    assert baopen("evaluate", HAND, *FEW, "--seed", seed + 1).lines[:-1] != usual.lines[:-1]


def test_the_command_is_a_shell_over_the_library():
    options = {"deals": 600, "seed": 7, "player": "basic", "opponents": "random", "boldness": -10}
    words = [part for name, value in options.items() for part in (f"--{name}", value)]
    shown = baopen(
        "bid", HAND, "--high", 95, "--passed", 1, *words, "--rule", "twos_in_tractors=false", *JSON
    )
    rules = library.Rules(twos_in_tractors=False)
    assert shown.json == library.advise_bid(HAND, high=95, passed=1, rules=rules, **options).to_dict()


@pytest.mark.parametrize("lang", LANGUAGES)
@pytest.mark.parametrize("name", QUESTIONS)
def test_results_are_plain_text_within_80_columns(name, lang):
    shown = baopen(*QUESTIONS[name], *FEW, "--lang", lang)
    assert shown.status == 0
    assert shown.width <= 80
    assert "\x1b" not in shown.out + shown.err
    assert bool(re.search("[\u4e00-\u9fff]", shown.out)) == (lang != "en")


def test_the_first_line_is_the_answer():
    advice = baopen("bid", HAND, *FEW, *JSON).json
    headline = baopen("bid", HAND, *FEW).lines[0]
    assert headline.startswith(f"Bid {advice['call']}. Go up to {advice['ceiling']} against one rival")
    best = baopen(*QUESTIONS["bury"], *FEW, *JSON).json["choices"][0]
    headline, cards = baopen(*QUESTIONS["bury"], *FEW).lines[:2]
    assert library.notation.parse_suit(re.match(r"Trump (\w+);", headline)[1]) == best["trump"]
    assert str(library.parse_cards(cards)) == best["bury"]


def test_csv_holds_the_figures_of_the_json():
    rows = list(csv.DictReader(baopen("evaluate", HAND, *FEW, "--format", "csv").lines))
    bids = baopen("evaluate", HAND, *FEW, *JSON).json["bids"]
    assert [int(row["bid"]) for row in rows] == list(range(85, 255, 5))
    assert [float(row["make"]) for row in rows] == pytest.approx(
        [bid["make"]["mean"] for bid in bids], abs=1e-6
    )


def test_seconds_prints_the_deals_that_repeat_the_run():
    timed = baopen("evaluate", HAND, "--seconds", "0.05", *JSON)
    deals = re.search(r"--deals (\d+)", timed.err)[1]
    assert timed.json == baopen("evaluate", HAND, "--deals", deals, *JSON).json


@pytest.mark.parametrize("name", QUESTIONS)
def test_recorded_deals_replay(name):
    assert baopen(*QUESTIONS[name], "--deals", 60, "--record", "deals.jsonl").status == 0
    records = [json.loads(line) for line in Path("deals.jsonl").read_text().splitlines()]
    number, record = next((n, r) for n, r in enumerate(records, 1) if r["declarer"] is not None)
    replayed = baopen("replay", "deals.jsonl", "--deal", number, *JSON).json
    assert (replayed["deals"], replayed["record"], replayed["score"]) == (
        len(records),
        record,
        record["score"],
    )
    assert baopen("replay", "deals.jsonl", "--deal", len(records) + 1).status == 2


def test_replay_shows_who_played_what_and_how_the_score_adds_up():
    baopen("simulate", "--deals", 8, "--player", "random", "--boldness", 100, "--record", "deals.jsonl")
    failed_throws = 0
    for number in range(1, 9):
        replayed = baopen("replay", "deals.jsonl", "--deal", number, *JSON).json
        record, tricks = replayed["record"], replayed["tricks"]
        defender = (record["declarer"] + 1) % 4
        played = " ".join(trick[f"seat_{defender}"] for trick in tricks)
        assert str(library.parse_cards(played)) == record["hands"][defender]
        shown = baopen("replay", "deals.jsonl", "--deal", number)
        assert shown.width <= 80
        terms, total = re.search(r"Score (.*) = ([+-]\d+)", shown.prose).groups()
        assert sum(map(int, re.findall(r"[+-]?\d+", terms))) == int(total) == record["score"]
        failed = sum(trick["attempted"] != trick[f"seat_{trick['leader']}"] for trick in tricks)
        assert shown.prose.count("failed: another seat held") == failed
        failed_throws += failed
    assert failed_throws


def test_chinese_names_the_seats_from_the_declarer_or_else_from_the_user():
    games = baopen("simulate", "--deals", 8, "--player", "random", "--record", "deals.jsonl", "--lang", "zh")
    assert re.findall(r"^  (\S+) +乱打", games.out, re.MULTILINE) == ["我", "下家", "对家", "上家"]
    declarers = set()
    for number in range(1, 9):
        replayed = baopen("replay", "deals.jsonl", "--deal", number, *JSON).json
        if (declarer := replayed["record"]["declarer"]) is None:
            continue
        declarers.add(declarer)
        names = {(declarer + turn) % 4: name for turn, name in enumerate(["庄家", "下家", "对家", "上家"])}
        shown = baopen("replay", "deals.jsonl", "--deal", number, "--lang", "zh")
        hands = re.search(r"庄家\S* +([^：]*?)底牌", shown.prose.partition("得分")[2])[1]
        held = re.split(r"[下对上]家\S*", hands)
        assert [str(library.parse_cards(hand)) for hand in held] == [
            replayed["record"]["hands"][s] for s in names
        ]
        assert f"{names[0]}（我）" in shown.out
        turns = re.findall(r"^[> ] +\d+ +(.家) .* (.家)", shown.out, re.MULTILINE)
        assert turns == [(names[trick["leader"]], names[trick["winner"]]) for trick in replayed["tricks"]]
    assert len(declarers) > 1


def test_replay_shows_a_deal_that_was_passed_out():
    baopen("simulate", "--deals", 1, "--record", "deal.jsonl")
    record = json.loads(Path("deal.jsonl").read_text())
    dealt = {key: record[key] for key in ("format", "rules", "hands", "kitty", "first_bidder")}
    Path("deal.jsonl").write_text(json.dumps(dealt | {"auction": ["pass"] * 4, "declarer": None}))
    assert baopen("replay", "deal.jsonl").lines[0] == "Deal 1: all four passed"
    assert baopen("replay", "deal.jsonl", *JSON).json["score"] is None


def test_simulate_records_flat_rows_to_a_csv():
    result = baopen("simulate", "--deals", 50, "--record", "deals.csv", *JSON).json
    rows = list(csv.DictReader(Path("deals.csv").read_text().splitlines()))
    assert [int(row["deal"]) for row in rows] == list(range(1, 51))
    assert sum(bool(row["score"]) for row in rows) == result["played"]


def test_chart_and_report_are_written():
    shown = baopen("bid", HAND, *FEW, "--chart", "bid.SVG", "--report", "bid.html")
    assert "<svg" in Path("bid.SVG").read_text(encoding="utf-8")
    assert shown.lines[0] in Path("bid.html").read_text(encoding="utf-8")


def test_rules_come_from_the_config_folder_then_the_command_line(tmp_path, monkeypatch):
    file = tmp_path / "rules.toml"
    file.write_text('twos_in_tractors = false\ndrawn_joker_tractor = "lowest"\n')
    monkeypatch.setattr("baopen.rules_file.default_rules_file", lambda: file)
    shown = baopen("rules", "--rule", "twos_in_tractors=true", *JSON).json
    assert shown["rules"] == library.Rules(drawn_joker_tractor="lowest").to_dict()
    assert shown["file"] == str(file)
    assert "> drawn_joker_tractor=lowest" in baopen("rules").lines
    assert "twos_in_tractors=false" in baopen("simulate", *FEW).out


README_QUESTIONS = [
    ("evaluate", HAND),
    ("bid", HAND, "--auction", "85 pass 90"),
    ("bury", HAND, "--kitty", KITTY, "--bid", 110),
    ("play", HAND, "--trump", "C", "--declarer", "next", "--plays", "SQ, S4, S10"),
]


@pytest.mark.parametrize("question", README_QUESTIONS, ids=lambda question: question[0])
@pytest.mark.parametrize("lang", ["en", "zh"])
def test_an_answer_is_short_and_details_show_the_rest(question, lang):
    short, whole = (
        baopen(*question, "--deals", 12_000, "--lang", lang, *more).out for more in ([], ["--details"])
    )
    assert len(short.splitlines()) <= 25 < len(whole.splitlines())
    assert len(re.findall("(?m)^  -+  --+", short)) == 1
    assert short.splitlines()[0] == whole.splitlines()[0]
