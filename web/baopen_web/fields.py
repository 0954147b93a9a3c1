"""The values of a request: those of its address, and of its JSON body."""

import json
from dataclasses import dataclass
from http import HTTPStatus
from typing import Self

from starlette.requests import ClientDisconnect, Request

from baopen.errors import InputError
from baopen.limits import MAX_SEED, MEGABYTE
from baopen.messages import LANGUAGES
from baopen.notation import parse_count
from baopen.rules import Rules
from baopen.rules_file import with_settings
from baopen_reports.wording.phrases import Voice
from baopen_web.replies import Refusal

MAX_BODY_BYTES = MEGABYTE
MAX_UPLOAD_BYTES = MAX_BODY_BYTES // 2  # which leaves room for its encoding
MAX_BUDGET = 2_000_000  # deals for one question


def language_of(request: Request, default: str) -> str:
    asked = request.query_params.get("lang", default)
    return asked if asked in LANGUAGES else default


@dataclass(frozen=True)
class Fields:
    values: dict[str, object]
    say: Voice

    @classmethod
    async def of(cls, request: Request, lang: str) -> Self:
        try:
            body = json.loads(await _body_of(request) or b"{}")
        except (ValueError, RecursionError, ClientDisconnect):
            raise InputError("web.bad_request") from None
        if not isinstance(body, dict):
            raise InputError("web.bad_request")
        return cls(body | request.path_params, Voice(lang))

    def text(self, name: str) -> str:
        """Returns a value as text, which is empty if it was left out."""
        value = self.values.get(name, "")
        if type(value) not in (str, int):
            raise InputError("web.bad_request")
        return str(value)

    def count(self, name: str, lowest: int = 0, highest: int = MAX_SEED) -> int | None:
        text = self.text(name)
        return parse_count(text, lowest, highest) if text.strip() else None

    def rules(self, default: Rules) -> Rules:
        """Reads the rules from settings such as `twos_in_tractors=false`, which change the standard ones."""
        return with_settings(Rules(), self.text("rules").split()) if "rules" in self.values else default


async def _body_of(request: Request) -> bytes:
    too_large = Refusal(
        "web.too_large", HTTPStatus.REQUEST_ENTITY_TOO_LARGE, limit=MAX_BODY_BYTES // MEGABYTE
    )
    if int(request.headers.get("content-length", 0)) > MAX_BODY_BYTES:
        raise too_large
    body = bytearray()
    async for piece in request.stream():
        body += piece
        if len(body) > MAX_BODY_BYTES:
            raise too_large
    return bytes(body)
