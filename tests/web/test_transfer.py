"""Moving a whole history from one server to another."""

import json

import pytest

from baopen.messages import text
from tests.cli.running import HAND
from tests.web.serving import WHOLE_DEAL, Client, finished, serving


@pytest.fixture
def other(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("other")) as address, Client(address) as client:
        yield client


def carry(source, target):
    return target.ask("import", {"name": "all.jsonl", "text": source.get("/export").text})


def told(added=0, updated=0, known=0):
    return {"words": text("web.imported", "en", added=added, updated=updated, known=known), "problems": []}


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
    assert standings == {text("web.row_replay", "en"), text("web.row_unfinished", "en")}


def test_a_faulty_line_is_named_and_the_rest_arrive(client, other):
    for seed in 1, 2, 3:
        client.start(seed=seed)
    good, damaged, newer = client.get("/export").text.splitlines()
    lines = [damaged[:-9], "", good, newer.replace("baopen-page-deal/2", "baopen-page-deal/9"), *["x"] * 5]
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
    path.write_text(newer := path.read_text().replace("baopen-page-deal/2", "baopen-page-deal/9"))
    assert client.get("/export").text == newer + "\n"
