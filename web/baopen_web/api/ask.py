"""Ask: a hand, the calls and the kitty, and the advice that they call for."""

from itertools import islice

import baopen
from baopen.cards import HAND_SIZE, KITTY_SIZE, Cards
from baopen.errors import InputError
from baopen.game.auction import USER, Auction, auction_for_bury
from baopen.game.progress import DealInProgress
from baopen.game.view import View
from baopen.notation import parse_calls, parse_cards, parse_seat
from baopen.rules import Rules
from baopen_web.fields import MAX_BUDGET, Fields
from baopen_web.jobs import JobFunction
from baopen_web.replies import Json
from baopen_web.shown.summary import shown_answer, shown_auction
from baopen_web.site import Site


def _entered(fields: Fields, rules: Rules) -> tuple[Cards, Cards, DealInProgress]:
    """The hand and the kitty as sent, and their deal. A hand that was pasted whole may hold the kitty too."""
    hand, kitty = parse_cards(fields.text("hand")), parse_cards(fields.text("kitty"))
    if len(hand + kitty) > HAND_SIZE + KITTY_SIZE:
        raise InputError("web.too_many_cards", count=len(hand + kitty), most=HAND_SIZE + KITTY_SIZE)
    dealt = Cards.of(islice(hand, HAND_SIZE))
    drawn = Cards.of(islice(hand + kitty - dealt, KITTY_SIZE))
    auction = Auction(parse_calls(fields.text("calls")), parse_seat(fields.text("first") or USER))
    return (
        hand,
        kitty,
        DealInProgress((dealt, None, None, None), drawn, auction.first_bidder, auction.calls, rules),
    )


def _lack(deal: DealInProgress) -> str | None:
    """The catalogue key that says why there is nothing to answer yet."""
    auction = deal.auction or Auction()
    if deal.wanted == "hand":
        return "web.enter_hand"
    if USER in auction.passed or deal.declarer not in (USER, None):
        return "web.not_declarer"
    if len(deal.kitty) == KITTY_SIZE:
        return None if auction.high_bidder in (USER, None) else "web.enter_own_bid"
    if deal.kitty or deal.wanted == "kitty":
        return "web.enter_kitty"
    return None if deal.turn == USER else "web.enter_calls"


def _view_asked(deal: DealInProgress, kitty_is_known: bool) -> View:
    """All 33 cards ask for the bury, though the closing passes or the whole auction were left out."""
    if not deal.kitty:
        return deal.view()
    auction = auction_for_bury(deal.auction.calls) if deal.auction and deal.auction.high else None
    cards, kitty = deal.hands[USER] + deal.kitty, deal.kitty if kitty_is_known else Cards()
    bid = auction.high if auction else None
    return View(USER, cards, Cards(), USER, bid, None, deal.rules, auction=auction, kitty=kitty)


def read_cards(_site: Site, fields: Fields) -> Json:
    return {"cards": list(parse_cards(fields.text("text")))}


def read_question(site: Site, fields: Fields) -> Json:
    hand, kitty, deal = _entered(fields, site.rules)
    return {
        "hand": list(hand),
        "kitty": list(kitty),
        "auction": shown_auction(deal.auction or Auction(), fields.say),
        "lack": fields.say(lack) if (lack := _lack(deal)) else "",
    }


def answer(site: Site, fields: Fields) -> JobFunction:
    hand, _, deal = _entered(fields, fields.rules(site.rules))
    if lack := _lack(deal):
        raise InputError(lack)
    view, bury, trump = _view_asked(deal, len(hand) == HAND_SIZE), fields.text("bury"), fields.text("trump")
    tries = [(trump, bury) if trump else bury] if bury and view.stage == "bury" else []
    deals, seed = fields.count("deals", 1, MAX_BUDGET) or site.deals, fields.count("seed")
    return lambda runner: shown_answer(
        baopen.advise(view, tries=tries, deals=deals, seed=seed, runner=runner), fields.say
    )
