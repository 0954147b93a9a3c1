"""Faults of the server's own, and the types of its files."""

import mimetypes
from types import SimpleNamespace

import pytest

import baopen
from baopen.store.folder import Store
from baopen_web.replies import report_error
from tests.cli.running import HAND
from tests.web.serving import Client, serving


def broken(*_arguments, **_options):
    raise ZeroDivisionError("on purpose")


@pytest.mark.parametrize(
    ("owner", "name", "request_", "status"),
    [
        (Store, "all", lambda _: ("history",), 500),
        (baopen, "advise", lambda client: (client.advice_on({"hand": HAND}), {}), 200),
    ],
    ids=["handler", "job"],
)
def test_a_fault_leaves_its_traceback_in_the_terminal(
    client, monkeypatch, capsys, owner, name, request_, status
):
    monkeypatch.setattr(owner, name, broken)
    got, words = client.refusal(*request_(client))
    assert got == status
    assert "ZeroDivisionError" in words and "terminal" in words and "BAOPEN_DEBUG" not in words
    shown = capsys.readouterr().err
    assert shown.count("Traceback") == 1 and ", in broken" in shown


def test_a_fault_on_the_site_sends_nobody_to_a_terminal(monkeypatch):
    monkeypatch.setattr("baopen_web.replies.sys", SimpleNamespace(platform="emscripten"))
    words = report_error(ZeroDivisionError(), "en")["error"]
    assert "ZeroDivisionError" in words and "report it" in words and "terminal" not in words


def test_a_users_slip_leaves_the_terminal_quiet(client, capsys):
    assert client.post("/api/followed", content=rb'{"hand": "XK\ud800"}').status_code == 400
    assert capsys.readouterr().err == ""


def test_media_types_do_not_depend_on_the_systems_list(tmp_path):
    types = {"/": "text/html", "/main.js": "text/javascript", "/reports.css": "text/css"}
    for suffix in ".html", ".js", ".css":
        mimetypes.add_type("text/plain", suffix)
    with serving(tmp_path) as address, Client(address) as client:
        assert {path: client.get(path).headers["content-type"].partition(";")[0] for path in types} == types
