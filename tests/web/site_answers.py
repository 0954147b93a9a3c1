"""Questions for the command and for the site's Python alike, whose answers must agree."""

import pytest

import baopen
from baopen.simulation.playout import play_signature
from tests.cli.running import HAND, KITTY
from tests.cli.running import baopen as command
from tests.web.serving import TYPED_DEAL

ROUNDING = 1e-4  # Another numpy's `tanh` and `log` differ in their last bits.
PLAYS = "S8, SQ, S3"
ENDING = ["BJ H5 SA SA", "H2 SK S4 C9", "HK C5 C4 C3", "ST S3 D8 D7"]
DEAL = TYPED_DEAL.read_text(encoding="utf-8")
# Each as the command's arguments, and as Python. The bid stops by itself, and so has sums of every size.
QUESTIONS = {
    "bid": (("bid", HAND, "--auction", "85 pass 90"), f"advise_bid({HAND!r}, '85 pass 90')"),
    "bury": (
        ("bury", HAND, "--kitty", KITTY, "--bid", 110, "--deals", 20000, "--seed", 7),
        f"advise_bury({HAND!r}, {KITTY!r}, bid=110, deals=20000, seed=7)",
    ),
    "play": (
        ("play", HAND, "--trump", "C", "--declarer", "next", "--plays", PLAYS, "--deals", 6000),
        f"advise_play(view_after({HAND!r}, trump='C', declarer='next', plays={PLAYS!r}), deals=6000)",
    ),
    "review": (("review", TYPED_DEAL, "--deals", 1000), f"review({DEAL!r}, deals=1000)"),
    "solve": (
        ("solve", *ENDING, "--trump", "H", "--points", 80, "--trump-points", 20, "--bury", "CK DT"),
        f"solve({ENDING!r}, trump='H', points=80, trump_points=20, bury='CK DT')",
    ),
}
IMPORTS = "import json, baopen; from baopen.game.position import view_after"
SIGNATURE = """
import json, baopen, baopen.simulation.playout as playout
json.dumps(playout.play_signature(baopen.Player()))"""


def check_answer(name, run_python):
    arguments, call = QUESTIONS[name]
    theirs = run_python(f"{IMPORTS}; json.dumps(baopen.{call}.to_dict())")
    assert dict(_leaves(theirs)) == pytest.approx(
        dict(_leaves(command(*arguments, "--format", "json").json)), abs=ROUNDING
    )


def check_signature(run_python):
    assert run_python(SIGNATURE) == play_signature(baopen.Player())


def _leaves(value, path=""):
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _leaves(item, f"{path}/{key}")
    else:
        yield path, value
