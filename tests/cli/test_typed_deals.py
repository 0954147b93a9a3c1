"""`baopen replay` on deals that a player has typed."""

import json
from pathlib import Path

import pytest

from baopen.messages import LANGUAGES
from tests.cli.running import baopen
from tests.sample_deals import random_game

TYPED = Path(__file__).parents[1] / "cases" / "typed_deal.txt"
UNFINISHED = [
    "declarer: opposite",
    "bid: 110",
    "trump: S",
    "hand: BJ C2 D2 S:KJT53 H:KJJ98655 C:763 D:AKT873",
    "1. DQ DJ > DJ, D4, DA, D5",
    "2. H5 H5, H7 H8",
]
JSON = ("--format", "json")


def test_a_typed_deal_replays_as_its_record_does():
    typed, recorded = (baopen("replay", file, *JSON).json for file in (TYPED, TYPED.with_suffix(".jsonl")))
    assert [shown.pop("record")["format"] for shown in (typed, recorded)] == [
        "baopen-deal/2",
        "baopen-deal/1",
    ]
    assert typed == recorded
    shown = baopen("replay", TYPED)
    assert shown.lines[0] == "Deal 1: seat 3 declared at 110 in spades, and scored +0"
    assert [word in shown.out for word in ("Bury", "Scoring", "Kitty", "Auction")] == [
        True,
        True,
        False,
        False,
    ]


def test_an_unfinished_deal_in_every_format():
    def replayed(*options):
        return baopen("replay", "-", *options, typed=UNFINISHED)

    shown = replayed(*JSON).json
    assert (shown["turn"], shown["score"], shown["record"]["plays"][0]) == (2, None, "DQ DJ > DJ")
    assert replayed("--format", "csv").lines[1:] == ["1,2,DQ DJ,DA,D5,DJ,D4,0,5", "2,0,H5 H5,H5 H5,H8 H7,,,,"]
    assert "unfinished, with seat 2 to play in trick 2" in replayed().prose
    assert "还没打完，第 2 轮该庄家出" in replayed("--lang", "zh").out
    assert replayed("--format", "text", "--lang", "zh").lines == [
        "庄家：对家",
        "叫分：110",
        "主牌：黑桃",
        "手牌：大王 ♣2 ♦2 ♠K J 10 5 3 ♥K J J 9 8 6 5 5 ♣7 6 3 ♦A K 10 8 7 3",
        "规则：标准",
        "",
        "1. ♦Q J > ♦J，♦4，♦A，♦5",
        "2. ♥5 5，♥8 7",
    ]
    Path("deal.jsonl").write_text(json.dumps(shown["record"]))
    assert baopen("replay", "deal.jsonl", *JSON).json == shown


@pytest.mark.parametrize(
    ("lang", "encoding"),
    [*((lang, "utf-8") for lang in LANGUAGES), ("en", "ascii"), ("zh", "gbk"), ("zh-TW", "cp950")],
)
def test_the_text_of_a_record_reads_back(lang, encoding):
    record = random_game(4).record()
    Path("deal.jsonl").write_text(record.to_json())
    text = baopen("replay", "deal.jsonl", "--format", "text", "--lang", lang, encoding=encoding).out
    Path("deal.txt").write_text(text, encoding=encoding)
    assert baopen("replay", "deal.txt", *JSON).json["record"] == record.to_dict()


def test_the_users_rules_apply_to_a_deal_that_names_none(tmp_path, monkeypatch):
    monkeypatch.setenv("BAOPEN_CONFIG_DIR", str(tmp_path))
    (tmp_path / "rules.toml").write_text("half_slam_needs_last_trick = true")
    options = ("--rule", "twos_in_tractors=false", *JSON)
    typed, recorded = (baopen("replay", file, *options) for file in (TYPED, TYPED.with_suffix(".jsonl")))
    assert typed.json["record"]["rules"] == {"twos_in_tractors": False, "half_slam_needs_last_trick": True}
    assert recorded.json["record"]["rules"] == {}
    assert ["names its own rules" in done.err for done in (typed, recorded)] == [False, True]


def test_a_passed_out_deal_has_no_typed_form():
    passed_out = baopen(
        "replay",
        Path(__file__).parents[1] / "released/851e7f6/records.jsonl",
        "--deal",
        3,
        "--format",
        "text",
    )
    assert (passed_out.status, passed_out.out) == (2, "")
    assert "All four passed" in passed_out.err


@pytest.mark.parametrize("page", ["records.md", "guide.zh.md"])
def test_the_typed_deals_of_the_manual(page):
    manual = (Path(__file__).parents[2] / "docs" / page).read_text(encoding="utf-8")
    deal = next(block for block in manual.split("```") if block.startswith("text\n#"))
    assert baopen("replay", "-", *JSON, typed=deal.splitlines()[1:]).json["turn"] == 0


def test_a_faulty_deal_is_named_and_the_others_are_answered():
    notes = TYPED.parent / "notes"
    deals = [notes / "fault_in_trick_13.txt", notes / "small_cards.txt"]
    Path("deals.txt").write_text("\n\n".join(deal.read_text("utf-8") for deal in deals), "utf-8")
    replayed, reviewed = (
        baopen(*command, "deals.txt", *JSON)
        for command in (("replay", "--deal", 2), ("review", "--deals", 50))
    )
    for done in replayed, reviewed:
        shown = json.loads(done.out)
        assert (done.status, shown["deal"], len(shown["assumed"])) == (2, 2, 2)
        assert "line 17: The slip is probably in trick 13" in " ".join(done.err.split())
    assert baopen("replay", "deals.txt").out == ""
    asked = "play", "--from", "deals.txt", "--deal", 2, "--deals", 50
    assert "Assumed for each x" in baopen(*asked).prose
    assert "Assumed for each x" in baopen(*asked, "--format", "csv").err


def test_a_typed_position_takes_the_forms_of_a_note():
    hand = "大王 ♣2 ♦2 主KJ105x ♥KJJ98655 ♣xxx ♦AK10873"
    done = baopen(
        "play", hand, "--trump", "S", "--declarer", "对家", "--plays", "①主22、xx", "--deals", 50, *JSON
    )
    assert [(one["part"], one["seat"]) for one in done.json["assumed"]] == [("hand", 0), ("play", 3)]


def test_the_remembered_deal_of_the_manual():
    manual = (Path(__file__).parents[2] / "docs/records.md").read_text(encoding="utf-8")
    deal = next(block for block in manual.split("```") if block.startswith("text\n周"))
    assert baopen("replay", "-", *JSON, typed=deal.splitlines()[1:]).json["score"] == -20
