"""Practice: the quiz, and a finished deal's ending with open cards. The page sends all the plays so far."""

from dataclasses import replace
from functools import partial

import baopen
from baopen.advice.playbook.habits import HABITS
from baopen.advice.solve import with_open_cards
from baopen.cards import SEATS, Cards
from baopen.coaching.entries import read_bury
from baopen.coaching.marks import mark_answer
from baopen.coaching.puzzles import Puzzle
from baopen.coaching.quiz import MISTAKES, TOPICS, Question, Quiz, Standing, note_answer
from baopen.errors import InputError
from baopen.game.game import Deal, Declaration
from baopen.game.position import read_own_play
from baopen.game.view import View
from baopen.notation import Call, parse_call, parse_cards, parse_count, parse_suit
from baopen.simulation.runner import Interrupted, Runner
from baopen.store.folder import new_id
from baopen_reports.wording import coaching, endings
from baopen_reports.wording.phrases import Voice, option_settings
from baopen_web.api.review import deal_named
from baopen_web.replies import Fields, JobFunction, Json, ShowDraft
from baopen_web.shown import shown_answer, shown_open, shown_position, shown_table
from baopen_web.site import Site

EXPLORING_NODES = 4_000_000
FIRST_EXPLORED = 7  # the most cards in a hand when an ending is first shown


def topics(site: Site, fields: Fields) -> Json:
    say = fields.say

    def shown(topic: str) -> Json:
        standing = Standing(topic, site.store)
        words = [say("practice.standing", solved=standing.solved)] * bool(standing.solved)
        words += [say("practice.to_repeat", count=len(standing.missed))] * bool(standing.missed)
        words += [say(f"practice.difficulty_{standing.difficulty}")] * (topic in TOPICS and bool(words))
        return {"value": topic, "standing": " · ".join(words)}

    habits = [shown(name) | {"label": say(habit.maxim)} for name, habit in HABITS.items()]
    return {"topics": [shown(topic) for topic in ("ending", *TOPICS[:-1], MISTAKES)], "habits": habits}


def question(site: Site, fields: Fields) -> JobFunction:
    """The question with the `seed`, or else the next that is none of those `seen`."""

    def job(runner: Runner, _show_draft: ShowDraft) -> Json:
        asked = _question(site, fields, runner)
        if asked is None:
            return {"none": fields.say("playbook.no_more_mistakes")}
        say, puzzle, rules = fields.say, asked.puzzle, " ".join(option_settings(asked.view.rules.changes()))
        return {
            "link": {"topic": asked.topic, "seed": str(asked.seed), "rules": rules},
            "asking": new_id(),
            "title": coaching.question_title(asked, say),
            "task": endings.goal_in_words(puzzle, say) if puzzle else "",
            "position": shown_open(puzzle.deal, say) if puzzle else shown_position(asked.view, say),
        }

    return job


def _question(site: Site, fields: Fields, runner: Runner) -> Question | None:
    """A question is kept for a while, so that its answer need not wait for it to be found again."""
    topic, seed = fields.choice("topic", (*TOPICS, MISTAKES, *HABITS), "ending"), fields.count("seed")
    rules = fields.rules(site.rules)
    quiz = Quiz(site.store, {"deals": site.deals, "rules": rules, "runner": runner})
    if seed is None:
        found = quiz.next_question(topic, [*map(parse_count, fields.text("seen").split())])
    else:
        found = site.questions.get(f"{topic} {seed} {rules}") or quiz.question(topic, seed)
    if found:
        site.questions.add(f"{topic} {found.seed} {found.view.rules}", found)
    return found


def answer(site: Site, fields: Fields) -> JobFunction:
    """The `answer` to a puzzle is all the user's plays so far, with commas between them."""
    say, text = fields.say, fields.text("answer")

    def job(runner: Runner, _show_draft: ShowDraft) -> Json:
        if fields.count("seed") is None or not (asked := _question(site, fields, runner)):
            raise InputError("web.bad_request")
        if asked.puzzle:
            shown = _shown_attempt(asked.puzzle, [*map(parse_cards, text.split(","))], say)
        else:
            choice = _choice(asked.view, text)
            advise = partial(baopen.advise, deals=site.deals, runner=runner)
            mark, advice = mark_answer(asked.view, choice, advise)
            remarks = [*map(say, mark.misjudged)]
            remarks += coaching.habit_verdict(asked, choice, say)
            remarks += [coaching.at_the_table(asked.mistake, say)] if asked.mistake else []
            shown = {"isRight": mark.is_right, "verdict": coaching.verdict(mark, say), "remarks": remarks}
            shown |= {"advice": shown_answer(advice, say), "steps": [], "tables": []}
        if runner.cancelled:
            raise Interrupted
        if shown["isRight"] is not None:
            note_answer(site.store, asked, shown["isRight"], fields.text("asking"))
        return shown

    return job


def _choice(view: View, text: str) -> Call | Declaration | Cards:
    if view.stage == "bury":
        trump, _, bury = text.partition(" ")
        return Declaration(parse_suit(trump), read_bury(bury, view.hand))
    return parse_call(text) if view.stage == "call" else read_own_play(view, text)


def _shown_attempt(puzzle: Puzzle, plays: list[Cards], say: Voice) -> Json:
    """The `steps` are the positions after the user's last play and after each reply to it."""
    puzzle = replace(puzzle)  # It has a solver of its own, as requests may run at the same time.
    attempt, first = puzzle.attempt(plays), len(puzzle.attempt(plays[:-1]).deal.history) + 1
    deal = attempt.deal
    verdict, tables = endings.attempt_in_words(puzzle, attempt, say)
    return {
        "isRight": attempt.wrong_at is None if deal.finished else None,
        "verdict": verdict,
        "remarks": [],
        "advice": None,
        "steps": [shown_open(deal.before(plays), say) for plays in range(first, len(deal.history) + 1)],
        "tables": [shown_table(table, deal.trump, say) for table in tables],
    }


def explore(site: Site, fields: Fields) -> JobFunction:
    """The position after the deal's own first plays, which number `start`, and then the `plays` given."""
    say, (_, replay, seat, _) = fields.say, deal_named(site, fields)
    if replay.deal is None:
        raise InputError("endings.not_all_known")
    finished = replay.deal.seen_from(seat)

    def job(runner: Runner, _show_draft: ShowDraft) -> Json:
        start = fields.count("start", highest=len(finished.history))
        start = _first_explored(finished) if start is None else start
        deal = finished.before(start).after(*map(parse_cards, filter(None, fields.text("plays").split(","))))
        solution = baopen.solve(deal, deals=EXPLORING_NODES, runner=runner)
        is_as_played = deal.history == finished.history[: len(deal.history)] and not deal.finished
        return {
            "start": start,
            "position": shown_open(deal, say),
            "score": say("endings.with_open_cards", score=endings.score_or_bounds(solution, say)),
            "played": str(finished.history[len(deal.history)].attempted) if is_as_played else None,
            "choices": [
                {
                    "value": str(choice.cards),
                    "label": say.cards(choice.cards, deal.trump),
                    "score": endings.score_or_bounds(choice, say),
                    "isBest": solution.exact and choice.score == solution.score,
                }
                for choice in solution.choices
            ],
        }

    return job


def _first_explored(finished: Deal) -> int:
    """The start of the trick in which the result was fixed, unless that is too early to solve quickly."""
    change = with_open_cards(finished).last_change
    starts = range(0, len(finished.history), SEATS)
    near = (start for start in starts if len(finished.before(start).hands[0]) <= FIRST_EXPLORED)
    earliest = next(near, starts[-1])
    return max(earliest, change.move - change.move % SEATS) if change else earliest
