"""Solved endings and puzzles in words."""

from collections.abc import Iterator

from baopen.advice.solve import Solution, SolvedPlay
from baopen.cards import SEATS, Cards
from baopen.coaching.puzzles import Attempt, Puzzle
from baopen.game.game import Deal
from baopen_reports.wording.phrases import NO_FIGURE, Summary, TextTable, Voice, exact_score, rules_in_brief
from baopen_reports.wording.play import seat_label

CHOICES_SHOWN = 8


def summarize_solution(solution: Solution, say: Voice) -> Summary:
    deal, choices = solution.deal, solution.choices
    tables = [_choices(solution, say)] if choices else []
    if solution.line:
        tables.append(line_table(deal, deal.after(*solution.line), say, "endings.line"))
    return Summary(
        headline=_headline(solution, say),
        remarks=(standing(deal, say), *([] if solution.exact else [say("endings.unfinished")])),
        hands=tuple(open_hands(deal, say)),
        trump=deal.trump,
        tables=tuple(tables),
        footer=(say("endings.footer", nodes=solution.run.deals, rules=rules_in_brief(deal.rules, say)),),
    )


def _headline(solution: Solution, say: Voice) -> str:
    if solution.turn is None:
        return say("endings.finished", score=exact_score(solution.score))
    if not (solution.exact and solution.choices and solution.choices[0].score == solution.score):
        return say("endings.score", score=score_or_bounds(solution, say))
    play = say.cards(solution.choices[0].cards, solution.deal.trump)
    seat = _seats(solution.deal, say)[solution.turn]
    return say("endings.score_and_play", score=exact_score(solution.score), seat=seat, play=play)


def score_or_bounds(proved: Solution | SolvedPlay, say: Voice) -> str:
    if proved.score is not None:
        return exact_score(proved.score)
    return say("endings.between", low=exact_score(proved.low), high=exact_score(proved.high))


def standing(deal: Deal, say: Voice) -> str:
    points, trump_points = deal.points_taken
    facts = {"points": points, "trump_points": trump_points, "buried": deal.buried.points}
    return say("endings.standing", suit=say.suit(deal.trump), bid=deal.bid, **facts)


def _seats(deal: Deal, say: Voice, user_sits: bool = False) -> dict[int, str]:
    """Names the seats from the user's on, or else from the declarer's."""
    if user_sits:
        return {seat: seat_label(seat, seat == deal.declarer, say) for seat in range(SEATS)}
    return {(deal.declarer + step) % SEATS: say(f"endings.seat_{step}") for step in range(SEATS)}


def open_hands(deal: Deal, say: Voice, user_sits: bool = False) -> Iterator[tuple[str, Cards]]:
    """The hands, and then the plays to the trick under way."""
    names = _seats(deal, say, user_sits)
    yield from ((name, deal.hands[seat]) for seat, name in names.items() if deal.hands[seat])
    for turn in deal.history[len(deal.history) // SEATS * SEATS :]:
        yield say("endings.has_played", seat=names[turn.seat]), turn.stood


def _choices(solution: Solution, say: Voice) -> TextTable:
    title = say("endings.choices", seat=_seats(solution.deal, say)[solution.deal.turn])
    table = TextTable(title, say.each("playing.play", "answers.score"))
    for choice in solution.choices:
        is_best = solution.exact and choice.score == solution.score
        table.add(choice.cards, score_or_bounds(choice, say), best=is_best)
    if len(table.rows) > CHOICES_SHOWN:
        table.note = say("endings.more_choices", count=len(table.rows) - CHOICES_SHOWN)
    return table.showing(table.rows[:CHOICES_SHOWN])


def line_table(start: Deal, end: Deal, say: Voice, title: str, user_sits: bool = False) -> TextTable:
    """A row for each trick that was finished between two positions, with a column for each seat."""
    names = _seats(start, say, user_sits)
    table = TextTable(say(title), (*names.values(), say("playing.all_points")), note=say("endings.line_note"))
    for trick in end.tricks[len(start.tricks) :]:
        plays = (
            ">" * (seat == trick.leader)
            + say.cards(trick.plays[(seat - trick.leader) % SEATS], start.trump)
            + "*" * (seat == trick.winner)
            for seat in names
        )
        table.add(*plays, str(trick.points or NO_FIGURE))
    return table


def goal_in_words(puzzle: Puzzle, say: Voice) -> str:
    return say(f"practice.goal_{puzzle.goal}", bid=puzzle.deal.bid, buried=puzzle.deal.bury.points)


def attempt_in_words(puzzle: Puzzle, attempt: Attempt, say: Voice) -> tuple[str, list[TextTable]]:
    """The verdict on an attempt, and its tricks once it is over. A wrong one comes with the right line."""
    ended = attempt.deal
    if not ended.finished:
        return say("practice.go_on"), []
    if puzzle.goal == "kitty":
        outcome = say("practice.kitty_saved" if ended.outcome.last_trick else "practice.kitty_lost")
    else:
        outcome = say("practice.scored", score=exact_score(ended.score))
    if attempt.wrong_at is None:
        played = line_table(puzzle.deal, ended, say, "practice.played", user_sits=True)
        return say("practice.solved", outcome=outcome), [played]
    before = ended.before(attempt.wrong_at)
    line = puzzle.best_line(before)
    wrong, right = (
        say.cards(play, ended.trump) for play in (ended.history[attempt.wrong_at].attempted, line[0])
    )
    return say("practice.refuted", wrong=wrong, right=right, outcome=outcome), [
        line_table(before, ended, say, "practice.refutation", user_sits=True),
        line_table(before, before.after(*line), say, "practice.solution", user_sits=True),
    ]
