"""Reading an HTTP request: its language, and its fields."""

import json
from http import HTTPStatus

from starlette.requests import ClientDisconnect, Request

from baopen.errors import InputError
from baopen.limits import MEGABYTE
from baopen_reports.wording.phrases import Voice
from baopen_web.fields import IMPORT_PATH, MAX_BODY_BYTES, MAX_IMPORT_BYTES, Fields
from baopen_web.replies import Refusal
from baopen_web.site import Site


def language_asked(request: Request, site: Site) -> str:
    """Browsers list their languages with the preferred one first, so the weights can be ignored."""
    preferred = [tag.partition(";")[0] for tag in request.headers.get("accept-language", "").split(",")]
    return site.language_for(request.query_params.get("lang"), preferred)


async def fields_of(request: Request, lang: str) -> Fields:
    try:
        body = json.loads(await _body_of(request) or b"{}")
    except (ValueError, RecursionError, ClientDisconnect):
        raise InputError("web.bad_request") from None
    if not isinstance(body, dict):
        raise InputError("web.bad_request")
    return Fields(body | request.path_params, Voice(lang))


async def _body_of(request: Request) -> bytes:
    limit = MAX_IMPORT_BYTES if request.url.path == IMPORT_PATH else MAX_BODY_BYTES
    too_large = Refusal("web.too_large", HTTPStatus.REQUEST_ENTITY_TOO_LARGE, limit=limit // MEGABYTE)
    if int(request.headers.get("content-length", 0)) > limit:
        raise too_large
    body = bytearray()
    async for piece in request.stream():
        body += piece
        if len(body) > limit:
            raise too_large
    return bytes(body)
