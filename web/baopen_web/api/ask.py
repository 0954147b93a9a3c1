"""Ask: a hand, the calls and the kitty, and the advice that they call for."""

from dataclasses import dataclass
from typing import Self

import baopen
from baopen.advice.results import BidAdvice, BuryAdvice
from baopen.cards import HAND_SIZE, KITTY_SIZE, Cards
from baopen.errors import InputError
from baopen.game.auction import USER, Auction
from baopen.notation import parse_calls, parse_cards, parse_seat
from baopen.simulation.runner import Runner
from baopen.simulation.settings import RunOptions
from baopen_web.fields import Fields
from baopen_web.jobs import Job
from baopen_web.limits import MAX_BUDGET
from baopen_web.replies import Json
from baopen_web.shown.auction import shown_auction
from baopen_web.shown.summary import shown_answer
from baopen_web.site import Site


@dataclass(frozen=True)
class Question:
    """As far as it has been entered. A `hand` that was pasted whole may hold the kitty too."""

    hand: Cards
    kitty: Cards
    auction: Auction

    @classmethod
    def of(cls, fields: Fields) -> Self:
        hand, kitty = parse_cards(fields.text("hand")), parse_cards(fields.text("kitty"))
        if len(hand + kitty) > HAND_SIZE + KITTY_SIZE:
            raise InputError("web.too_many_cards", count=len(hand + kitty), most=HAND_SIZE + KITTY_SIZE)
        return cls(
            hand, kitty, Auction(parse_calls(fields.text("calls")), parse_seat(fields.text("first") or USER))
        )

    @property
    def wants_bury(self) -> bool:
        return len(self.hand + self.kitty) == HAND_SIZE + KITTY_SIZE

    @property
    def lack(self) -> str | None:
        """The catalogue key that says why there is nothing to answer yet."""
        auction = self.auction
        if len(self.hand) < HAND_SIZE:
            return "web.enter_hand"
        if USER in auction.passed or auction.declarer not in (USER, None):
            return "web.not_declarer"
        if self.wants_bury:
            return None if auction.high_bidder in (USER, None) else "web.enter_own_bid"
        if auction.finished or len(self.hand + self.kitty) > HAND_SIZE:
            return "web.enter_kitty"
        return None if auction.turn == USER else "web.enter_calls"

    def advice(self, options: RunOptions, tries: list[str | tuple[str, str]]) -> BidAdvice | BuryAdvice:
        if not self.wants_bury:
            return baopen.advise_bid(self.hand, self.auction.calls, **options)
        calls = self.auction.calls if self.auction.high else None
        if len(self.hand) == HAND_SIZE:
            return baopen.advise_bury(self.hand, self.kitty, auction=calls, tries=tries, **options)
        return baopen.advise_bury(self.hand + self.kitty, auction=calls, tries=tries, **options)


def read_cards(_site: Site, fields: Fields) -> Json:
    return {"cards": list(parse_cards(fields.text("text")))}


def read_question(_site: Site, fields: Fields) -> Json:
    question = Question.of(fields)
    return {
        "hand": list(question.hand),
        "kitty": list(question.kitty),
        "auction": shown_auction(question.auction, fields.say),
        "lack": fields.say(question.lack) if question.lack else "",
    }


def answer(site: Site, fields: Fields) -> Job:
    question, bury, trump = Question.of(fields), fields.text("bury"), fields.text("trump")
    if question.lack:
        raise InputError(question.lack)
    options: RunOptions = {
        "deals": fields.count("deals", 1, MAX_BUDGET) or site.deals,
        "seed": fields.count("seed"),
        "rules": fields.rules(site.rules),
    }

    def job(runner: Runner) -> Json:
        advice = question.advice(
            {**options, "runner": runner}, [(trump, bury) if trump else bury] if bury else []
        )
        return shown_answer(advice, fields.say)

    return job
