"""One question: a hand, the calls and the kitty, and the advice that they call for."""

from dataclasses import replace
from functools import partial

import baopen
from baopen.cards import HAND_SIZE, KITTY_SIZE, Cards
from baopen.errors import InputError
from baopen.game.auction import USER, Auction
from baopen.game.progress import DealInProgress
from baopen.game.view import View
from baopen.notation import parse_calls, parse_cards, parse_seat
from baopen.players.levels import LEVELS
from baopen.players.styles import VARIED
from baopen.rules import Rules
from baopen.simulation.runner import Runner
from baopen_web.deals.entering import dealt_and_drawn
from baopen_web.deals.questions import lack_of, view_asked
from baopen_web.fields import MAX_BUDGET, Fields
from baopen_web.replies import JobFunction, Json, ShowDraft
from baopen_web.shown.summary import shown_answer, shown_auction
from baopen_web.site import Site

PEOPLE = (*LEVELS, VARIED)  # the players that can stand for the user, or for the user's table


def deal_asked(fields: Fields, rules: Rules) -> DealInProgress:
    """A hand that was pasted whole may hold the kitty too."""
    hand, kitty = parse_cards(fields.text("hand")), parse_cards(fields.text("kitty"))
    if len(hand + kitty) > HAND_SIZE + KITTY_SIZE:
        raise InputError("web.too_many_cards", count=len(hand + kitty), most=HAND_SIZE + KITTY_SIZE)
    dealt, drawn = dealt_and_drawn(fields.text("hand"))
    auction = Auction(parse_calls(fields.text("calls")), parse_seat(fields.text("first") or USER))
    return DealInProgress(
        (dealt, None, None, None), drawn + kitty, auction.first_bidder, auction.calls, rules
    )


def advising(site: Site, fields: Fields, view: View) -> JobFunction:
    """The fields may name a bury to try, the levels, the budget and the seed."""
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


def read_cards(_site: Site, fields: Fields) -> Json:
    return {"cards": list(parse_cards(fields.text("text")))}


def read_question(site: Site, fields: Fields) -> Json:
    deal = deal_asked(fields, site.rules)
    return {
        "hand": list(parse_cards(fields.text("hand"))),
        "kitty": list(parse_cards(fields.text("kitty"))),
        "auction": shown_auction(deal.auction or Auction(), fields.say),
        "lack": fields.say(lack) if (lack := lack_of(deal)) else "",
    }


def answer(site: Site, fields: Fields) -> JobFunction:
    deal = deal_asked(fields, fields.rules(site.rules))
    if (view := view_asked(deal)) is None:
        raise InputError(str(lack_of(deal)))
    kitty_is_known = len(parse_cards(fields.text("hand"))) == HAND_SIZE
    return advising(site, fields, view if kitty_is_known else replace(view, kitty=Cards()))
