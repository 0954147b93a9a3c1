"""The quiz at a prompt: it shows each question, reads an answer, and says what that costs."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import count

from baopen.advice.playbook.habits import HABITS
from baopen.advice.results import PlayAdvice
from baopen.cards import Cards
from baopen.coaching.entries import read_bury
from baopen.coaching.marks import Mark, mark_answer, mean_cost
from baopen.coaching.puzzles import Attempt, Puzzle
from baopen.coaching.quiz import MISTAKES, Question, Quiz, checked_habit, note_answer
from baopen.data_folder import data_folder
from baopen.errors import BaopenError, InputError
from baopen.game.game import Declaration
from baopen.game.position import read_own_play
from baopen.game.record_files import replays_and_errors
from baopen.game.replay import Replay
from baopen.game.view import View
from baopen.notation import Call, parse_call, parse_suit
from baopen.store.folder import Store, deals_that_count, new_id
from baopen_cli.coaching.prompting import Reading, Undo, advise, ask, show_mark
from baopen_cli.screen import out, warn
from baopen_cli.simulator import Simulator, wait_for
from baopen_cli.views import console_voice, show_fields, show_result, show_table
from baopen_reports.wording import coaching as words
from baopen_reports.wording import endings
from baopen_reports.wording.play import summarize_play


class QuizPrompt:
    def __init__(self, simulator: Simulator) -> None:
        self.simulator, self.store, self.say = simulator, Store(data_folder()), console_voice()
        self.quiz = Quiz(self.store, simulator.settings, _recorded_deals)
        self.marks: list[Mark] = []

    def run(self, topics: Sequence[str], habit: str | None, mistakes: bool) -> None:
        """Asks about the `topics`, or a `habit`, or the user's `mistakes`. It always ends with the totals."""
        try:
            if mistakes:
                self._revisit_mistakes(topics)
            else:
                self._quiz(topics if habit is None else [checked_habit(habit)])
        finally:
            for kind in "ceiling", "bury", "play":
                if marks := [mark for mark in self.marks if mark.kind == kind]:
                    mean = self.say.amount(mean_cost(marks))
                    out().paragraph(self.say(f"coach.{kind}_total", count=len(marks), mean=mean))

    def _quiz(self, topics: Sequence[str]) -> None:
        """With a seed it asks the questions from that one on, and otherwise those that suit the user."""
        seed = self.simulator.settings["seed"]
        out().paragraph(self.say("coach.quiz_welcome"))
        for habit in HABITS.keys() & topics:
            out().paragraph(self.say("playbook.drilling", maxim=HABITS[habit].maxim))
        for number in count():
            for topic in topics:
                chosen = partial(self.quiz.question, topic, (seed or 0) + number)
                question = wait_for(partial(self.quiz.next_question, topic) if seed is None else chosen)
                assert question
                self._ask(question)

    def _revisit_mistakes(self, stages: Collection[str]) -> None:
        deals_that_count(self.store, lambda problem: warn([problem]))
        out().paragraph(self.say("coach.quiz_welcome"))
        seen: list[int] = []
        while question := wait_for(partial(self.quiz.next_question, MISTAKES, seen), self.simulator.runner):
            seen.append(question.seed)
            if question.view.stage in stages:
                self._ask(question)
        out().paragraph(self.say("playbook.no_more_mistakes"))

    def _ask(self, question: Question) -> None:
        self.simulator.settings["rules"] = question.view.rules  # One of the user's deals may have others.
        out().heading(words.question_title(question, self.say))
        is_right = self._solve(question.puzzle) if question.puzzle else self._choose(question)
        if question.mistake:
            out().paragraph(words.at_the_table(question.mistake, self.say))
        try:
            if is_right is not None:
                note_answer(self.store, question, is_right, new_id())
        except BaopenError as error:  # The quiz is of use even if it cannot remember.
            warn([error.message])

    def _choose(self, question: Question) -> bool | None:
        """Whether the answer is right, or None if the user skips the question."""
        view = question.view
        out().paragraph(*words.setting_of(view, self.say))
        out().fields(words.position(view, self.say), indent=2)
        if (answer := self._answer(view)) is None:
            return None
        mark, advice = mark_answer(view, answer, partial(advise, self.simulator))
        self.marks.append(mark)
        out().line()
        show_mark(mark)
        if isinstance(advice, PlayAdvice):
            show_table(summarize_play(advice, self.say).tables[0], view.trump)
        else:
            out().line()
            show_result(advice, "brief" if view.stage == "call" else "short")
        out().paragraph(*words.habit_verdict(question, answer, self.say))
        return mark.is_right

    def _answer(self, view: View) -> Call | Declaration | Cards | None:
        if view.stage == "call":
            return self._read_first("ceiling", parse_call)
        if view.stage == "play":
            return self._read_first("play", partial(read_own_play, view))
        while trump := self._read_first("trump", parse_suit):
            with suppress(Undo):
                bury = self._read("bury", partial(read_bury, held=view.hand))
                return Declaration(trump, bury) if bury else None
        return None

    def _solve(self, puzzle: Puzzle) -> bool | None:
        plays: list[Cards] = []
        attempt = Attempt(puzzle.deal)
        out().paragraph(endings.goal_in_words(puzzle, self.say))
        while not (deal := attempt.deal).finished:
            out().paragraph(endings.standing(deal, self.say))
            show_fields(endings.open_hands(deal, self.say, user_sits=True), deal.trump)
            if not (play := self._read_first("play", partial(read_own_play, deal.view()))):
                return None
            attempt = wait_for(partial(puzzle.attempt, plays := [*plays, play]))
            verdict, tables = endings.attempt_in_words(puzzle, attempt, self.say)
            out().paragraph(verdict, bold=True, colour="green" if attempt.wrong_at is None else "yellow")
            if not attempt.deal.finished:
                tables = [endings.line_table(deal, attempt.deal, self.say, "practice.played", user_sits=True)]
            for table in tables:
                show_table(table)
        return attempt.wrong_at is None

    def _read(self, asked: str, read: Callable[[str], Reading]) -> Reading | None:
        """Reads an answer, or gives None if the user skips the question."""
        about = self.say.each(f"coach.quiz_about_{asked}", "coach.quiz_words")
        return ask(self.say(f"coach.ask_{asked}"), about, lambda line: read(line) if line else None)

    def _read_first(self, asked: str, read: Callable[[str], Reading]) -> Reading | None:
        """Reads at a question's first prompt, at which there is nothing to undo."""
        while True:
            with suppress(Undo):
                return self._read(asked, read)
            out().paragraph(self.say("coach.nothing_to_undo"))


def _recorded_deals() -> Iterator[Replay]:
    """The deals in the coach's files of records, the latest first. Unreadable ones get a warning."""
    for path in sorted(data_folder().glob("coach-*.jsonl"), key=lambda path: -path.stat().st_mtime):
        try:
            for replay in reversed(list(replays_and_errors(path))):
                if isinstance(replay, Replay):
                    yield replay
                else:
                    warn([replay.message])
        except InputError as error:
            warn([error.message])
