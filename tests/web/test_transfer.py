"""Moving a whole history from one server to another."""

import json
from pathlib import Path

import pytest

from baopen.messages import text
from baopen.store.deals import FollowedDeal, PlayedDeal
from baopen.store.folder import Store
from tests.cli.running import HAND
from tests.web.serving import WHOLE_DEAL, Client, finished, link_to, serving, whole_deal

IMPORTS = Path(__file__).parents[1] / "cases" / "imports"


@pytest.fixture
def other(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("other")) as address, Client(address) as client:
        yield client


def carry(source, target):
    return target.ask("import", {"name": "all.jsonl", "text": source.get("/export").text})


def told(added=0, updated=0, known=0):
    counts = {"added": added, "updated": updated, "known": known}
    words = text("web.imported", "en", **counts)
    return {"words": words, "counts": counts | {"removed": 0, "deleted": 0}, "problems": []}


def test_every_kind_of_deal_arrives_whole_and_only_once(client, other, tmp_path):
    played = finished(client, tmp_path, client.as_declarer(seed=3))
    client.ask(f"deals/{played['id']}/review", {})
    client.ask("followed", {"hand": HAND, "calls": "85"})
    client.ask("pasted", {"text": WHOLE_DEAL, "name": "周五.txt"})
    assert carry(client, other) == told(added=3)
    assert other.ask("history") == client.ask("history")
    assert other.get("/records").text == client.get("/records").text != ""
    assert carry(client, other) == carry(other, client) == told(known=3)


def test_the_copy_that_is_further_on_stays(client, other):
    deal = client.start(first=0, seed=3)
    carry(client, other)
    moved = client.act(deal, "move", move="85")
    assert carry(other, client) == told(known=1)
    assert carry(client, other) == told(updated=1)
    assert other.opened(deal) == client.opened(deal) == moved
    assert other.refused(deal, "move", move="90")[0] == 409


def test_copies_that_went_different_ways_both_stay_and_one_counts(client, other):
    deal = client.start(first=0, seed=3)
    carry(client, other)
    ours, theirs = client.act(deal, "move", move="85"), other.act(deal, "move", move="90")
    assert carry(other, client) == told(added=1)
    other.act(theirs, "bot")
    assert carry(other, client) == told(updated=1)
    assert client.opened(deal) == ours
    standings = {row["standing"] for row in client.ask("history")["deals"]}
    assert standings == {text("web.row_other_version", "en"), text("web.row_unfinished", "en")}


def test_a_faulty_line_is_named_and_the_rest_arrive(client, other):
    for seed in 1, 2, 3:
        client.start(seed=seed)
    good, damaged, newer = client.get("/export").text.splitlines()
    lines = [damaged[:-9], "", good, newer.replace("baopen-page-deal/3", "baopen-page-deal/9"), *["x"] * 5]
    answer = other.ask("import", {"name": "all.jsonl", "text": "\r\n".join(lines)})
    assert answer["words"] == told(added=1)["words"]
    assert answer["problems"][0].startswith("Line 1 of all.jsonl is damaged")
    assert answer["problems"][1].startswith("Line 4 of all.jsonl has the format baopen-page-deal/9")
    assert answer["problems"][5:] == [text("web.more_left_out", "en", count=2)]


@pytest.mark.parametrize(
    "content", ["", WHOLE_DEAL, json.dumps({"format": "baopen-deal/2"}), "[" * 100_000], ids=len
)
def test_another_kind_of_file_is_sent_to_review(shared_client, content):
    refusal = shared_client.refusal("import", {"name": "deals.txt", "text": content})
    assert refusal == (400, text("web.not_a_history", "en", name="deals.txt"))


def test_a_history_may_be_larger_than_other_requests(client, other):
    client.start(seed=1)
    padded = client.get("/export").text + "\n" * 2_000_000
    assert other.ask("import", {"name": "all.jsonl", "text": padded}) == told(added=1)


def test_a_file_that_cannot_be_read_is_still_exported(client, tmp_path):
    path = tmp_path / "page" / f"{client.start(seed=1)['id']}.state"
    path.write_text(newer := path.read_text().replace("baopen-page-deal/3", "baopen-page-deal/9"))
    assert client.get("/export").text == newer + "\n"


def imported(client, *names):
    for name in names:
        answer = client.ask("import", {"name": name, "text": (IMPORTS / f"{name}.jsonl").read_text("utf-8")})
    return answer


def listed(client):
    history = client.ask("history")
    rows = history["deals"] + history["followed"]
    return history["inTotals"], sorted((row["identity"], row["words"], row["standing"]) for row in rows)


def test_two_devices_that_each_tapped_next_count_three_deals(client, other):
    imported(client, "next_a", "next_b", "next_a")
    imported(other, "next_b", "next_a")
    assert listed(client) == listed(other)
    assert listed(client)[0] == len(listed(client)[1]) == 3


@pytest.mark.parametrize("order", [1, -1])
def test_a_merge_keeps_the_kitty_the_first_bidder_and_the_rules(client, tmp_path, order):
    imported(client, *["followed_a", "followed_b_kitty", "followed2_a", "followed2_b"][::order])
    states = [deal.state for deal in Store(tmp_path).all(FollowedDeal)]
    assert sorted((state["first_bidder"], bool(state["kitty"]), state["rules"]) for state in states) == [
        (0, True, {"twos_in_tractors": False}),
        (1, False, {}),
        (2, False, {"twos_in_tractors": False}),
    ]


def test_a_field_of_the_wrong_type_is_refused_and_history_still_opens(client):
    assert "is damaged" in imported(client, "history_wrong_type")["problems"][0]
    assert listed(client) == (0, [])


def test_a_corrected_deal_counts_once_after_an_older_export(client):
    deal = client.ask("followed", link_to(whole_deal(), None))
    client.ask(f"followed/{deal['id']}/claim", {})
    older = client.get("/export").text
    client.enter(client.ask(f"followed/{deal['id']}"), "undo")
    client.ask("import", {"text": older})
    assert [row["standing"] for row in client.ask("history")["followed"]] == [
        text("web.row_unfinished", "en")
    ]


def test_a_link_an_import_and_a_replay_leave_the_running_deals_alone(client, other, tmp_path):
    end = finished(client, tmp_path, client.start(seed=3))
    playing, following = client.start(seed=4), client.enter(client.ask("followed"), f"text {HAND}")
    other.start(seed=5)
    other.enter(other.ask("followed"), "add SA")
    carry(other, client)
    client.act(end, "replay", moves=end["ending"]["decisions"][-1]["value"])
    for moves in 9, None:
        client.ask("followed", link_to(whole_deal(), moves))
    assert Store(tmp_path).running(PlayedDeal).id == playing["id"]
    assert client.ask("followed")["id"] == following["id"]
    assert client.ask("history")["inTotals"] == 1


def test_a_backup_restores_a_damaged_deal(client, tmp_path):
    deal = finished(client, tmp_path, client.start(seed=3))
    backup, path = client.get("/export").text, tmp_path / "page" / f"{deal['id']}.state"
    path.write_text(path.read_text()[:200])
    client.ask("import", {"text": backup})
    assert client.opened(deal) == deal
    assert client.ask("history")["problems"] == []


def test_a_deletion_travels_and_can_be_undone(client, other, tmp_path):
    finished(client, tmp_path, client.start(seed=3))
    client.ask("pasted", {"text": WHOLE_DEAL})
    carry(client, other)
    before = client.ask("history")
    client.ask("history/delete", {"all": "1"})
    assert carry(other, client)["counts"]["deleted"] == carry(client, other)["counts"]["removed"] == 2
    assert listed(client) == listed(other) == (0, [])
    assert client.get("/records").text == ""
    client.ask("history/undo", {})
    carry(client, other)
    assert client.ask("history") == before
    assert listed(other) == listed(client)
