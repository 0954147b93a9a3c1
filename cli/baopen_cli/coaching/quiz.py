"""Practice: dealt hands, the user's ceiling and bury, and what each answer costs."""

from contextlib import suppress
from functools import partial
from itertools import count

import baopen
from baopen.advice.coaching import Mark, mark_bury, mark_ceiling, quiz_hand
from baopen.advice.results import BuryAdvice
from baopen.cards import Cards
from baopen.notation import parse_call, parse_cards, parse_suit
from baopen.rules import USUAL_BID
from baopen_cli import language
from baopen_cli.coaching.prompting import Undo, advise, ask
from baopen_cli.screen import out
from baopen_cli.simulator import Simulator
from baopen_cli.views.cards import show_cards
from baopen_cli.views.summary import show_result
from baopen_cli.waiting import wait_for
from baopen_reports.wording.coaching import quiz_totals, verdict
from baopen_reports.wording.phrases import Voice


class Quiz:
    def __init__(self, simulator: Simulator, seed: int) -> None:
        self.simulator = simulator
        self.seed = seed
        self.say = Voice(language.current())
        self.marks: list[Mark] = []

    def run(self) -> None:
        out().paragraph(self.say("coach.quiz_welcome", seed=self.seed))
        try:
            for number in count(1):
                hand, kitty = wait_for(partial(quiz_hand, self.simulator.player, self.seed, number))
                out().heading(self.say("coach.quiz_hand", number=number))
                self._ask_ceiling(hand)
                self._ask_bury(hand, kitty)
        finally:
            for line in quiz_totals(self.marks, self.say):
                out().paragraph(line)

    def _ask_ceiling(self, hand: Cards) -> None:
        out().paragraph(show_cards(hand), indent=2)
        while True:
            try:
                call = ask(self.say("coach.ask_ceiling"), lambda line: parse_call(line) if line else None)
                break
            except Undo:
                out().paragraph(self.say("coach.nothing_to_undo"))
        if call is not None:
            advice = advise(self.simulator, partial(baopen.advise_bid, hand))
            self._mark(mark_ceiling(advice, call))
            show_result(advice, brief=True)

    def _ask_bury(self, hand: Cards, kitty: Cards) -> None:
        out().heading(self.say("coach.quiz_declare", bid=USUAL_BID, kitty=show_cards(kitty)))
        out().paragraph(show_cards(hand + kitty), indent=2)
        advice = self._bury_advice(hand, kitty)
        if advice:
            self._mark(mark_bury(advice))
            show_result(advice)

    def _bury_advice(self, hand: Cards, kitty: Cards) -> BuryAdvice | None:
        def judge(trump: str, bury: str) -> BuryAdvice:
            tries = [(trump, parse_cards(bury))]
            return advise(self.simulator, partial(baopen.advise_bury, hand, kitty, tries=tries, top=3))

        while True:
            with suppress(Undo):
                trump = ask(self.say("coach.ask_trump"), lambda line: parse_suit(line) if line else None)
                return ask(self.say("coach.ask_bury"), partial(judge, trump)) if trump else None

    def _mark(self, mark: Mark) -> None:
        self.marks.append(mark)
        out().line()
        out().paragraph(
            verdict(mark, self.say), bold=True, colour="green" if mark.best or mark.tied else "yellow"
        )
