"""What a handler is given and what it answers, and how a failure reaches the page in the user's language."""

import sys
import traceback
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from http import HTTPStatus
from typing import Any, NamedTuple, TypeAlias

from baopen.errors import BaopenError, InputError
from baopen.limits import MAX_SEED
from baopen.messages import Message, text
from baopen.notation import parse_count
from baopen.quoting import quoted
from baopen.rules import Rules
from baopen.rules_file import with_settings
from baopen.simulation.runner import Runner
from baopen.store.deals import OwnDeal
from baopen.store.folder import NoSuchDeal
from baopen_reports.wording.phrases import Voice

Json: TypeAlias = dict[str, Any]
ShowDraft: TypeAlias = Callable[[Json], object]
# Long work, which shows its progress and its result so far, and can be cancelled.
JobFunction: TypeAlias = Callable[[Runner, ShowDraft], Json]


class Document(NamedTuple):
    """An answer that is not JSON. With a `file_name` it is for saving."""

    content: str
    media_type: str
    file_name: str = ""

    @property
    def headers(self) -> dict[str, str]:
        saving = {"content-disposition": f'attachment; filename="{self.file_name}"'} if self.file_name else {}
        return {"content-type": self.media_type, **saving}


class Refusal(BaopenError):
    """A failure with an HTTP status of its own."""

    def __init__(self, key: str, /, status: HTTPStatus, **arguments: object) -> None:
        super().__init__(key, **arguments)
        self.status = status


def status_of(error: Exception) -> HTTPStatus:
    if isinstance(error, Refusal):
        return error.status
    if isinstance(error, NoSuchDeal):
        return HTTPStatus.NOT_FOUND
    return HTTPStatus.BAD_REQUEST if isinstance(error, InputError) else HTTPStatus.INTERNAL_SERVER_ERROR


def report_error(error: Exception, lang: str) -> Json:
    """Returns the message for the page. A fault of ours also leaves its traceback in the terminal."""
    if isinstance(error, MemoryError):
        return {"error": text("web.out_of_memory", lang)}
    if not isinstance(error, BaopenError):
        traceback.print_exception(error)
        key = "web.internal_error_on_site" if sys.platform == "emscripten" else "web.internal_error"
        return {"error": text(key, lang, reason=repr(error))}
    place = dict(_place_of(error.message))
    return {"error": error.message.render(lang)} | ({"place": place} if place else {})


def _place_of(problem: Message) -> Iterator[tuple[str, object]]:
    """Where a text is faulty, as far as the message says: its `line`, a `position`, and what was `found`."""
    for name, value in problem.arguments.items():
        if isinstance(value, Message):
            yield from _place_of(value)
        elif name in ("line", "position", "found"):
            yield name, value


def run_job(job: JobFunction, runner: Runner, lang: str, send: Callable[[Json], object]) -> None:
    """Sends each draft, and then the result or the error."""
    try:
        send({"result": job(runner, lambda draft: send({"draft": draft}))})
    except Exception as error:
        send(report_error(error, lang))


MAX_BUDGET = 2_000_000  # deals for one question


@dataclass(frozen=True)
class Fields:
    values: dict[str, object]
    say: Voice

    def text(self, name: str) -> str:
        """Returns a value as text, which is empty if it was left out."""
        value = self.values.get(name, "")
        if type(value) not in (str, int):
            raise InputError("web.bad_request")
        return str(value)

    def count(self, name: str, lowest: int = 0, highest: int = MAX_SEED) -> int | None:
        text = self.text(name)
        return parse_count(text, lowest, highest) if text.strip() else None

    def choice(self, name: str, choices: Sequence[str], default: str) -> str:
        chosen = self.text(name) or default
        if chosen not in choices:
            raise InputError("cli.not_a_choice", text=quoted(chosen), choices=tuple(choices))
        return chosen

    def rules(self, default: Rules) -> Rules:
        """Reads the rules from settings such as `twos_in_tractors=false`, which change the standard ones."""
        return with_settings(Rules(), self.text("rules").split()) if "rules" in self.values else default

    def check_revision(self, deal: OwnDeal) -> None:
        """Refuses a request that was made for another position: a double tap, or a tab that is behind."""
        if self.count("revision") != deal.revision:
            raise Refusal("web.moved_on", HTTPStatus.CONFLICT)

    def each(self, name: str) -> list["Fields"]:
        """Returns the fields of each object in a list."""
        items = self.values.get(name)
        if not (isinstance(items, list) and all(isinstance(item, dict) for item in items)):
            raise InputError("web.bad_request")
        return [Fields(item, self.say) for item in items]
