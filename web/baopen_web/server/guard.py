"""Who is served: only our own page, under this computer's own name, and with the key if there is one."""

import secrets
from contextlib import suppress
from http import HTTPStatus
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from baopen.messages import text
from baopen_web.server.requests import language_asked
from baopen_web.site import Site

HEADERS = {
    # A review is a page of the reports, which hold their own styles and pictures.
    "content-security-policy": "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src data:; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'self'",
    "x-content-type-options": "nosniff",
    "referrer-policy": "same-origin",
    "cache-control": "no-store",
}
COOKIE = "baopen_key"
# Without an age it would end with the browser, which a phone kills at will.
COOKIE_SETTINGS = f"Max-Age={30 * 24 * 60 * 60}; Path=/; HttpOnly; SameSite=Lax"


class Guard:
    """ASGI middleware. With a `key`, the first request brings it in its address and the rest in a cookie."""

    def __init__(self, app: ASGIApp, site: Site) -> None:
        self._app, self._site, self._key = app, site, site.key

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope)

        async def send_with_headers(event: Message) -> None:
            if event["type"] == "http.response.start":
                headers = MutableHeaders(scope=event)
                headers.update(HEADERS)
                if self._is_key(request.query_params.get("key")):
                    headers["set-cookie"] = f"{COOKIE}={self._key}; {COOKIE_SETTINGS}"
            await send(event)

        answer = self._app
        if objection := self._objection(request):
            words = text(objection, language_asked(request, self._site))
            answer = PlainTextResponse(words, HTTPStatus.FORBIDDEN)
        await answer(scope, receive, send_with_headers)

    def _objection(self, request: Request) -> str | None:
        host = request.headers.get("host", "")
        if not self._is_our_host(host):
            return "web.other_host"
        if request.headers.get("origin", f"http://{host}") != f"http://{host}" or _is_foreign(request):
            return "web.other_site"
        offered = request.query_params.get("key"), request.cookies.get(COOKIE)
        return "web.key_needed" if self._key and not any(map(self._is_key, offered)) else None

    def _is_our_host(self, host: str) -> bool:
        """Another site can point its own name at this computer, but it cannot pose as a bare address."""
        with suppress(ValueError):
            name = urlsplit(f"//{host}").hostname or ""
            return name == "localhost" or ip_address(name).is_loopback or self._key is not None
        return False

    def _is_key(self, offered: str | None) -> bool:
        return bool(self._key and offered and secrets.compare_digest(offered.encode(), self._key.encode()))


def _is_foreign(request: Request) -> bool:
    """Says whether the browser says that another site asks. It may still link to the page."""
    follows_link = request.scope["path"] == "/" and request.headers.get("sec-fetch-dest") == "document"
    return request.headers.get("sec-fetch-site") in ("cross-site", "same-site") and not follows_link
