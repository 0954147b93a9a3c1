"""Play: games against the bots. Each change is stored before it is answered."""

from collections.abc import Callable
from functools import partial

import baopen
from baopen.advice.results import Advice
from baopen.cards import SEATS
from baopen.coaching import against_bots
from baopen.coaching.against_bots import DealNumber
from baopen.game.auction import USER
from baopen.simulation.runner import Interrupted, Runner
from baopen.store.deals import STRENGTHS, Ending, PlayedDeal
from baopen_reports.wording.phrases import Voice, exact_score, option_settings
from baopen_web.replies import Fields, JobFunction, Json, ShowDraft
from baopen_web.shown import seat_names, shown_answer, shown_ending, shown_position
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
    deal = against_bots.new_deal(strength, rules, seed, first_bidder)
    if seed is not None and any(earlier.seed == seed for earlier in site.store.all(PlayedDeal)):
        deal = deal.aided("replay")
    site.store.save(deal)
    return {"id": deal.id}


def next_deal(site: Site, fields: Fields) -> Json:
    """Asking twice leads to the same deal."""
    with site.store.lock:
        following = against_bots.deal_after(_named(site, fields))
        if not site.store.has(PlayedDeal, following.id):
            site.store.save(following)
    return {"id": following.id}


def show(site: Site, fields: Fields) -> Json:
    return _shown(_named(site, fields), fields.say)


def move(site: Site, fields: Fields) -> Json:
    moved = _change(site, fields, lambda deal: against_bots.after_users_move(deal, fields.text("move")))
    return _shown(moved, fields.say)


def move_bot(site: Site, fields: Fields) -> Json:
    return _shown(_change(site, fields, against_bots.after_bots_move), fields.say)


def undo(site: Site, fields: Fields) -> Json:
    return _shown(_change(site, fields, against_bots.after_undo), fields.say)


def hint(site: Site, fields: Fields) -> JobFunction:
    """Only a hint that is given marks the deal."""
    deal = _named(site, fields)
    fields.check_revision(deal)
    against_bots.check_users_turn(deal)

    def given(advice: Advice) -> Json:
        _change(site, fields, lambda current: current.aided("hint"))
        return shown_answer(advice, fields.say)

    def job(runner: Runner, show_draft: ShowDraft) -> Json:
        advise = partial(baopen.advise, deals=site.deals, runner=runner)
        advice = advise(deal.progress.view(), on_answer=lambda draft: show_draft(given(draft)))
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


def _shown(deal: PlayedDeal, say: Voice) -> Json:
    progress, accounts = deal.progress, deal.accounts
    forced = against_bots.only_play(progress.view())
    return shown_position(progress.view(), say) | {
        "id": deal.id,
        "revision": deal.revision,
        "title": say("web.a_replay") if deal.is_aside else say("web.deal_number", number=deal.number),
        "bots": say("web.bots", level=say.player(deal.strength)),
        "accounts": [exact_score(account) if any(accounts) else "" for account in accounts],
        "counts": not deal.aids,
        "isReplay": deal.is_aside and not deal.touched,
        "forced": forced and str(forced),
        "canUndo": progress.auction and USER in progress.auction.callers,
        "ending": deal.ending and _ending(deal, deal.ending, say),
    }


def _ending(deal: PlayedDeal, ending: Ending, say: Voice) -> Json:
    bot = ending.bot_account
    versus = say("web.not_counted") if bot is None else say("web.bot_result", account=exact_score(bot))
    number = DealNumber(deal.seed, deal.first_bidder, deal.strength, deal.progress.rules)
    return shown_ending(deal.progress, ending, seat_names((), say), say, versus) | {
        "decisions": [
            {"value": str(moves), "label": say(f"review.at_{view.stage}", trick=view.trick)}
            for moves, view in deal.progress.turns_of(USER)
        ],
        "number": str(number) if against_bots.is_from_its_seed(deal) else None,
        "share": {
            "seed": str(deal.seed),
            "first": str(deal.first_bidder),
            "strength": deal.strength,
            "rules": " ".join(option_settings(deal.rules)),
        },
    }
