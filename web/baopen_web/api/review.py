"""Review of a deal of any kind, and playing it again from a mistake. The page frames the usual report."""

import hashlib
from dataclasses import replace
from http import HTTPStatus

import baopen
from baopen.advice.coaching.laid_open import laid_open, moves_before
from baopen.advice.review.level import gap_of
from baopen.advice.review.result import Review
from baopen.advice.review.totals import losses_of
from baopen.errors import BaopenError
from baopen.game.auction import USER
from baopen.game.record_files import replay_record
from baopen.game.replay import Replay
from baopen.notation import parse_seat
from baopen.simulation.runner import Runner
from baopen_web.api.pasted import text_sent
from baopen_web.deals.dealing import STRENGTHS, first_deal, replayed
from baopen_web.deals.followed import FollowedDeal
from baopen_web.deals.pasted import PastedText
from baopen_web.deals.played import PlayedDeal
from baopen_web.fields import Fields
from baopen_web.replies import Document, JobFunction, Json, Refusal, ShowDraft
from baopen_web.site import Site


def review_played(site: Site, fields: Fields) -> JobFunction:
    deal = site.store.load(PlayedDeal, fields.text("id"))
    return _reviewing_own(site, fields, deal, deal.number)


def review_followed(site: Site, fields: Fields) -> JobFunction:
    return _reviewing_own(site, fields, site.store.load(FollowedDeal, fields.text("id")), 1)


def review_pasted(site: Site, fields: Fields) -> JobFunction:
    return _reviewing_text(site, fields, site.store.load(PastedText, fields.text("id")))


def review_text(site: Site, fields: Fields) -> JobFunction:
    """The text is not kept."""
    return _reviewing_text(site, fields, text_sent(site, fields))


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
    """Bots take the other three seats."""
    strength = fields.choice("strength", STRENGTHS, "default")
    deal = replayed(first_deal(laid_open(replay, seat), strength), fields.count("moves"))
    site.store.save(deal)
    return {"id": deal.id}


def _deal_and_seat(fields: Fields) -> tuple[int, int]:
    return fields.count("deal", 1) or 1, parse_seat(fields.text("seat") or USER)


def _reviewing_text(site: Site, fields: Fields, pasted: PastedText) -> JobFunction:
    number, seat = _deal_and_seat(fields)
    return lambda runner, _: _shown(*_reviewed(site, pasted.deal(number), seat, number, runner))


def _reviewing_own(site: Site, fields: Fields, deal: PlayedDeal | FollowedDeal, number: int) -> JobFunction:
    """The losses are stored for the history, unless the deal has changed meanwhile."""
    record = deal.record()

    def job(runner: Runner, _show_draft: ShowDraft) -> Json:
        name, review = _reviewed(site, replay_record(record, 1), USER, number, runner)
        try:
            with site.store.locked(deal.id):
                stored = site.store.load(type(deal), deal.id)
                if stored.ending and stored.revision == deal.revision:
                    site.store.save(replace(stored, losses=losses_of(review), gap=gap_of(review)))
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
