"""The names and JSON keys that the user docs of a release showed, which programs may rely on."""

from operator import attrgetter
from pkgutil import resolve_name

import pytest

from tests.cli.running import FEW, HAND, KITTY, baopen
from tests.positions import RELEASED

NAMES = {
    "baopen": """BaopenError BidAdvice BidTable BuryAdvice Cards Comparison Deal DealInProgress DealRecord
        Estimate Evaluation Game IllegalPlay InputError Message PlayAdvice Playbook Player Review Rules Runner
        Simulation Training View advise advise_bid advise_bury advise_play bid_table compare evaluate
        judge_trick likely_deals parse_cards playbook review simulate train""",
    "baopen:Game": "from_record stage turn declarer hands call declare play view score accounts record next",
    "baopen:Deal": "view play score",
    "baopen:DealInProgress": """wanted after undo until auction declaration plays turn view turns_of record
        accounts to_dict from_dict""",
    "baopen:View": "stage turn declares trick on_table tricks unseen",
    "baopen:Player": "take_turn call declare play",
    "baopen:Runner": "cancel branch",
    "baopen.game.position": "view_after view_from_file",
    "baopen.game.record_files": "read_records replays_and_errors write_records",
    "baopen.rules_file": "load_rules",
    "baopen_reports": "write_chart write_playbook_files write_report write_review_report write_table_files",
}
RUN_KEYS = "deals seed player opponents boldness rules version partial warnings"
KEYS = [
    (
        ("evaluate", HAND),
        """bids break_even ceiling chances count count_applies description distribution features hand
        long_suit make percentile points score scores trumps""",
    ),
    (
        ("bid", HAND),
        """auction bids call calls ceiling contested declares effective_deals hand order_assumed
        pass_behind pass_tied pass_value spread value""",
    ),
    (
        ("bury", HAND, "--kitty", KITTY),
        """auction bid builtin cards choices effective_deals kitty leads opening_lead safer safer_by
        searched tried""",
    ),
    (
        ("play", HAND, "--trump", "H", "--declarer", "previous", "--plays", "C3"),
        """auction bid builtin choices counter declarer forced hand holdings purpose searched table trick
        tried trump""",
    ),
    (
        ("review", RELEASED / "records.jsonl", "--deal", 1),
        "account deal decisions declarer loss luck notes par score seat",
    ),
    (("simulate",), "bid chances dealt make passed_out played score scores seats standings winning_bids"),
    (("compare", "basic", "random"), "as_declarer as_defenders edge"),
]


@pytest.mark.parametrize("owner", NAMES)
def test_every_documented_name_is_there(owner):
    assert attrgetter(*NAMES[owner].split())(resolve_name(owner))


@pytest.mark.parametrize(("arguments", "keys"), KEYS, ids=[arguments[0] for arguments, _ in KEYS])
def test_every_documented_key_is_there(arguments, keys):
    answer = baopen(*arguments, *FEW, "--format", "json").json
    assert set(f"{keys} {RUN_KEYS}".split()) <= (answer[0] if isinstance(answer, list) else answer).keys()
