"""The values of a request: those of its address, and of its JSON body."""

from collections.abc import Sequence
from dataclasses import dataclass

from baopen.errors import InputError
from baopen.limits import MAX_SEED, MEGABYTE
from baopen.notation import parse_count
from baopen.quoting import quoted
from baopen.rules import Rules
from baopen.rules_file import with_settings
from baopen_reports.wording.phrases import Voice

MAX_BODY_BYTES = MEGABYTE
MAX_UPLOAD_BYTES = MAX_BODY_BYTES // 2  # which leaves room for its encoding
IMPORT_PATH, MAX_IMPORT_BYTES = "/api/import", 64 * MEGABYTE  # the one larger body: a whole history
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

    def each(self, name: str) -> list["Fields"]:
        """Returns the fields of each object in a list."""
        items = self.values.get(name)
        if not (isinstance(items, list) and all(isinstance(item, dict) for item in items)):
            raise InputError("web.bad_request")
        return [Fields(item, self.say) for item in items]
