"""The page's routes, carried by a browser's worker in place of HTTP. Messages both ways are JSON.

A worker has one thread, and gets no message while it runs. So a job looks up between chunks, and gives way
if a message is waiting. Unless that cancels it, it then begins again.
"""

import json
import re
import time
from collections.abc import Callable, Iterable
from http import HTTPStatus
from pathlib import Path
from typing import TypedDict
from urllib.parse import unquote

from baopen.simulation.runner import Runner
from baopen.store.folder import Store
from baopen_reports.wording.phrases import Voice
from baopen_web.replies import Document, Fields, JobFunction, Json, Refusal, report_error, run_job, status_of
from baopen_web.routes import ROUTES, Handler
from baopen_web.site import Site


class StoredFile(TypedDict):
    """`text` is None once the file is removed. `saved` is in milliseconds, and later with every change."""

    name: str
    text: str | None
    saved: int


class Mirror:
    """What a request writes is seen by that request alone, until the page has stored it and sent it back."""

    def __init__(self) -> None:
        self._stored: dict[str, str | None] = {}
        self._written: dict[str, str | None] = {}
        self._unsent: dict[str, str | None] = {}

    def update(self, changed: Iterable[StoredFile]) -> None:
        self._stored |= {file["name"]: file["text"] for file in changed}

    def take_writes(self) -> dict[str, str | None]:
        """Those that the page has not been given yet."""
        unsent, self._unsent = self._unsent, {}
        return unsent

    def forget_writes(self) -> None:
        self._written, self._unsent = {}, {}

    def exists(self, path: Path) -> bool:
        return self._text(path.as_posix()) is not None

    def find(self, folder: Path, suffix: str) -> list[Path]:
        paths = map(Path, (name for name in {*self._stored, *self._written} if name.endswith(suffix)))
        return [path for path in paths if path.parent == folder and self.exists(path)]

    def read(self, path: Path) -> bytes:
        return (self._text(path.as_posix()) or "").encode()

    def write(self, path: Path, text: str | None) -> None:
        if text != self._text(name := path.as_posix()):
            self._written[name] = self._unsent[name] = text

    def remove(self, path: Path) -> None:
        self.write(path, None)

    def _text(self, name: str) -> str | None:
        return self._written.get(name, self._stored.get(name))


LOOK_UP_SECONDS = 0.04
JSON, LINES = "application/json", "application/x-ndjson"
PATTERNS = [
    (method, re.compile(re.sub(r"\{(\w+)\}", r"(?P<\1>[^/]+)", path)), handler)
    for method, path, handler in ROUTES
]


class _GiveWay(BaseException):
    """No handler catches it, so nothing half done is kept."""


class Worker:
    """`post` sends the page a reply, and `is_wanted` says whether it has sent a message that is unread."""

    def __init__(
        self, deals: int | None, post: Callable[[str], object], is_wanted: Callable[[], bool]
    ) -> None:
        self._post, self._is_wanted = post, is_wanted
        self._mirror = Mirror()
        self._site = Site(Store(Path(), self._mirror), Runner(threads=1), deals=deals)
        self._jobs: dict[int, tuple[JobFunction, str]] = {}
        self._looked_up = 0.0

    def receive(self, sent: str) -> None:
        """Answers a request, unless it is a job. A message with a `number` alone cancels that job."""
        request = json.loads(sent)
        number = request["number"]
        self._mirror.forget_writes()
        if "path" not in request:
            if self._jobs.pop(number, None):
                self._reply(number, Document("", LINES))
            return
        self._mirror.update(request["files"])
        lang, body = request["lang"], request.get("body")
        try:
            handler, named = _route("GET" if body is None else "POST", f"/{request['path']}")
            result = handler(self._site, Fields((body or {}) | named, Voice(lang)))
        except Exception as error:
            self._reply(number, Document(_line(report_error(error, lang)), JSON), status_of(error))
            return
        if isinstance(result, dict | Document):
            self._reply(number, Document(_line(result), JSON) if isinstance(result, dict) else result)
        else:
            self._jobs[number] = result, lang

    def work(self) -> None:
        """Runs the jobs, the newest first, until none is left or a message is waiting."""
        while self._jobs and not self._is_wanted():
            number = next(reversed(self._jobs))
            try:
                self._run(number, *self._jobs[number])
            except _GiveWay:
                return
            del self._jobs[number]

    def _run(self, number: int, job: JobFunction, lang: str) -> None:
        def send(line: Json) -> None:
            is_last = "result" in line or "error" in line
            self._reply(number, Document(_line(line), LINES), is_last=is_last)

        def on_progress(done: int, total: int) -> None:
            if time.monotonic() >= self._looked_up + LOOK_UP_SECONDS:
                if self._is_wanted():
                    raise _GiveWay
                send({"progress": done / max(1, total)})
                self._looked_up = time.monotonic()

        self._mirror.forget_writes()
        run_job(job, self._site.runner.branch(on_progress), lang, send)

    def _reply(
        self, number: int, answer: Document, status: int = HTTPStatus.OK, is_last: bool = True
    ) -> None:
        """The page stores the `writes` before it shows the answer."""
        reply = {"number": number, "status": status, "headers": answer.headers, "content": answer.content}
        self._post(json.dumps(reply | {"writes": self._mirror.take_writes(), "isLast": is_last}))


def _route(method: str, path: str) -> tuple[Handler, dict[str, str]]:
    for route_method, pattern, handler in PATTERNS:
        if route_method == method and (match := pattern.fullmatch(path)):
            return handler, {name: unquote(value) for name, value in match.groupdict().items()}
    raise Refusal("web.bad_request", HTTPStatus.NOT_FOUND)


def _line(value: Json) -> str:
    return json.dumps(value) + "\n"
