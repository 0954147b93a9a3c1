"""Ask: following a deal at a real table. Each entry is stored before it is answered."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from itertools import islice

import baopen
from baopen.cards import HAND_SIZE, KITTY_SIZE, SEATS, Cards
from baopen.coaching import entries
from baopen.coaching.mending import suspects
from baopen.coaching.session import Session, blank_deal, cards_due, dealt_and_drawn, keys_on_offer
from baopen.errors import InputError
from baopen.game.auction import USER, Auction
from baopen.game.progress import DealInProgress
from baopen.messages import Message, message
from baopen.notation import parse_calls, parse_cards, parse_seat
from baopen.notation.cards import noted_cards
from baopen.notation.grammar import SMALL
from baopen.players.styles import LEVELS, VARIED
from baopen.rules import Rules
from baopen.simulation.runner import Runner
from baopen.store.deals import FollowedDeal
from baopen.store.folder import new_id
from baopen_reports.wording.phrases import Voice, option_settings
from baopen_web.replies import MAX_BUDGET, Fields, JobFunction, Json, ShowDraft, report_error
from baopen_web.shown import seat_names, shown_answer, shown_cards, shown_ending, shown_position
from baopen_web.site import Site

PEOPLE = (*LEVELS, VARIED)  # the players that can stand for the user, or for the user's table
MOST_SUSPECTS = 3


def latest(site: Site, fields: Fields) -> Json:
    """The running deal. The very first is stored only with its first entry."""
    return shown_followed(site.store.running(FollowedDeal) or blank_deal(new_id(), site.rules), fields.say)


def show(site: Site, fields: Fields) -> Json:
    return shown_followed(site.store.load(FollowedDeal, fields.text("id")), fields.say)


def open_link(site: Site, fields: Fields) -> Json:
    """The deal that a link describes. If it is stored already, it is not stored again."""
    asked, remarks = _deal_asked(fields, fields.rules(site.rules)), []
    if asked.kitty and entries.is_out_of_the_auction(asked):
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
    deal_id, request, sent = fields.text("id"), fields.text("request"), fields.each("entries")
    with site.store.lock:
        is_first = fields.count("revision") == 0 and not site.store.has(FollowedDeal, deal_id)
        deal = blank_deal(deal_id, site.rules) if is_first else site.store.load(FollowedDeal, deal_id)
        if request and request == deal.last_request:
            return shown_followed(deal, fields.say)
        fields.check_revision(deal)
        remarks: list[Message] = []
        session, refused = Session(site.store, deal, knows_first_bidder=True), None
        for number, entry in enumerate(sent):
            try:
                remarks += session.enter(entry.text("kind"), entry.text("text"), name=f"{request} {number}")
            except InputError as error:
                refused = report_error(error, fields.say.lang) | {"entry": number}
                if error.key == "web.cannot_hold":
                    refused |= _suspects(session.deal, entry.text("text"), fields.say)
                break
        session.save(request)
    return shown_followed(session.deal, fields.say, remarks) | {"refused": refused}


def _deal_asked(fields: Fields, rules: Rules) -> DealInProgress:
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
    view = entries.view_asked(site.store.load(FollowedDeal, fields.text("id")).progress)
    if view is None:
        raise InputError("web.not_your_turn")
    bury, trump = fields.text("bury"), fields.text("trump")
    tries = [(trump, bury) if trump else bury] if bury and view.stage == "bury" else []
    player, opponents = (fields.choice(name, PEOPLE, VARIED) for name in ("player", "opponents"))
    deals, seed = fields.count("deals", 1, MAX_BUDGET) or site.deals, fields.count("seed")
    ask = partial(baopen.advise, view, tries=tries, seed=seed, player=player, opponents=opponents)

    def job(runner: Runner, show_draft: ShowDraft) -> Json:
        shown = partial(shown_answer, say=fields.say)
        return shown(ask(deals=deals, runner=runner, on_answer=lambda draft: show_draft(shown(draft))))

    return job


def shown_followed(deal: FollowedDeal, say: Voice, remarks: Iterable[Message] = ()) -> Json:
    progress, names = deal.progress, seat_names(deal.names, say)
    # The coach's prompt takes a trump before its bury, but the page asks for both at once.
    wanted = "declaration" if deal.wanted == "bury" else deal.wanted
    winners = (
        [] if deal.picked or deal.is_closed or deal.winner is not None else entries.possible_winners(progress)
    )
    asked = None if deal.picked or deal.is_closed or winners else entries.view_asked(progress)
    piles = {"hand": list(progress.hands[USER]), "kitty": list(progress.kitty)}
    position = None if progress.wanted in piles else _position(progress, say) | {"names": names}
    if deal.is_guest and deal.ending:
        remarks = [*remarks, message("web.guest_deal")]
    return {
        "id": deal.id,
        "revision": deal.revision,
        "isGuest": deal.is_guest,
        "wanted": wanted,
        "prompt": say("web.who_won") if winners else _prompt(deal, wanted, names, say),
        "winners": winners,
        "names": deal.names,
        "asks": asked and asked.stage,
        "held": shown_cards(progress.hands[USER] + progress.kitty, None, say),
        "picked": piles.get(str(wanted), deal.picked),
        "due": cards_due(deal),
        "offered": keys_on_offer(deal),
        "failures": _failures(deal, say),
        "position": position,
        "ending": deal.ending and shown_ending(progress, deal.ending, names, say),
        "canUndo": deal.can_undo or bool(deal.previous),
        "canRedo": bool(deal.redo_steps),
        "canReview": progress.replay is not None,
        "link": _link(progress),
        "remarks": [*map(say, remarks)],
        "refused": None,
    }


def _prompt(deal: FollowedDeal, wanted: str | None, names: list[str], say: Voice) -> str:
    """Says whose turn it is, and what is wanted."""
    turn, due = deal.progress.turn, cards_due(deal)
    if wanted in ("hand", "kitty", "first_bidder"):
        return say(f"web.wanted_{wanted}")
    if turn is None or wanted is None:
        return ""
    whose, step = "your" if turn == USER else "their", "lead" if wanted == "play" and not due else wanted
    return say(f"web.turn_{whose}_{step}", seat=names[turn], count=due)


def _position(progress: DealInProgress, say: Voice) -> Json:
    """A play that was entered with an x is shown so, and not with the rank that was assumed."""
    asked = entries.view_asked(progress)
    position = shown_position(progress.view(), say)
    position["turn"] = progress.turn
    for shown, play in zip(position["log"], progress.noted_plays, strict=True):
        shown["cards"] = list(play.stood)
    if asked and asked.stage == "bury":
        at_the_bury = shown_position(asked, say)
        position |= {key: at_the_bury[key] for key in ("hand", "places", "handByTrump", "kitty")}
    if trick := position["trick"]:
        noted = progress.noted_plays[(trick["number"] - 1) * SEATS :]
        for shown, play in zip(trick["plays"], noted, strict=False):
            if play.stood.small:
                shown["cards"] = _shown_noted(play.stood, position["trump"], say)
    return position


def _shown_noted(cards: Cards, trump: str, say: Voice) -> Json:
    known, small = shown_cards(cards.known, trump, say), [suit + SMALL for suit in cards.small]
    trumps = [card for card in small if card.startswith(trump)]
    return {"groups": [*known["groups"], small], "trumps": [*known["trumps"], *trumps]}


def _failures(deal: FollowedDeal, say: Voice) -> list[Json]:
    """What may have stood of the lead that is being tapped in, or of the one that was just entered."""
    progress = deal.progress
    if deal.wanted != "play":
        return []
    if deal.picked and not cards_due(deal):
        throw = noted_cards(deal.picked)
    elif not deal.picked and entries.throw_may_fail(progress):
        throw = progress.noted_plays[-1].stood
    else:
        return []
    return [
        {"value": str(part), "label": say("web.throw_failed", lead=say.cards(part, gap=" "))}
        for part in entries.parts_that_may_stand(throw, progress)
    ]


def _suspects(deal: FollowedDeal, card: str, say: Voice) -> Json:
    """The earlier plays that a refused card conflicts with, or else the user's own hand, if that holds it."""
    names, view = seat_names(deal.names, say), deal.progress.view()

    def place(move: int | None, wrong: str, likely: str, key: str, **facts: object) -> Json:
        label = say(key, card=say.cards(noted_cards([wrong])), **facts)
        return {"move": move, "card": wrong, "likely": likely, "label": label}

    places = [
        place(one.move, one.card, one.likely, "web.mend_trick", trick=one.trick, seat=names[one.seat])
        for one in islice(suspects(deal.progress, card, deal.picked.count(card) + 1), MOST_SUSPECTS)
    ]
    if card in view.hand + view.bury:
        places.append(place(None, card, "", "web.mend_hand"))
    return {"suspects": places}


def _link(progress: DealInProgress) -> dict[str, str]:
    """The values of an address that brings this deal back on any server."""
    state, calls = progress.to_dict(), (progress.auction or Auction()).calls
    given = {
        "hand": state["hands"][USER],
        "kitty": state["kitty"],
        "calls": " ".join(state["moves"][: len(calls)]),
        "moves": ",".join(state["moves"][len(calls) :]),
    }
    return {name: value for name, value in given.items() if value} | {
        "first": "" if progress.first_bidder is None else str(progress.first_bidder),
        "rules": " ".join(option_settings(state["rules"])),
    }
