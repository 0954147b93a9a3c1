"""Play: games against the bots. Each change is stored before it is answered."""

from collections.abc import Callable

import baopen
from baopen.advice.results import Advice
from baopen.cards import SEATS
from baopen.coaching.against_bots import (
    DealNumber,
    after_bots_move,
    after_undo,
    after_users_move,
    check_users_turn,
    deal_after,
    new_deal,
)
from baopen.simulation.runner import Interrupted, Runner
from baopen.store.deals import STRENGTHS, PlayedDeal
from baopen_web.replies import Fields, JobFunction, Json, ShowDraft
from baopen_web.shown.summary import shown_answer
from baopen_web.shown.table import shown_played
from baopen_web.site import Site


def latest(site: Site, _fields: Fields) -> Json:
    running = site.store.running(PlayedDeal)
    return {"id": running and running.id}


def start(site: Site, fields: Fields) -> Json:
    """A deal's number in place of the seed overrides the other choices."""
    seed, first_bidder, strength, rules = DealNumber.read(fields.text("seed")) or (
        fields.count("seed"),
        fields.count("first", highest=SEATS - 1),
        fields.choice("strength", STRENGTHS, "default"),
        fields.rules(site.rules),
    )
    deal = new_deal(strength, rules, seed, first_bidder)
    if seed is not None and any(earlier.seed == seed for earlier in site.store.all(PlayedDeal)):
        deal = deal.aided("replay")
    site.store.save(deal)
    return {"id": deal.id}


def next_deal(site: Site, fields: Fields) -> Json:
    """Asking twice leads to the same deal."""
    with site.store.lock:
        following = deal_after(_named(site, fields))
        if not site.store.has(PlayedDeal, following.id):
            site.store.save(following)
    return {"id": following.id}


def show(site: Site, fields: Fields) -> Json:
    return shown_played(_named(site, fields), fields.say)


def move(site: Site, fields: Fields) -> Json:
    moved = _change(site, fields, lambda deal: after_users_move(deal, fields.text("move")))
    return shown_played(moved, fields.say)


def move_bot(site: Site, fields: Fields) -> Json:
    return shown_played(_change(site, fields, after_bots_move), fields.say)


def undo(site: Site, fields: Fields) -> Json:
    return shown_played(_change(site, fields, after_undo), fields.say)


def hint(site: Site, fields: Fields) -> JobFunction:
    """Only a hint that is given marks the deal."""
    deal = _named(site, fields)
    fields.check_revision(deal)
    check_users_turn(deal)

    def given(advice: Advice) -> Json:
        _change(site, fields, lambda current: current.aided("hint"))
        return shown_answer(advice, fields.say)

    def job(runner: Runner, show_draft: ShowDraft) -> Json:
        advice = baopen.advise(
            deal.progress.view(),
            deals=site.deals,
            runner=runner,
            on_answer=lambda draft: show_draft(given(draft)),
        )
        if runner.cancelled:
            raise Interrupted
        return given(advice)

    return job


def _named(site: Site, fields: Fields) -> PlayedDeal:
    return site.store.load(PlayedDeal, fields.text("id"))


def _change(site: Site, fields: Fields, change: Callable[[PlayedDeal], PlayedDeal]) -> PlayedDeal:
    with site.store.lock:
        deal = _named(site, fields)
        fields.check_revision(deal)
        changed = change(deal)
        return deal if changed == deal else site.store.save(changed)
