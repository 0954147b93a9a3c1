"""The quiz: it asks for a ceiling, a bury or a play, and says what each answer costs."""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from itertools import count

import baopen
from baopen.advice.playbook.habits import HABITS
from baopen.advice.review.result import Decision
from baopen.cards import Cards
from baopen.coaching.entries import read_bury
from baopen.coaching.quiz import (
    Mark,
    QuizHand,
    checked_habit,
    drill,
    mark_bury,
    mark_ceiling,
    mark_play,
    quiz_hand,
    quiz_position,
)
from baopen.data_folder import data_folder
from baopen.errors import InputError
from baopen.game.auction import USER, Auction
from baopen.game.position import read_own_play
from baopen.game.record_files import replays_and_errors
from baopen.game.replay import Replay, replay_record
from baopen.game.view import View
from baopen.messages import Message
from baopen.notation import parse_call, parse_suit
from baopen.quoting import printable
from baopen.rules import checked_rules
from baopen.store.folder import Store, deals_that_count
from baopen_cli.coaching.prompting import Reading, Undo, advise, ask, show_mark
from baopen_cli.screen import out, warn
from baopen_cli.simulator import Simulator, wait_for
from baopen_cli.views import console_voice, show_cards, show_result, show_table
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
        with self._session():
            for number in count(1):
                dealt = wait_for(partial(quiz_hand, self.simulator.player, self.seed, number))
                if "call" in topics:
                    self._ask_ceiling(dealt, number)
                if "bury" in topics:
                    self._ask_bury(dealt)
                if "play" in topics:
                    position = partial(quiz_position, self.simulator.player, self.seed, number)
                    self._ask_play(wait_for(partial(position, self.simulator.settings)), number)

    def drill(self, habit: str) -> None:
        """Asks only about positions in which the habit applies."""
        find = partial(drill, checked_habit(habit), self.simulator.player, self.seed)
        with self._session():
            out().paragraph(self.say("playbook.drilling", maxim=HABITS[habit].maxim))
            for number in count(1):
                question, occasion = wait_for(partial(find, number, self.simulator.settings["rules"]))
                answer = (
                    self._ask_play(question, number)
                    if isinstance(question, View)
                    else self._ask_bury(question)
                )
                if answer:
                    out().paragraph(words.habit_verdict(occasion, *answer, self.say))

    def revisit_mistakes(self, topics: Collection[str]) -> None:
        """Reviews the user's own deals, the latest first, and asks again at each error."""
        if not (replays := wait_for(_own_deals)):
            raise InputError("playbook.no_own_deals", folder=printable(str(data_folder())))
        numbers = count(1)
        with self._session():
            for place, replay in enumerate(replays, 1):
                out().paragraph(
                    self.say("playbook.looking_through", place=place, count=len(replays)), dim=True
                )
                self.simulator.settings["rules"] = replay.record.rules
                for error in self.simulator.run(partial(baopen.review, replay)).errors:
                    if error.stage in topics:
                        self._ask_again(replay, error, next(numbers))
            out().paragraph(self.say("playbook.no_more_mistakes"))

    @contextmanager
    def _session(self) -> Iterator[None]:
        out().paragraph(self.say("coach.quiz_welcome", seed=self.seed))
        try:
            yield
        finally:
            for line in words.quiz_totals(self.marks, self.say):
                out().paragraph(line)

    def _ask_again(self, replay: Replay, error: Decision, number: int) -> None:
        if error.stage == "play":
            self._ask_play(replay.view(USER, error.move), number)
        elif auction := replay.auction:
            kitty = (replay.record.kitty or Cards()) if error.stage == "bury" else Cards()
            dealt = QuizHand(
                error.hand - kitty, kitty, Auction(auction.calls[: error.move], auction.first_bidder), auction
            )
            self._ask_bury(dealt) if error.stage == "bury" else self._ask_ceiling(dealt, number)
        out().paragraph(words.at_the_table(error, self.say))

    def _ask(self, asked: str, read: Callable[[str], Reading]) -> Reading | None:
        """Reads an answer, or gives None if the user skips the question."""
        about = "\n".join(self.say.each(f"coach.quiz_about_{asked}", "coach.quiz_words"))
        return ask(self.say(f"coach.ask_{asked}"), about, lambda line: read(line) if line else None)

    def _ask_first(self, asked: str, read: Callable[[str], Reading]) -> Reading | None:
        """Asks a question's first prompt, at which there is nothing to undo."""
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
            show_result(advice, "brief")

    def _ask_bury(self, dealt: QuizHand) -> tuple[str, Cards] | None:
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
        return answer

    def _trump_and_bury(self, held: Cards) -> tuple[str, Cards] | None:
        while trump := self._ask_first("trump", parse_suit):
            with suppress(Undo):
                bury = self._ask("bury", partial(read_bury, held=held))
                return (trump, bury) if bury else None
        return None

    def _ask_play(self, view: View, number: int) -> tuple[str, Cards] | None:
        out().heading(self.say("coach.quiz_play", number=number, trick=view.trick))
        out().paragraph(words.contract(view, self.say))
        if view.auction:
            out().paragraph(words.calls_so_far(view.auction, self.say))
        out().fields(words.position(view, self.say), indent=2)
        if play := self._ask_first("play", partial(read_own_play, view)):
            advice = advise(self.simulator, view, tries=[play], top=CHOICES_SHOWN)
            self._mark(mark_play(advice))
            show_table(summarize_play(advice, self.say).tables[0], view.trump)
        return (str(view.trump), play) if play else None

    def _mark(self, mark: Mark) -> None:
        self.marks.append(mark)
        out().line()
        show_mark(mark)


def _own_deals() -> list[Replay]:
    """Lists the user's deals, the latest first, with the user in seat 0. Unreadable ones get a warning."""
    in_order = (replay for _, replay in sorted(_deals_with_times(), key=lambda pair: pair[0]))
    # The coach both stores a deal and writes its record, so duplicates are dropped.
    return list({replay.record.to_json(): replay for replay in in_order}.values())[::-1]


def _deals_with_times() -> Iterator[tuple[float, Replay]]:
    store = Store(folder := data_folder())
    problems: list[Message] = []
    stored = deals_that_count(store, problems.append)
    warn(problems)
    yield from ((deal.started, replay_record(deal.record(), 1)) for deal in stored)
    for path in folder.glob("coach-*.jsonl"):
        try:
            for replay in replays_and_errors(path):
                if isinstance(replay, Replay):
                    yield path.stat().st_mtime, replay
                else:
                    warn([replay.message])
        except InputError as error:
            warn([error.message])
