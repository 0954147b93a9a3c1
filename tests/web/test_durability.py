"""No confirmed move is lost, and none is played twice."""

import errno
import os
import shutil
import stat
import sys
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import patch

import pytest

from tests.web.serving import Client, finished, is_my_choice, next_move, reaching, serving, serving_process


def test_a_killed_server_loses_no_confirmed_move(tmp_path, monkeypatch):
    monkeypatch.setenv("BAOPEN_DATA_DIR", str(tmp_path))
    with serving_process() as (process, address), Client(address) as client:
        deal = reaching(client, tmp_path, client.as_declarer(seed=7), is_my_choice)
        process.kill()
    with serving(tmp_path) as address, Client(address) as client:
        assert client.opened(deal) == deal
        assert finished(client, tmp_path, deal)["ending"]


@pytest.mark.parametrize(("action", "first_bidder"), [("move", 0), ("bot", 1)])
def test_of_many_taps_at_once_one_is_played(client, action, first_bidder):
    deal = client.start(seed=7, first=first_bidder)

    def tap(_):
        body = {"revision": deal["revision"], "move": "85"}
        return client.post(f"/api/deals/{deal['id']}/{action}", json=body).status_code

    with ThreadPoolExecutor(6) as threads:
        assert sorted(threads.map(tap, range(6))) == [200, *[409] * 5]
    assert len(client.opened(deal)["auction"]["calls"]) == 1


def test_a_tab_that_is_behind_is_refused_even_after_an_undo(client):
    behind = client.start(seed=7, first=0)
    current = client.act(client.act(behind, "move", move="250"), "undo")
    assert client.refused(behind, "move", move="85")[0] == 409
    assert client.opened(behind) == current


def test_a_full_disk_refuses_the_move_and_keeps_the_deal(client, tmp_path):
    deal = client.as_declarer(seed=7)
    move = next_move(tmp_path, deal)
    with patch("os.fsync", side_effect=OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))):
        status, words = client.refused(deal, "move", move=move)
        assert status == 500
        assert "full" in words
        assert client.opened(deal) == deal
    assert [path.suffix for path in (tmp_path / "page").iterdir()] == [".state"]
    assert client.act(deal, "move", move=move)["stage"] == "play"


@pytest.mark.parametrize(
    ("spoil", "told"),
    [
        (lambda _: b"", "damaged"),
        (lambda content: content[:100], "damaged"),
        (lambda content: b"\xff" + content, "damaged"),
        (lambda content: content.replace(b'"250"', b'"245"'), "damaged"),
        (lambda content: content.replace(b"page-deal/3", b"page-deal/9"), "format"),
        (lambda content: content.replace(b'"seed"', b'"colour": 1, "seed"'), 'field "colour"'),
    ],
)
def test_a_spoilt_file_gets_a_message_and_the_rest_still_opens(client, tmp_path, spoil, told):
    spoilt, whole = client.as_declarer(seed=7), client.start(seed=8)
    path = tmp_path / "page" / f"{spoilt['id']}.state"
    path.write_bytes(spoil(path.read_bytes()))
    history = client.ask("history")
    assert [entry["id"] for entry in history["deals"]] == [whole["id"]]
    assert history["problems"] == [client.refusal(f"deals/{spoilt['id']}")[1]]
    assert told in history["problems"][0].replace(str(tmp_path), "")
    assert client.opened(whole) == whole


def test_a_copied_file_is_named_and_not_counted_twice(client, tmp_path):
    end = finished(client, tmp_path, client.start(seed=3))
    before, export = client.ask("history"), client.get("/records").text
    shutil.copy(tmp_path / "page" / f"{end['id']}.state", tmp_path / "page" / f"{end['id']} - 副本.state")
    after = client.ask("history")
    assert "副本" in after["problems"][0]
    assert (after | {"problems": []}, client.get("/records").text) == (before, export)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot sync a folder")
def test_the_folder_is_synced_once_the_file_has_its_name(client, tmp_path):
    names_when_synced = []

    def note_names(descriptor):
        if stat.S_ISDIR(os.fstat(descriptor).st_mode):
            names_when_synced.append([entry.name for entry in os.scandir(descriptor)])

    with patch("os.fsync", note_names):
        deal = client.start(seed=7)
    assert names_when_synced == [["page"], [f"{deal['id']}.state"]]
