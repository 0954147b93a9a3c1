"""The deals that the page of release fc01a8e stored or exported still open."""

import shutil
from pathlib import Path

import pytest

from tests.web.serving import finished

RELEASE = Path(__file__).parents[1] / "released" / "fc01a8e"
REVIEWED, AT_LEVEL2, AFTER_A_HINT, REPLAY = (
    "5f130745c2b704f3",
    "5b667e254a21a081",
    "e29df6917a3061bd",
    "1d1689dda20d91db",
)
FOLLOWED_TO_THE_END, FOLLOWED_HALFWAY, UPLOADED = "7f142afeace04184", "e0fc167123812727", "2539dc448d5287cb"


@pytest.fixture(autouse=True, params=["stored", "exported"])
def _deals_of_the_release(request, client, tmp_path):
    if request.param == "stored":
        shutil.copytree(RELEASE / "data", tmp_path, dirs_exist_ok=True)
    else:
        exported = (RELEASE / "history.jsonl").read_text(encoding="utf-8")
        assert client.ask("import", {"name": "history.jsonl", "text": exported})["problems"] == []


def test_the_history_lists_every_deal_with_its_result(client):
    history = client.ask("history")
    assert {row["id"]: row["account"] for row in history["deals"] + history["followed"]} == {
        REVIEWED: "+30",
        AT_LEVEL2: "-70",
        AFTER_A_HINT: None,
        REPLAY: None,
        FOLLOWED_TO_THE_END: "-5",
        FOLLOWED_HALFWAY: None,
    }
    assert [row["count"] for row in history["pasted"]] == [2, 1]
    assert (history["problems"], history["unreviewed"]) == ([], [AT_LEVEL2])
    assert "-2.5" in history["versus"]
    assert client.get("/records").content == (RELEASE / "page_records.jsonl").read_bytes()


@pytest.mark.parametrize("deal", [AFTER_A_HINT, REPLAY])
def test_an_unfinished_deal_is_played_out_and_does_not_count_against_the_bot(client, tmp_path, deal):
    versus = client.ask("history")["versus"]
    assert finished(client, tmp_path, client.opened({"id": deal}))["ending"]
    assert client.ask("history")["versus"] == versus


def test_a_followed_deal_goes_on_from_half_a_play_and_can_be_undone_to_its_start(client):
    deal = client.ask(f"followed/{FOLLOWED_HALFWAY}")
    assert (deal["picked"], deal["link"]["rules"]) == (["S4"], "twos_in_tractors=false")
    assert client.enter(deal, "add S6")["link"]["moves"].endswith("SA SA,S3 Sx,S6 S4")
    earlier = client.enter(client.ask(f"followed/{FOLLOWED_HALFWAY}"), *["undo"] * 6)
    assert "BJ" in earlier["link"]["hand"]
    assert (earlier["link"]["calls"], earlier["link"].get("rules", "")) == ("85 250", "")


def test_an_uploaded_text_keeps_its_name_and_its_deals(client):
    pasted = client.ask(f"pasted/{UPLOADED}")
    assert (pasted["name"], [list(deal) for deal in pasted["deals"]]) == ("周五.txt", [["words"]] * 2)
