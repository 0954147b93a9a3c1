"""Bad and oversized requests, and long work."""

import json
from contextlib import ExitStack

import pytest

from baopen.messages import LANGUAGES, text
from baopen_web.replies import MAX_BUDGET
from baopen_web.server.app import MAX_JOBS
from baopen_web.site import MAX_BODY_BYTES
from tests.cli.running import HAND


@pytest.fixture
def client(shared_client):
    return shared_client


@pytest.mark.parametrize(
    "body", [b"{", b"[]", b"\xff", b"[" * 100_000, b'{"hand": ["BJ"]}', b'{"hand": null}']
)
def test_a_bad_request_gets_a_message(client, body):
    response = client.post("/api/followed", content=body)
    assert (response.status_code, response.json()) == (400, {"error": text("web.bad_request", "en")})


@pytest.mark.parametrize(
    "choices", [{"seed": -1}, {"seed": "x"}, {"first": 4}, {"strength": "weights.npz"}, {"rules": "no=such"}]
)
def test_a_game_cannot_start_with_a_bad_choice(client, choices):
    assert client.refusal("deals", choices)[0] == 400


@pytest.mark.parametrize("lang", LANGUAGES)
def test_a_refusal_is_in_the_language_of_the_request(client, lang):
    assert client.refusal(f"deals/none?lang={lang}") == (404, text("web.no_such_deal", lang))


@pytest.mark.parametrize("sent", [bytes, lambda body: iter([body])], ids=["with a length", "in chunks"])
def test_a_body_past_the_limit_is_refused(client, sent):
    assert client.post("/api/followed", content=sent(b" " * (MAX_BODY_BYTES + 1))).status_code == 413


def test_a_budget_past_the_limit_is_refused(client):
    status, words = client.refusal(client.advice_on({"hand": HAND}), {"deals": MAX_BUDGET + 1})
    assert status == 400
    assert f"{MAX_BUDGET:,}" in words


def test_long_work_shows_progress_and_ends_when_the_user_hangs_up(client, endless_advice):
    with client.stream("POST", f"/api/{client.advice_on({'hand': HAND})}", json={}) as response:
        assert {"progress": 0.5} in map(json.loads, response.iter_lines())
    assert endless_advice.was_cancelled()


def test_work_past_the_limit_is_refused_while_moves_go_on(client, endless_advice):
    with ExitStack() as waiting:
        for _ in range(MAX_JOBS):
            waiting.enter_context(client.stream("POST", f"/api/{client.advice_on({'hand': HAND})}", json={}))
            assert endless_advice.has_started()
        assert client.refusal(client.advice_on({"hand": HAND}), {}) == (
            429,
            text("web.busy", "en", most=MAX_JOBS),
        )
        assert client.act(client.start(seed=7, first=1), "bot")["revision"] == 1
    assert all(endless_advice.was_cancelled() for _ in range(MAX_JOBS))
    assert client.act(client.as_declarer(seed=8), "hint")["choice"]
