"""Whatever a user can mend exits with 2, and the message names the thing and where it is."""

import json
from pathlib import Path

import pytest

from baopen.messages import LANGUAGES
from tests.cli.running import BURY, FEW, HAND, KITTY, baopen

REFUSALS = {
    "too few cards": (["bid", "SA SK"], ["hand", "25", "2"]),
    "too few to bury": (["bury", HAND], ["33", "25"]),
    "short kitty": (["bury", HAND, "--kitty", "S5 S6"], ["kitty", "8", "2"]),
    "third copy": (["evaluate", f"{HAND} SA"], ["third SA", "character 43"]),
    "third copy in the kitty": (
        ["bury", HAND, "--kitty", KITTY.replace("S5", "SA")],
        ["SA", "hand has 2", "kitty has 1"],
    ),
    "unknown card": (["evaluate", "SA XK"], ["XK", "character 4"]),
    "bid off the scale": (["bury", HAND, "--kitty", KITTY, "--bid", "87"], ["--bid", "87", "85", "250"]),
    "call off the scale": (["bid", HAND, "--auction", "85 255"], ["255", "character 4"]),
    "falling auction": (["bid", HAND, "--auction", "90 85"], ["Call 2", "85", "90"]),
    "finished auction": (["bid", HAND, "--auction", "85 p p p"], ["is over"]),
    "two bids": (["bury", HAND, "--kitty", KITTY, "--bid", "90", "--auction", "95"], ["90", "95"]),
    "bury not in the hand": (["bury", HAND, "--kitty", KITTY, "--try", BURY.replace("C8", "C9")], ["C9"]),
    "unknown rule": (["rules", "--rule", "twos=false"], ['"twos"', "twos_in_tractors"]),
    "unknown player": (["evaluate", HAND, "--player", "nobody"], ["nobody"]),
    "unknown feature": (["table", "--out", "t", "--by", "trumps,luck"], ["--by", "luck"]),
    "no hand": (["bid"], ["--file"]),
    "hand and file": (["bid", HAND, "--file", "hands.txt"], ["--file"]),
    "missing file": (["replay", "absent.jsonl"], ["absent.jsonl"]),
    "no deals": (["simulate", "--deals", "0"], ["--deals", '"0"']),
    "no time": (["simulate", "--seconds", "0"], ["--seconds"]),
    "deals and seconds": (["simulate", *FEW, "--seconds", "1"], ["--deals", "--seconds"]),
    "too many threads": (["simulate", "--threads", "1e9"], ["--threads", "1,024"]),
    "unknown format": (["rules", "--format", "xml"], ["--format", "xml", "json"]),
    "unknown chart type": (["simulate", "--chart", "a.gif"], ["--chart", "a.gif", ".svg"]),
    "records as CSV": (["bid", HAND, "--record", "a.csv"], ["--record", "--format csv"]),
    "one file for two": (["simulate", "--chart", "a.png", "--record", "./a.png"], ["a.png", "two"]),
    "unknown command": (["bdi"], ["bdi", "Did you mean bid?"]),
    "unknown option": (["bid", "--auctoin", "85"], ["--auctoin", "Did you mean --auction?"]),
    "option without value": (["bid", HAND, "--auction"], ["--auction needs a value"]),
    "flag with value": (["coach", "--quiz=yes"], ["--quiz takes no value"]),
    "missing option": (["table"], ["--out is missing"]),
    "missing argument": (["replay"], ["FILE is missing"]),
    "extra argument": (["table", "--out", "t", "--by", "trumps", "jokers"], ["jokers", "quotes"]),
    "spilled auction": (["bid", HAND, "--auction", "85", "p", "90"], ['--auction "85 p 90"']),
    "spilled before the hand": (["bid", "--auction=85", "90", HAND], ['--auction "85 90"']),
    "spilled kitty": (["bury", "--kitty", *KITTY.split(), *HAND.split()], [f'--kitty "{KITTY}"']),
    "spilled try": (["bury", HAND, KITTY, "--try", *BURY.split()], [f'--try "{BURY}"']),
}


@pytest.mark.parametrize(("arguments", "named"), REFUSALS.values(), ids=REFUSALS)
def test_bad_input_is_named(arguments, named):
    refused = baopen(*arguments)
    assert (refused.status, refused.out) == (2, "")
    assert refused.err.count("Error: ") == 1
    assert [word for word in named if word not in refused.err] == []
    assert list(Path().iterdir()) == []


@pytest.mark.parametrize("lang", LANGUAGES[1:])
@pytest.mark.parametrize("arguments", [arguments for arguments, _ in REFUSALS.values()], ids=REFUSALS)
def test_every_refusal_is_translated(arguments, lang):
    refused = baopen("--lang", lang, *arguments)
    assert refused.status == 2
    assert refused.err.startswith({"zh": "错误：", "zh-TW": "錯誤："}[lang])
    assert not {"the", "is", "a", "of", "not"} & set(refused.err.split())


def test_a_hand_split_by_the_shell_is_no_spill():
    words = ["--auction", "85", *HAND.split(), "--kitty", KITTY, *FEW, "--format", "json"]
    assert baopen("bury", *words).json["bid"] == 85


@pytest.mark.parametrize(
    ("damage", "named"),
    [
        (lambda record: json.dumps(record)[:-9], "JSON"),
        (lambda record: json.dumps(record | {"score": record["score"] + 5}), "score"),
        (lambda record: json.dumps(record | {"plays": record["plays"][:-1]}), "plays"),
        (lambda record: json.dumps(record | {"format": "baopen-deal/9"}), "baopen-deal/9"),
    ],
)
def test_a_broken_record_is_named_by_its_line(damage, named):
    assert baopen("evaluate", HAND, *FEW, "--record", "good.jsonl").status == 0
    first, second, *_ = Path("good.jsonl").read_text().splitlines()
    Path("bad.jsonl").write_text(f"{first}\n{damage(json.loads(second))}\n")
    refused = baopen("replay", "bad.jsonl")
    assert refused.status == 2
    assert "Deals checked: 2, of which 1 could not be accepted" in refused.prose
    assert all(word in refused.err for word in ("bad.jsonl", "line 2", named))


def test_an_unwritable_destination_is_found_before_the_run():
    Path("file").touch()
    for arguments in (["simulate", "--report", "absent/r.html"], ["table", "--out", "file/tables"]):
        refused = baopen(*arguments, "--deals", "1e12")
        assert refused.status == 2
        assert arguments[-1] in refused.err


@pytest.mark.parametrize(("option", "content"), [("--file", HAND), ("--rules", "twos_in_tractors = false")])
def test_an_input_is_never_overwritten(option, content):
    Path("mine.txt").write_text(content)
    hand = [] if option == "--file" else [HAND]
    assert baopen("evaluate", *hand, option, "mine.txt", "--record", "./mine.txt").status == 2
    assert Path("mine.txt").read_text() == content
