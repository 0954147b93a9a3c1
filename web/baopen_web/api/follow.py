"""Ask: following a deal at a real table. Each entry is stored before it is answered."""

from dataclasses import replace
from functools import partial

import baopen
from baopen.cards import HAND_SIZE, KITTY_SIZE, Cards
from baopen.coaching.entries import is_out_of_the_auction, view_asked
from baopen.coaching.session import Session, blank_deal, dealt_and_drawn
from baopen.errors import InputError
from baopen.game.auction import USER, Auction
from baopen.game.progress import DealInProgress
from baopen.messages import Message, message
from baopen.notation import parse_calls, parse_cards, parse_seat
from baopen.players.styles import LEVELS, VARIED
from baopen.rules import Rules
from baopen.simulation.runner import Runner
from baopen.store.deals import FollowedDeal
from baopen.store.folder import counted_and_others, new_id
from baopen_web.replies import MAX_BUDGET, Fields, JobFunction, Json, ShowDraft, report_error
from baopen_web.shown.followed import shown_evening, shown_followed, shown_suspects
from baopen_web.shown.summary import shown_answer
from baopen_web.site import Site

PEOPLE = (*LEVELS, VARIED)  # the players that can stand for the user, or for the user's table


def latest(site: Site, fields: Fields) -> Json:
    """The running deal. The very first is stored only with its first entry."""
    return shown_followed(site.store.running(FollowedDeal) or blank_deal(new_id(), site.rules), fields.say)


def show(site: Site, fields: Fields) -> Json:
    return shown_followed(site.store.load(FollowedDeal, fields.text("id")), fields.say)


def open_link(site: Site, fields: Fields) -> Json:
    """The deal that a link describes. If it is stored already, it is not stored again."""
    asked, remarks = deal_asked(fields, fields.rules(site.rules)), []
    if asked.kitty and is_out_of_the_auction(asked):
        asked, remarks = replace(asked, kitty=Cards()), [message("web.kitty_dropped")]
    # A link that names no first bidder means the user, unless the auction has yet to be entered.
    is_open = "first" in fields.values or asked.kitty or asked.wanted == "hand"
    if is_open and not (fields.text("first") or asked.moves):
        asked = replace(asked, first_bidder=None)
    asked = asked.after(*filter(None, fields.text("moves").split(",")))
    state = asked.to_dict()
    same = (deal for deal in site.store.all(FollowedDeal) if deal.state == state)
    deal = min(same, key=lambda deal: deal.is_guest, default=None)
    deal = deal or site.store.save(FollowedDeal.from_a_link(new_id(), asked))
    return shown_followed(deal, fields.say, remarks)


def claim(site: Site, fields: Fields) -> Json:
    """The user says that a deal from a link is the user's own."""
    with site.store.lock:
        deal = site.store.load(FollowedDeal, fields.text("id"))
        return {"id": site.store.save(replace(deal, is_guest=False)).id}


def enter(site: Site, fields: Fields) -> Json:
    """Takes the entries in order, up to the first that is refused."""
    deal_id, request, entries = fields.text("id"), fields.text("request"), fields.each("entries")
    with site.store.lock:
        is_first = fields.count("revision") == 0 and not site.store.has(FollowedDeal, deal_id)
        deal = blank_deal(deal_id, site.rules) if is_first else site.store.load(FollowedDeal, deal_id)
        if request and request == deal.last_request:
            return shown_followed(deal, fields.say)
        fields.check_revision(deal)
        remarks: list[Message] = []
        session, refused = Session(site.store, deal, knows_first_bidder=True), None
        for number, entry in enumerate(entries):
            try:
                remarks += session.enter(entry.text("kind"), entry.text("text"), name=f"{request} {number}")
            except InputError as error:
                refused = report_error(error, fields.say.lang) | {"entry": number}
                if error.key == "web.cannot_hold":
                    refused |= shown_suspects(session.deal, entry.text("text"), fields.say)
                break
        session.save(request)
    return shown_followed(session.deal, fields.say, remarks) | {"refused": refused}


def evening(site: Site, fields: Fields) -> Json:
    deal = site.store.load(FollowedDeal, fields.text("id"))
    counted, _ = counted_and_others(site.store.all(FollowedDeal))
    return shown_evening([each for each in counted if each.evening == deal.evening], deal.names, fields.say)


def deal_asked(fields: Fields, rules: Rules) -> DealInProgress:
    """A hand that was pasted whole may hold the kitty too."""
    hand, kitty = parse_cards(fields.text("hand")), parse_cards(fields.text("kitty"))
    if len(hand + kitty) > HAND_SIZE + KITTY_SIZE:
        raise InputError("web.too_many_cards", count=len(hand + kitty), most=HAND_SIZE + KITTY_SIZE)
    dealt, drawn = dealt_and_drawn(fields.text("hand"))
    auction = Auction(parse_calls(fields.text("calls")), parse_seat(fields.text("first") or USER))
    hands = dealt, None, None, None
    return DealInProgress(hands, drawn + kitty, auction.first_bidder, auction.calls, rules)


def advice(site: Site, fields: Fields) -> JobFunction:
    """The fields may name a bury to try, the levels, the budget and the seed."""
    view = view_asked(site.store.load(FollowedDeal, fields.text("id")).progress)
    if view is None:
        raise InputError("web.not_your_turn")
    bury, trump = fields.text("bury"), fields.text("trump")
    tries = [(trump, bury) if trump else bury] if bury and view.stage == "bury" else []
    player, opponents = (fields.choice(name, PEOPLE, VARIED) for name in ("player", "opponents"))
    deals, seed = fields.count("deals", 1, MAX_BUDGET) or site.deals, fields.count("seed")
    ask = partial(
        baopen.advise, view, tries=tries, deals=deals, seed=seed, player=player, opponents=opponents
    )

    def job(runner: Runner, show_draft: ShowDraft) -> Json:
        advice = ask(runner=runner, on_answer=lambda draft: show_draft(shown_answer(draft, fields.say)))
        return shown_answer(advice, fields.say)

    return job
