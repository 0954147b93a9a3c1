"""Review: of a deal played here, or of one that is pasted or uploaded. The page frames the usual report."""

import hashlib
from base64 import b64decode
from dataclasses import replace
from http import HTTPStatus

from starlette.responses import HTMLResponse, PlainTextResponse, Response

import baopen
from baopen.advice.review.result import Review
from baopen.advice.review.totals import losses_of
from baopen.errors import BaopenError, InputError
from baopen.files.decoding import decode
from baopen.game.auction import USER
from baopen.game.record_files import deal_numbered, parse_records, replay_record
from baopen.game.replay import Replay
from baopen.messages import message
from baopen.notation import parse_seat
from baopen.quoting import quoted
from baopen.simulation.runner import Runner
from baopen_reports.pages.review import page_in_pieces
from baopen_web.fields import Fields
from baopen_web.jobs import JobFunction
from baopen_web.replies import Json
from baopen_web.site import Site


def review_played(site: Site, fields: Fields) -> JobFunction:
    deal = site.store.load(fields.text("id"))
    record = deal.record()

    def job(runner: Runner) -> Json:
        name, review = _reviewed(site, replay_record(record, 1), USER, deal.number, runner)
        try:
            with site.store.editing(deal.id) as stored:
                site.store.save(replace(stored, losses=losses_of(review)))
        except BaopenError as error:  # The review can still be read.
            return {"name": name, "problem": error.message.render(fields.say.lang)}
        return {"name": name, "problem": ""}

    return job


def review_typed(site: Site, fields: Fields) -> JobFunction:
    text, number, seat = (
        fields.text("text"),
        fields.count("deal", 1) or 1,
        parse_seat(fields.text("seat") or USER),
    )

    def job(runner: Runner) -> Json:
        source = message("review.the_text")
        replay = deal_numbered(number, parse_records(text, source, site.rules), source, forgive=True)
        return {"name": _reviewed(site, replay, seat, number, runner)[0], "problem": ""}

    return job


def read_upload(_site: Site, fields: Fields) -> Json:
    """The text of a file in any encoding that the commands read."""
    try:
        content = b64decode(fields.text("base64"), validate=True)
    except ValueError:
        raise InputError("web.bad_request") from None
    return {"text": decode(content, quoted(fields.text("name")))}


def report(site: Site, fields: Fields) -> Response:
    review = site.reviews.get(fields.text("name"))
    if review is None:
        return PlainTextResponse(fields.say("web.review_gone"), HTTPStatus.NOT_FOUND)
    return HTMLResponse("".join(page_in_pieces(review, fields.say.lang)))


def _reviewed(site: Site, replay: Replay, seat: int, number: int, runner: Runner) -> tuple[str, Review]:
    name = hashlib.sha256(f"{seat} {number} {replay.record.to_json()} {replay.remarks}".encode()).hexdigest()
    review = site.reviews.get(name) or baopen.review(
        replay, seat, number=number, deals=site.deals, runner=runner
    )
    site.reviews.add(name, review)
    return name, review
