"""Reviews: pasted texts of deals, the review of any deal, and playing it again from a mistake."""

import hashlib
from base64 import b64decode
from dataclasses import replace
from http import HTTPStatus

from baopen.advice.review.result import Decision, Review
from baopen.advice.review.totals import gap_of, losses_of
from baopen.coaching.against_bots import first_deal, laid_open, moves_before, replayed
from baopen.errors import BaopenError, InputError
from baopen.files.reading import decode
from baopen.game.auction import USER
from baopen.game.replay import DealError, Replay, replay_record
from baopen.notation import parse_seat
from baopen.players.styles import VARIED
from baopen.quoting import quoted
from baopen.simulation.runner import Runner
from baopen.store.deals import STRENGTHS, FollowedDeal, Kept, OwnDeal, PastedText, PlayedDeal
from baopen.store.folder import id_from
from baopen.store.reviews import stored_review
from baopen_reports.wording.review import error_in_brief
from baopen_web.replies import Document, Fields, JobFunction, Json, Refusal, ShowDraft, report_error
from baopen_web.shown import contract_in_words
from baopen_web.site import Site


def read_upload(_site: Site, fields: Fields) -> Json:
    """The text of a file in any encoding that the commands read."""
    try:
        content = b64decode(fields.text("base64"), validate=True)
    except ValueError:
        raise InputError("web.bad_request") from None
    text, name = decode(content, quoted(fields.text("name")), fields.say.lang)
    return {"text": text, "nameAsRead": name if isinstance(name, str) else fields.say(name)}


def keep(site: Site, fields: Fields) -> Json:
    """The same text has the same id, so it is listed once. One with no sound deal is refused."""
    text, name, rules = fields.text("text"), quoted(fields.text("name")), site.rules.changes()
    same = id_from(f"{rules} {text}")
    pasted = PastedText(id=same, identity=same, name=name, text=text, rules=rules)
    deals = [_reviewable(deal) for deal in pasted.deals()]
    if isinstance(deals[0], DealError) and not any(isinstance(deal, Replay) for deal in deals):
        raise deals[0]
    if not site.store.has(PastedText, pasted.id):
        site.store.merge([replace(pasted, count=len(deals), history="pasted")], restore=True)
    return {"id": pasted.id, "count": len(deals)}


def show(site: Site, fields: Fields) -> Json:
    pasted, say = site.store.load(PastedText, fields.text("id")), fields.say
    deals = [
        {"words": contract_in_words(deal.record, say)}
        if isinstance(deal, Replay)
        else report_error(deal, say.lang)
        for deal in map(_reviewable, pasted.deals())
    ]
    return {"name": pasted.name, "text": pasted.text, "deals": deals}


def _reviewable(deal: Replay | DealError) -> Replay | DealError:
    try:
        return deal.up_to_revoke() if isinstance(deal, DealError) else deal
    except DealError as error:
        return error


def deal_named(site: Site, fields: Fields) -> tuple[Kept, Replay, int, int]:
    """What is stored under a `kind` and an `id`, its deal, the seat asked about, and the deal's number."""
    kind, deal_id = fields.choice("kind", ("deals", "followed", "pasted"), ""), fields.text("id")
    if kind == "pasted":
        pasted, number = site.store.load(PastedText, deal_id), fields.count("deal", 1) or 1
        return pasted, pasted.deal(number), parse_seat(fields.text("seat") or USER), number
    own = site.store.load(PlayedDeal, deal_id) if kind == "deals" else site.store.load(FollowedDeal, deal_id)
    number = own.number if isinstance(own, PlayedDeal) else 1
    return own, replay_record(own.record(), 1), parse_seat(fields.text("seat") or USER), number


def review(site: Site, fields: Fields) -> JobFunction:
    """The losses of the user's own seat are stored for the history, unless the deal has changed meanwhile."""
    kept, replay, seat, number = deal_named(site, fields)

    def job(runner: Runner, show_draft: ShowDraft) -> Json:
        found: list[tuple[str, str]] = []

        def show_error(error: Decision) -> None:
            found.append(error_in_brief(error, replay.record.trump, fields.say))
            show_draft({"errors": list(found)})

        asked = f"{seat} {number} {replay.record.to_json()} {replay.remarks}"
        name = hashlib.sha256(asked.encode()).hexdigest()
        made = site.reviews.get(name) or stored_review(
            site.store, kept.id, replay, seat, number, show_error, deals=site.deals, runner=runner
        )
        site.reviews.add(name, made)
        problem = ""
        try:
            with site.store.lock:
                stored = site.store.load(type(kept), kept.id)
                is_unchanged = stored.history == kept.history
                if seat == USER and is_unchanged and isinstance(stored, OwnDeal) and stored.ending:
                    site.store.put(replace(stored, losses=losses_of(made), gap=gap_of(made)))
        except BaopenError as error:  # The review can still be read.
            problem = fields.say(error.message)
        return {"name": name, "problem": problem} | _controls(made)

    return job


def report(site: Site, fields: Fields) -> Document:
    from baopen_reports.pages.review import page_in_pieces

    review = site.reviews.get(fields.text("name"))
    if review is None:
        raise Refusal("web.review_gone", HTTPStatus.NOT_FOUND)
    return Document("".join(page_in_pieces(review, fields.say.lang)), "text/html")


def play_again(site: Site, fields: Fields) -> Json:
    """Bots take the other three seats. At a table of `varied` players, they have the default style."""
    kept, replay, seat, _ = deal_named(site, fields)
    if not (isinstance(kept, PlayedDeal) and seat == USER):
        asked = fields.choice("strength", (*STRENGTHS, VARIED), VARIED)
        kept = first_deal(laid_open(replay, seat), "default" if asked == VARIED else asked)
    site.store.save(deal := replayed(kept, fields.count("moves")))
    return {"id": deal.id}


def _controls(review: Review) -> Json:
    """Each of the `errors` has the name that marks it in the report, and the moves that lead up to it."""
    played = review.replay.played
    seats = sorted(played.given) if played else [review.seat]
    errors = [
        {"decision": f"{made.stage}-{made.move}", "moves": moves_before(made, review.replay)}
        for made in review.errors
    ]
    return {"errors": errors, "canExplore": bool(played and played.finished), "seats": seats}
