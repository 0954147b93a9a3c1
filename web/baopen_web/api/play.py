"""Play: games against the bots. Each change is stored before it is answered."""

from collections.abc import Callable
from http import HTTPStatus

import baopen
from baopen.cards import SEATS
from baopen_web.deals.dealing import deal_after, new_deal, replayed
from baopen_web.deals.moving import after_bots_move, after_undo, after_users_move, aided, check_users_turn
from baopen_web.deals.stored import StoredDeal
from baopen_web.fields import Fields
from baopen_web.jobs import JobFunction
from baopen_web.replies import Json, Refusal
from baopen_web.shown.deal import shown_deal
from baopen_web.shown.summary import shown_answer
from baopen_web.site import Site


def start(site: Site, fields: Fields) -> Json:
    seed, first_bidder = fields.count("seed"), fields.count("first", highest=SEATS - 1)
    deal = new_deal(fields.text("strength") or "default", fields.rules(site.rules), seed, first_bidder)
    if seed is not None and any(earlier.seed == seed for earlier in site.store.deals()):
        deal = aided(deal, "replay")
    site.store.save(deal)
    return {"id": deal.id}


def next_deal(site: Site, fields: Fields) -> Json:
    with site.store.editing(fields.text("id")) as deal:
        following = deal_after(deal)
        if following.id not in site.store:
            site.store.save(following)
    return {"id": following.id}


def replay(site: Site, fields: Fields) -> Json:
    copy = replayed(site.store.load(fields.text("id")), fields.count("moves"))
    site.store.save(copy)
    return {"id": copy.id}


def show(site: Site, fields: Fields) -> Json:
    return shown_deal(site.store.load(fields.text("id")), fields.say)


def move(site: Site, fields: Fields) -> Json:
    moved = _change(site, fields, lambda deal: after_users_move(deal, fields.text("move")))
    return shown_deal(moved, fields.say)


def move_bot(site: Site, fields: Fields) -> Json:
    return shown_deal(_change(site, fields, after_bots_move), fields.say)


def undo(site: Site, fields: Fields) -> Json:
    return shown_deal(_change(site, fields, after_undo), fields.say)


def hint(site: Site, fields: Fields) -> JobFunction:
    def hinted(deal: StoredDeal) -> StoredDeal:
        check_users_turn(deal)
        return aided(deal, "hint")

    view = _change(site, fields, hinted).progress.view()
    return lambda runner: shown_answer(baopen.advise(view, deals=site.deals, runner=runner), fields.say)


def _change(site: Site, fields: Fields, change: Callable[[StoredDeal], StoredDeal]) -> StoredDeal:
    """Refuses a request that was made for another position: a double tap, or a tab that is behind."""
    with site.store.editing(fields.text("id")) as deal:
        if fields.count("revision") != deal.revision:
            raise Refusal("web.moved_on", HTTPStatus.CONFLICT)
        changed = change(deal)
        site.store.save(changed)
    return changed
