"""Reviews, the history, the export, and the user against the bot."""

import json
from base64 import b64encode
from dataclasses import replace

import pytest

import baopen as library
from baopen.messages import text
from baopen.simulation.intervals import FEWEST_DEALS
from baopen.store.folder import Store
from baopen_reports.pages.review import page_in_pieces
from tests.cli.running import baopen
from tests.test_notes import NOTES, REVOKED
from tests.web.serving import BUDGET, TYPED_DEAL, finished, link_to, stored_deal, whole_deal

NONE_COUNTS = text("web.versus_none", "en")


def test_review_reads_the_export_and_the_stored_records(client, tmp_path):
    end = finished(client, tmp_path, client.start(seed=3))
    client.start(seed=4)
    export = tmp_path / "export.jsonl"
    export.write_bytes(client.get("/records").content)
    assert export.read_bytes() == (tmp_path / "played" / f"{end['id']}.jsonl").read_bytes()

    printed = baopen("review", export, "--deals", BUDGET, "--format", "json")
    client.act(end, "review")
    losses = [loss.amount.mean for loss in stored_deal(tmp_path, end).losses]
    assert losses == pytest.approx([made["loss"]["mean"] for made in printed.json["decisions"]], abs=0.01)


def test_the_history_adds_up_the_reviewed_deals(client, tmp_path):
    end, open_deal = finished(client, tmp_path, client.as_declarer(seed=7)), client.start(seed=4)
    before = client.ask("history")
    assert [entry["id"] for entry in before["deals"]] == [open_deal["id"], end["id"]]
    assert (before["unreviewed"], before["tables"]) == ([end["id"]], [])
    client.act(end, "review")
    after = client.ask("history")
    assert after["tables"]
    assert not after["unreviewed"]


def review_of(client, pasted):
    return f"pasted/{client.ask('pasted', {'text': pasted})['id']}/review"


def test_an_uploaded_deal_gets_the_usual_report(client):
    typed = TYPED_DEAL.read_text(encoding="utf-8")
    in_gbk = b64encode(typed.translate(str.maketrans("♠♥♣♦", "SHCD")).encode("gbk")).decode()
    uploaded = client.ask("upload", {"name": "deal.txt", "base64": in_gbk})["text"]
    name = client.ask(review_of(client, uploaded), {"seat": "next"})["name"]
    expected = "".join(page_in_pieces(library.review(typed, "next", deals=BUDGET), "zh"))
    assert client.get(f"/reviews/{name}?lang=zh").text == expected


def test_a_pasted_note_is_reviewed_beside_a_faulty_one_and_up_to_a_revoke(client):
    pasted = "\n".join(["```", NOTES["fault_in_trick_13"], NOTES["small_cards"], "", REVOKED, "```"])
    assert "trick 13" in client.refusal(review_of(client, pasted), {})[1]
    for deal, words in (2, "Assumed for each x"), (3, "before a revoke"):
        name = client.ask(review_of(client, pasted), {"deal": deal})["name"]
        assert words in client.get(f"/reviews/{name}?lang=en").text


@pytest.mark.parametrize("body", [{"text": ""}, {"text": "{"}, {"text": "bid: 7"}, {"seat": "nobody"}])
def test_a_deal_that_cannot_be_read_gets_a_message(client, body):
    assert text("cli.internal_error", "en", reason="")[:20] not in client.refusal("pasted", body)[1]


def test_the_user_is_measured_against_the_bot_in_the_same_seat(client, tmp_path):
    end = finished(client, tmp_path, client.as_declarer(seed=1, strength="basic"))
    game = library.Game(1, first_bidder=0)
    while not game.finished:
        library.Player("basic" if game.turn else "default", seed=1).take_turn(game)
    assert f"{int(end['accounts'][0]) - game.accounts[0]:+.1f}" in client.ask("history")["versus"]


def test_the_mean_against_the_bot_has_its_interval(client, tmp_path):
    store = Store(tmp_path)
    deal = stored_deal(tmp_path, finished(client, tmp_path, client.start(seed=3)))
    for number in range(10):
        ending = replace(deal.ending, account=10 * number, bot_account=5)
        name = f"{number:016x}" if number else deal.id
        store.save(replace(deal, id=name, identity=name, ending=ending))
    assert "+40.0 ±22" in client.ask("history")["versus"]


@pytest.mark.parametrize("aid", ["hint", "undo", "known seed", "export"])
def test_a_deal_with_help_does_not_count(client, tmp_path, aid):
    deal = client.as_declarer(seed=7)
    if aid == "known seed":
        client.act(deal, "hint")  # or else it would count as left
        deal = client.start(seed=7)
    elif aid == "export":
        client.get("/export")
    else:
        client.act(deal, aid)
    finished(client, tmp_path, client.opened(deal))
    assert client.ask("history")["versus"] == NONE_COUNTS


def test_a_replay_does_not_count(client, tmp_path):
    end = finished(client, tmp_path, client.start(seed=3))
    before = client.ask("history")
    last_decision = end["ending"]["decisions"][-1]["value"]
    finished(client, tmp_path, client.opened(client.act(end, "replay", moves=last_decision)))
    after = client.ask("history")
    assert before["versus"] == after["versus"] != NONE_COUNTS
    assert after["unreviewed"] == [end["id"]]


def test_a_hint_that_is_refused_does_not_mark_the_deal(client, tmp_path, monkeypatch):
    not_my_turn, mine = client.start(seed=7, first=1), client.start(seed=8, first=0)
    client.refused(not_my_turn, "hint")
    client.refused(mine | {"revision": 5}, "hint")
    monkeypatch.setattr("baopen_web.server.app.MAX_JOBS", 0)
    assert client.refused(mine, "hint")[0] == 429
    assert [stored_deal(tmp_path, deal).aids for deal in (not_my_turn, mine)] == [[], []]


def test_the_export_gives_the_historys_totals(client, tmp_path):
    end = finished(client, tmp_path, client.as_declarer(seed=7), player="basic")
    finished(client, tmp_path, client.opened(client.act(end, "replay", moves=0)))
    followed = client.ask("followed", link_to(whole_deal(), None))
    client.ask(f"followed/{followed['id']}/claim", {})
    client.act(end, "review")
    client.ask(f"followed/{followed['id']}/review", {})
    history, export = client.ask("history"), tmp_path / "export.jsonl"
    export.write_bytes(client.get("/records").content)
    printed = baopen("review", export, "--deals", BUDGET).prose
    assert history["inTotals"] == len(export.read_bytes().splitlines()) == 2
    rows = [" ".join(row["cells"]) for table in history["tables"] for row in table["rows"]]
    assert len(rows) >= 4
    assert [row for row in rows if row not in printed] == []


def test_a_text_that_is_pasted_twice_is_listed_once(client):
    for _ in range(2):
        client.ask("pasted", {"text": NOTES["small_cards"]})
    assert [row["count"] for row in client.ask("history")["pasted"]] == [1]


@pytest.mark.slow
def test_the_history_suggests_the_level_that_the_command_names(client, tmp_path):
    for seed in range(FEWEST_DEALS):
        assert client.ask("history")["level"]["value"] is None
        if seed == 0:
            deal = client.ask("followed", link_to(whole_deal(3), None))
            client.ask(f"followed/{deal['id']}/claim", {})
            client.ask(f"followed/{deal['id']}/review", {})
        else:
            client.act(finished(client, tmp_path, client.as_declarer(seed=seed), "level1"), "review")
    export = tmp_path / "export.jsonl"
    export.write_bytes(client.get("/records").content)
    summary = json.loads(baopen("review", export, "--deals", BUDGET, "--format", "json").lines[-1])["summary"]
    level = client.ask("history")["level"]
    assert level["value"] == summary["level"]
    assert "95%" in level["words"]


def test_a_deal_that_is_left_counts_as_the_bot_would_finish_it(client):
    client.as_declarer(seed=7)
    assert client.ask("history")["versus"] == NONE_COUNTS
    client.start(seed=8)
    history = client.ask("history")
    assert history["deals"][1]["standing"] == text("web.row_left", "en")
    assert "a deal: -" in history["versus"]  # No bot would bid 250.


def test_undo_in_a_new_deal_leaves_the_finished_one_in_the_totals(client):
    end = client.ask("followed", link_to(whole_deal(), None))
    client.ask(f"followed/{end['id']}/claim", {})
    following = client.enter(client.ask(f"followed/{end['id']}"), "new")
    assert client.enter(following, "undo")["refused"]
    assert client.ask("history")["inTotals"] == 1
