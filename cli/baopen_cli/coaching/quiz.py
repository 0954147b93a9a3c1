"""Practice: the user's ceiling, bury and play on dealt hands, and what each answer costs."""

from collections.abc import Callable, Collection
from contextlib import suppress
from functools import partial
from itertools import count

from baopen.advice.coaching.entries import read_bury
from baopen.advice.coaching.marks import Mark, mark_bury, mark_ceiling, mark_play
from baopen.advice.coaching.questions import QuizHand, quiz_hand, quiz_position
from baopen.cards import Cards
from baopen.game.auction import USER, Auction
from baopen.game.position import read_own_play
from baopen.game.view import View
from baopen.notation import parse_call, parse_suit
from baopen.rules import checked_rules
from baopen_cli.coaching.prompting import Reading, Undo, advise, ask, show_mark
from baopen_cli.screen import out
from baopen_cli.simulator import Simulator
from baopen_cli.views.summary import console_voice, show_cards, show_result, show_table
from baopen_cli.waiting import wait_for
from baopen_reports.wording import coaching as words
from baopen_reports.wording.play import summarize_play

CHOICES_SHOWN = 3


class Quiz:
    def __init__(self, simulator: Simulator, seed: int) -> None:
        self.simulator = simulator
        self.seed = seed
        self.say = console_voice()
        self.marks: list[Mark] = []

    def run(self, topics: Collection[str]) -> None:
        out().paragraph(self.say("coach.quiz_welcome", seed=self.seed))
        try:
            for number in count(1):
                dealt = wait_for(partial(quiz_hand, self.simulator.player, self.seed, number))
                if "call" in topics:
                    self._ask_ceiling(dealt, number)
                if "bury" in topics:
                    self._ask_bury(dealt)
                if "play" in topics:
                    self._ask_play(number)
        finally:
            for line in words.quiz_totals(self.marks, self.say):
                out().paragraph(line)

    def _ask(self, asked: str, read: Callable[[str], Reading]) -> Reading | None:
        """Reads an answer, or gives None if the user skips the question."""
        question, about = self.say(f"coach.ask_{asked}"), words.quiz_help(asked, self.say)
        return ask(question, about, lambda line: read(line) if line else None)

    def _ask_first(self, asked: str, read: Callable[[str], Reading]) -> Reading | None:
        """A question's first prompt, before which there is nothing to undo."""
        while True:
            with suppress(Undo):
                return self._ask(asked, read)
            out().paragraph(self.say("coach.nothing_to_undo"))

    def _view(self, dealt: QuizHand, auction: Auction) -> View:
        rules = checked_rules(self.simulator.settings["rules"])
        return View.before_play(USER, dealt.hand, dealt.kitty, auction, rules)

    def _ask_ceiling(self, dealt: QuizHand, number: int) -> None:
        calls = dealt.so_far.calls
        out().heading(self.say("coach.quiz_auction" if calls else "coach.quiz_hand", number=number))
        out().paragraph(show_cards(dealt.hand), indent=2)
        if calls:
            out().paragraph(words.calls_so_far(dealt.so_far, self.say))
        if call := self._ask_first("ceiling", parse_call):
            advice = advise(self.simulator, self._view(dealt, dealt.so_far))
            self._mark(mark_ceiling(advice, call))
            out().line()
            show_result(advice, brief=True)

    def _ask_bury(self, dealt: QuizHand) -> None:
        hand, kitty, _, won = dealt
        out().heading(self.say("coach.quiz_declare", bid=won.high, kitty=show_cards(kitty)))
        out().paragraph(show_cards(hand + kitty), indent=2)
        out().paragraph(words.calls_so_far(won, self.say))
        if answer := self._trump_and_bury(hand + kitty):
            advice = advise(self.simulator, self._view(dealt, won), tries=[answer], top=CHOICES_SHOWN)
            if mark := mark_bury(advice, *answer):
                self._mark(mark)
            out().line()
            show_result(advice)

    def _trump_and_bury(self, held: Cards) -> tuple[str, Cards] | None:
        while trump := self._ask_first("trump", parse_suit):
            with suppress(Undo):
                bury = self._ask("bury", partial(read_bury, held=held))
                return (trump, bury) if bury else None
        return None

    def _ask_play(self, number: int) -> None:
        simulator = self.simulator
        view = wait_for(partial(quiz_position, simulator.player, self.seed, number, simulator.settings))

        out().heading(self.say("coach.quiz_play", number=number, trick=view.trick))
        out().paragraph(words.contract(view, self.say))
        if view.auction:
            out().paragraph(words.calls_so_far(view.auction, self.say))
        out().fields(words.position(view, self.say), indent=2)
        if play := self._ask_first("play", partial(read_own_play, view)):
            advice = advise(simulator, view, tries=[play], top=CHOICES_SHOWN)
            self._mark(mark_play(advice))
            show_table(summarize_play(advice, self.say).tables[0], view.trump)

    def _mark(self, mark: Mark) -> None:
        self.marks.append(mark)
        out().line()
        show_mark(mark)
