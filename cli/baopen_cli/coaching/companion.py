"""Following a real deal: the hand, each call as it comes, and then the kitty."""

from collections.abc import Callable
from functools import partial

import baopen
from baopen.advice.coaching import Entered
from baopen.cards import HAND_SIZE, KITTY_SIZE
from baopen.game.auction import USER, Auction
from baopen.notation import Call, card_warnings
from baopen_cli import language
from baopen_cli.coaching.prompting import Undo, advise, ask
from baopen_cli.screen import out, warn
from baopen_cli.simulator import Simulator
from baopen_cli.views.cards import show_cards
from baopen_cli.views.summary import show_result
from baopen_reports.wording.coaching import auction_ending, question
from baopen_reports.wording.phrases import Voice


class Companion:
    def __init__(self, simulator: Simulator) -> None:
        self.simulator = simulator
        self.say = Voice(language.current())

    def run(self) -> None:
        """Deal after deal."""
        out().paragraph(self.say("coach.welcome"))
        history = [Entered()]
        while True:
            try:
                entered = self._next(history[-1])
                history.append(entered if entered.wanted else self._finish(entered))
            except Undo:
                out().paragraph(self.say("coach.undone" if history[1:] else "coach.nothing_to_undo"))
                history = history[:-1] or history

    def _next(self, entered: Entered) -> Entered:
        if entered.wanted == "hand":
            return self._more_cards(entered, entered.with_hand)
        if entered.auction is None:
            return ask(question(entered, self.say), entered.with_opening)
        if entered.wanted == "kitty":
            return self._more_cards(entered, entered.with_kitty)
        advised = self._advise_call(entered, entered.auction) if entered.auction.turn == USER else None
        entered = ask(question(entered, self.say, advised), partial(entered.with_calls, default=advised))
        if entered.auction and entered.auction.finished:
            out().paragraph(auction_ending(entered.auction, self.say), bold=True)
        return entered

    def _more_cards(self, entered: Entered, add: Callable[[str], Entered]) -> Entered:
        def read(line: str) -> Entered:
            more = add(line)
            warn(card_warnings(line))
            return more

        more = ask(question(entered, self.say), read)
        cards, size = (more.kitty, KITTY_SIZE) if more.kitty else (more.hand, HAND_SIZE)
        out().fields([(f"{len(cards)}/{size}", show_cards(cards))], indent=2)
        return more

    def _advise_call(self, entered: Entered, auction: Auction) -> Call:
        advice = advise(self.simulator, partial(baopen.advise_bid, entered.hand, auction.calls))
        out().line()
        show_result(advice, brief=True)
        out().line()
        return advice.call

    def _finish(self, entered: Entered) -> Entered:
        if entered.kitty and entered.auction:
            work = partial(baopen.advise_bury, entered.hand, entered.kitty, auction=entered.auction.calls)
            out().line()
            show_result(advise(self.simulator, work))
        out().heading(self.say("coach.next_deal"))
        return Entered()
