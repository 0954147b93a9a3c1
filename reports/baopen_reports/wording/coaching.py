"""What a coach says."""

from collections.abc import Iterator, Sequence
from statistics import fmean

from baopen.advice.coaching import Entered, Mark
from baopen.cards import HAND_SIZE, KITTY_SIZE
from baopen.game.auction import USER, Auction, call_name, seat_name
from baopen.notation import Call
from baopen_reports.wording.figures import amount
from baopen_reports.wording.phrases import Voice


def question(entered: Entered, say: Voice, advised: Call | None = None) -> str:
    """Asks for the next entry. On the user's turn to call, it offers the `advised` call."""
    if entered.wanted == "hand":
        return f"{say('answers.hand')} {len(entered.hand)}/{HAND_SIZE}"
    if entered.auction is None:
        return say("coach.who_first")
    if entered.auction.turn is None:
        return f"{say('answers.kitty')} {len(entered.kitty)}/{KITTY_SIZE}"
    if advised is None:
        return say("coach.their_call", seat=seat_name(entered.auction.turn))
    return say("coach.your_call", call=call_name(advised))


def auction_ending(auction: Auction, say: Voice) -> str:
    if auction.declarer is None:
        return say("coach.passed_out")
    if auction.declarer == USER:
        return say("coach.you_declare", bid=auction.high)
    return say("coach.you_defend", seat=seat_name(auction.declarer), bid=auction.high)


def verdict(mark: Mark, say: Voice) -> str:
    key = "coach.right" if mark.best else "coach.as_good" if mark.tied else f"coach.{mark.kind}_costs"
    return say(key, cost=amount(mark.cost))


def quiz_totals(marks: Sequence[Mark], say: Voice) -> Iterator[str]:
    for kind in "ceiling", "bury":
        if costs := [mark.cost.mean for mark in marks if mark.kind == kind]:
            yield say(f"coach.{kind}_total", count=len(costs), mean=fmean(costs))
