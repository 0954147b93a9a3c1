"""Reviews: pasted texts of deals, the review of any deal, and playing it again from a mistake."""

import hashlib
from base64 import b64decode
from dataclasses import replace
from http import HTTPStatus

import baopen
from baopen.advice.review.result import Review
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
from baopen.store.deals import STRENGTHS, FollowedDeal, PastedText, PlayedDeal
from baopen.store.folder import id_from
from baopen_reports.wording.phrases import Voice
from baopen_web.replies import Document, Fields, JobFunction, Json, Refusal, ShowDraft, report_error
from baopen_web.shown.summary import contract_in_words
from baopen_web.site import Site


def read_upload(_site: Site, fields: Fields) -> Json:
    """The text of a file in any encoding that the commands read."""
    try:
        content = b64decode(fields.text("base64"), validate=True)
    except ValueError:
        raise InputError("web.bad_request") from None
    text, name = decode(content, quoted(fields.text("name")), fields.say.lang)
    return {"text": text, "nameAsRead": name if isinstance(name, str) else name.render(fields.say.lang)}


def keep(site: Site, fields: Fields) -> Json:
    """The same text has the same id, so it is listed once. One with no sound deal is refused."""
    text, name, rules = fields.text("text"), quoted(fields.text("name")), site.rules.changes()
    pasted = PastedText(
        id=(same := id_from(f"{rules} {text}")), identity=same, name=name, text=text, rules=rules
    )
    deals = [_reviewable(deal) for deal in pasted.deals()]
    if isinstance(deals[0], DealError) and not any(isinstance(deal, Replay) for deal in deals):
        raise deals[0]
    if not site.store.has(PastedText, pasted.id):
        site.store.merge([replace(pasted, count=len(deals), history="pasted")], restore=True)
    return {"id": pasted.id, "count": len(deals)}


def show(site: Site, fields: Fields) -> Json:
    pasted = site.store.load(PastedText, fields.text("id"))
    deals = [_listed(_reviewable(deal), fields.say) for deal in pasted.deals()]
    return {"name": pasted.name, "text": pasted.text, "deals": deals}


def _reviewable(deal: Replay | DealError) -> Replay | DealError:
    try:
        return deal.up_to_revoke() if isinstance(deal, DealError) else deal
    except DealError as error:
        return error


def _listed(deal: Replay | DealError, say: Voice) -> Json:
    if isinstance(deal, DealError):
        return report_error(deal, say.lang)
    return {"words": contract_in_words(deal.record, say)}


def review_played(site: Site, fields: Fields) -> JobFunction:
    deal = site.store.load(PlayedDeal, fields.text("id"))
    return _reviewing_own(site, fields, deal, deal.number)


def review_followed(site: Site, fields: Fields) -> JobFunction:
    return _reviewing_own(site, fields, site.store.load(FollowedDeal, fields.text("id")), 1)


def review_pasted(site: Site, fields: Fields) -> JobFunction:
    pasted, (number, seat) = site.store.load(PastedText, fields.text("id")), _deal_and_seat(fields)
    return lambda runner, _: _shown(*_reviewed(site, pasted.deal(number), seat, number, runner))


def report(site: Site, fields: Fields) -> Document:
    from baopen_reports.pages.review import page_in_pieces

    review = site.reviews.get(fields.text("name"))
    if review is None:
        raise Refusal("web.review_gone", HTTPStatus.NOT_FOUND)
    return Document("".join(page_in_pieces(review, fields.say.lang)), "text/html")


def replay_followed(site: Site, fields: Fields) -> Json:
    record = site.store.load(FollowedDeal, fields.text("id")).record()
    return _play_again(site, fields, replay_record(record, 1), USER)


def replay_pasted(site: Site, fields: Fields) -> Json:
    number, seat = _deal_and_seat(fields)
    return _play_again(site, fields, site.store.load(PastedText, fields.text("id")).deal(number), seat)


def _play_again(site: Site, fields: Fields, replay: Replay, seat: int) -> Json:
    """Bots take the other three seats. At a table of `varied` players, they have the default style."""
    asked = fields.choice("strength", (*STRENGTHS, VARIED), VARIED)
    strength = "default" if asked == VARIED else asked
    deal = replayed(first_deal(laid_open(replay, seat), strength), fields.count("moves"))
    site.store.save(deal)
    return {"id": deal.id}


def _deal_and_seat(fields: Fields) -> tuple[int, int]:
    return fields.count("deal", 1) or 1, parse_seat(fields.text("seat") or USER)


def _reviewing_own(site: Site, fields: Fields, deal: PlayedDeal | FollowedDeal, number: int) -> JobFunction:
    """The losses are stored for the history, unless the deal has changed meanwhile."""
    record = deal.record()

    def job(runner: Runner, _show_draft: ShowDraft) -> Json:
        name, review = _reviewed(site, replay_record(record, 1), USER, number, runner)
        try:
            with site.store.lock:
                stored = site.store.load(type(deal), deal.id)
                if stored.ending and stored.revision == deal.revision:
                    site.store.put(replace(stored, losses=losses_of(review), gap=gap_of(review)))
        except BaopenError as error:  # The review can still be read.
            return _shown(name, review, error.message.render(fields.say.lang))
        return _shown(name, review)

    return job


def _reviewed(site: Site, replay: Replay, seat: int, number: int, runner: Runner) -> tuple[str, Review]:
    name = hashlib.sha256(f"{seat} {number} {replay.record.to_json()} {replay.remarks}".encode()).hexdigest()
    review = site.reviews.get(name) or baopen.review(
        replay, seat, number=number, deals=site.deals, runner=runner
    )
    site.reviews.add(name, review)
    return name, review


def _shown(name: str, review: Review, problem: str = "") -> Json:
    """Each of the `errors` has the name that marks it in the report, and the moves that lead up to it."""
    errors = [
        {"decision": f"{made.stage}-{made.move}", "moves": moves_before(made, review.replay)}
        for made in review.errors
    ]
    return {"name": name, "problem": problem, "errors": errors}
