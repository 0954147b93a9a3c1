"""A deal that is being followed, for the page: the position, and what can be entered next."""

from collections.abc import Iterable

from baopen.cards import SEATS, Cards
from baopen.coaching.entries import hangs_on_a_small_one, parts_that_may_stand, throw_may_fail, view_asked
from baopen.coaching.session import cards_due, keys_on_offer
from baopen.game.auction import USER, Auction, seat_in_prose
from baopen.game.progress import DealInProgress
from baopen.messages import Message, message
from baopen.notation.cards import noted_cards
from baopen.notation.grammar import SMALL
from baopen.store.deals import FollowedDeal
from baopen_reports.wording.cards import spell_cards
from baopen_reports.wording.phrases import Voice, option_settings
from baopen_reports.wording.play import seat_label
from baopen_web.replies import Json
from baopen_web.shown.summary import shown_cards
from baopen_web.shown.table import shown_ending, shown_position


def shown_followed(deal: FollowedDeal, say: Voice, remarks: Iterable[Message] = ()) -> Json:
    progress, wanted = deal.progress, _wanted(deal)
    asked = None if deal.picked else view_asked(progress)
    piles = {"hand": list(progress.hands[USER]), "kitty": list(progress.kitty)}
    position = None if wanted in piles else _position(progress, say)
    winner = position["trick"]["winner"] if position and position["trick"] else None
    if winner is not None and not deal.picked and hangs_on_a_small_one(progress, winner):
        remarks = [*remarks, message("web.winner_assumed", seat=seat_in_prose(winner))]
    if deal.is_guest and deal.ending:
        remarks = [*remarks, message("web.guest_deal")]
    return {
        "id": deal.id,
        "revision": deal.revision,
        "isGuest": deal.is_guest,
        "wanted": wanted,
        "prompt": _prompt(deal, say),
        "asks": asked and asked.stage,
        "held": shown_cards(progress.hands[USER] + progress.kitty, None, say),
        "picked": piles.get(str(wanted), deal.picked),
        "due": cards_due(deal),
        "offered": keys_on_offer(deal),
        "failures": _failures(deal, say),
        "position": position,
        "ending": deal.ending and shown_ending(progress, deal.ending, say),
        "canUndo": bool(deal.picked or deal.undo_steps or deal.previous),
        "canReview": progress.replay is not None,
        "link": _link(progress),
        "remarks": [remark.render(say.lang) for remark in remarks],
        "refused": None,
    }


def _wanted(deal: FollowedDeal) -> str | None:
    """The coach's prompt takes a trump before its bury, but the page asks for both at once."""
    return "declaration" if deal.wanted == "bury" else deal.wanted


def _prompt(deal: FollowedDeal, say: Voice) -> str:
    """Says whose turn it is, and what is wanted."""
    wanted, turn, due = _wanted(deal), deal.progress.turn, cards_due(deal)
    if wanted in ("hand", "kitty", "first_bidder"):
        return say(f"web.wanted_{wanted}")
    if turn is None:
        return ""
    whose, step = "your" if turn == USER else "their", "lead" if wanted == "play" and not due else wanted
    return say(f"web.turn_{whose}_{step}", seat=seat_label(turn, False, say), count=due)


def _position(progress: DealInProgress, say: Voice) -> Json:
    """A play that was entered with an x is shown so, and not with the rank that was assumed."""
    asked = view_asked(progress)
    position = shown_position(progress.view(), say)
    position["turn"] = progress.turn
    if asked and asked.stage == "bury":
        at_the_bury = shown_position(asked, say)
        position |= {key: at_the_bury[key] for key in ("hand", "places", "handByTrump", "kitty")}
    for trick in filter(None, (position["trick"], position["lastTrick"])):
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
    elif not deal.picked and throw_may_fail(progress) and progress.view().history[-1].seat == USER:
        throw = progress.noted_plays[-1].stood
    else:
        return []
    return [
        {"value": str(part), "label": say("web.throw_failed", lead=spell_cards(part, say, gap=" "))}
        for part in parts_that_may_stand(throw, progress)
    ]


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
