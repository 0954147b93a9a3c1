"""The site's worker, in this process, with a stand-in for the page."""

import json
from itertools import count

import pytest

from baopen.messages import text
from baopen_site import worker
from tests.cli.running import HAND
from tests.web.serving import Caller

QUESTION = {"hand": HAND, "calls": "85", "first": 3, "deals": 9000}


class PageEnd(Caller):
    """Stores every write, as long as `is_storing`. A message waits once the worker has looked up so often."""

    def __init__(self):
        self.replies, self.files, self.numbers = [], [], count(1)
        self.is_storing, self.quiet_looks = True, float("inf")
        self.worker = worker.Worker(300, self._hear, self._is_wanted)

    def _hear(self, sent):
        self.replies.append(reply := json.loads(sent))
        if self.is_storing:
            self.files += [{"name": name, "text": text, "saved": 1} for name, text in reply["writes"].items()]

    def _is_wanted(self):
        self.quiet_looks -= 1
        return self.quiet_looks < 0

    def post(self, **message):
        self.worker.receive(json.dumps(message))
        self.worker.work()

    def ask(self, path, body=None):
        self.post(number=next(self.numbers), path=f"api/{path}", lang="en", body=body, files=self.files)
        last = json.loads(self.replies[-1]["content"])
        return last.get("result", last)


@pytest.fixture
def page_end(monkeypatch):
    monkeypatch.setattr(worker, "LOOK_UP_SECONDS", 0)
    return PageEnd()


def test_it_answers_as_the_server_does_and_writes_the_same_files(page_end, client, tmp_path):
    blank = page_end.ask("followed")
    assert page_end.enter(blank, f"text {HAND}") == client.enter(blank, f"text {HAND}")
    [file] = page_end.files
    assert page_end.answer(QUESTION) == client.answer(QUESTION)
    ours, theirs = json.loads(file["text"]), json.loads((tmp_path / file["name"]).read_text())
    assert (ours["format"], ours["deal"]["state"]) == (theirs["format"], theirs["deal"]["state"])


def test_a_move_that_the_page_could_not_store_never_happened(page_end):
    deal = page_end.start(first=0, seed=3)
    page_end.is_storing = False
    assert page_end.act(deal, "move", move="85") != deal
    assert page_end.opened(deal) == deal


def test_a_job_gives_way_to_a_request_and_then_ends_as_it_would_have(page_end):
    undisturbed = page_end.ask(path := page_end.advice_on(QUESTION), QUESTION)
    page_end.quiet_looks = 3
    page_end.ask(path, QUESTION)
    assert not page_end.replies[-1]["isLast"]
    page_end.replies, page_end.quiet_looks = [], float("inf")
    assert page_end.ask("history") == undisturbed
    assert [reply["number"] for reply in page_end.replies if reply["isLast"]] == [4, 3]


def test_a_cancelled_hint_stops_and_leaves_no_mark(page_end):
    deal = page_end.start(first=0, seed=3)
    page_end.quiet_looks = 1
    page_end.act(deal, "hint")
    page_end.replies, page_end.quiet_looks = [], float("inf")
    page_end.post(number=3)
    assert [(reply["content"], reply["writes"], reply["isLast"]) for reply in page_end.replies] == [
        ("", {}, True)
    ]
    assert page_end.opened(deal) == deal


@pytest.mark.parametrize(
    ("path", "key"), [("nothing", "web.bad_request"), ("deals/..%2Fx", "web.no_such_deal")]
)
def test_a_wrong_address_is_refused(page_end, path, key):
    assert page_end.ask(path) == {"error": text(key, "en")}
    assert page_end.replies[-1]["status"] == 404


def test_lack_of_memory_is_told_plainly(page_end, monkeypatch):
    def exhausted(*_question, **_options):
        raise MemoryError

    monkeypatch.setattr("baopen.advice.advise.advise_bid", exhausted)
    assert page_end.answer(QUESTION) == {"error": text("web.out_of_memory", "en")}
