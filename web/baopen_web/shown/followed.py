"""A deal that is being followed, for the page: the position, and what can be entered next."""

from collections.abc import Iterable, Sequence

from baopen.cards import SEATS, Cards
from baopen.coaching.entries import parts_that_may_stand, possible_winners, throw_may_fail, view_asked
from baopen.coaching.mending import suspects
from baopen.coaching.session import cards_due, keys_on_offer
from baopen.game.auction import USER, Auction
from baopen.game.progress import DealInProgress
from baopen.messages import Message, message
from baopen.notation.cards import noted_cards
from baopen.notation.grammar import SMALL
from baopen.store.deals import FollowedDeal
from baopen_reports.wording.phrases import Voice, exact_score, option_settings
from baopen_web.replies import Json
from baopen_web.shown.summary import contract_in_words, seat_names, shown_cards
from baopen_web.shown.table import shown_ending, shown_position


def shown_followed(deal: FollowedDeal, say: Voice, remarks: Iterable[Message] = ()) -> Json:
    progress, wanted, names = deal.progress, _wanted(deal), seat_names(deal.names, say)
    winners = [] if deal.picked or deal.is_closed or deal.winner is not None else possible_winners(progress)
    asked = None if deal.picked or deal.is_closed or winners else view_asked(progress)
    piles = {"hand": list(progress.hands[USER]), "kitty": list(progress.kitty)}
    position = None if progress.wanted in piles else _position(progress, say) | {"names": names}
    if deal.is_guest and deal.ending:
        remarks = [*remarks, message("web.guest_deal")]
    return {
        "id": deal.id,
        "revision": deal.revision,
        "isGuest": deal.is_guest,
        "wanted": wanted,
        "prompt": say("web.who_won") if winners else _prompt(deal, names, say),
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


def _wanted(deal: FollowedDeal) -> str | None:
    """The coach's prompt takes a trump before its bury, but the page asks for both at once."""
    return "declaration" if deal.wanted == "bury" else deal.wanted


def _prompt(deal: FollowedDeal, names: list[str], say: Voice) -> str:
    """Says whose turn it is, and what is wanted."""
    wanted, turn, due = _wanted(deal), deal.progress.turn, cards_due(deal)
    if wanted in ("hand", "kitty", "first_bidder"):
        return say(f"web.wanted_{wanted}")
    if turn is None or wanted is None:
        return ""
    whose, step = "your" if turn == USER else "their", "lead" if wanted == "play" and not due else wanted
    return say(f"web.turn_{whose}_{step}", seat=names[turn], count=due)


def _position(progress: DealInProgress, say: Voice) -> Json:
    """A play that was entered with an x is shown so, and not with the rank that was assumed."""
    asked = view_asked(progress)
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
    elif not deal.picked and throw_may_fail(progress):
        throw = progress.noted_plays[-1].stood
    else:
        return []
    return [
        {"value": str(part), "label": say("web.throw_failed", lead=say.cards(part, gap=" "))}
        for part in parts_that_may_stand(throw, progress)
    ]


def shown_suspects(deal: FollowedDeal, card: str, say: Voice) -> Json:
    """The earlier plays that a refused card conflicts with, or else the user's own hand, if that holds it."""
    names, view = seat_names(deal.names, say), deal.progress.view()

    def place(move: int | None, wrong: str, likely: str, key: str, **facts: object) -> Json:
        label = say(key, card=say.cards(noted_cards([wrong])), **facts)
        return {"move": move, "card": wrong, "likely": likely, "label": label}

    places = [
        place(one.move, one.card, one.likely, "web.mend_trick", trick=one.trick, seat=names[one.seat])
        for one in suspects(deal.progress, card, deal.picked.count(card) + 1)
    ]
    if card in view.hand + view.bury:
        places.append(place(None, card, "", "web.mend_hand"))
    return {"suspects": places}


def shown_evening(deals: Sequence[FollowedDeal], given_names: Sequence[str], say: Voice) -> Json:
    """Each finished deal with the four accounts, their totals, and all of that as a text to share."""
    names, ended = seat_names(given_names, say), [(deal.id, deal.ending) for deal in deals if deal.ending]
    totals = [sum(ending.accounts[seat] for _, ending in ended) for seat in range(SEATS)]
    rows = [
        {
            "id": deal_id,
            "words": contract_in_words(ending, say, names),
            "accounts": [*map(exact_score, ending.accounts)],
        }
        for deal_id, ending in ended
    ]
    ranked = sorted(range(SEATS), key=lambda seat: -totals[seat])
    standings = (f"{names[seat]} {exact_score(totals[seat])}" for seat in ranked)
    lines = (
        say("web.evening_deal", number=number, contract=row["words"], score=exact_score(ending.score))
        for number, (row, (_, ending)) in enumerate(zip(rows, ended, strict=True), 1)
    )
    summary = "\n".join([say("web.evening_title", count=len(rows)), say.listed(standings), "", *lines])
    return {"names": names, "rows": rows, "totals": [*map(exact_score, totals)], "summary": summary}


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
