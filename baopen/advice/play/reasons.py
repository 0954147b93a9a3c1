"""Describing a measured play: its figures, what it is for, and in a few phrases what comes of it."""

from collections.abc import Iterator
from dataclasses import fields, replace

from baopen.advice.play.evaluator import LEADS, POINTS_LOST, POINTS_WON, SIDE_WINS, STANDS, WINS, PlayFigures
from baopen.advice.results import PlayChoice
from baopen.advice.score_parts import PARTS, prospects
from baopen.cards import SEATS, Cards
from baopen.game.view import View
from baopen.messages import Message, message
from baopen.simulation.intervals import Estimate
from baopen.simulation.summaries import Chances

WORTH_A_MENTION = 0.05
LIKELY, NEARLY_SURE = 0.5, 0.8
LEAST_POINTS_MENTIONED = 0.5


def describe(view: View, cards: Cards, figures: PlayFigures, column: int, group: int) -> PlayChoice:
    """The play in `column`, the first being the advice. The figures' deals came in groups of `group`."""
    behind = figures.gap.estimate(column) if column else Estimate(0.0, 0.0, 0.0)
    chances = (figures.events.grouped_rate((column, event), group) for event in range(len(fields(Chances))))
    choice = PlayChoice(
        cards=cards,
        score=figures.score.estimate(column),
        make=figures.make.grouped_rate(column, group),
        behind=behind,
        tied=column > 0 and not behind.clearly_positive,
        stands=figures.trick.grouped_rate((column, STANDS), group),
        wins_trick=figures.trick.grouped_rate((column, SIDE_WINS), group),
        points_won=figures.trick.estimate((column, POINTS_WON)),
        points_lost=figures.trick.estimate((column, POINTS_LOST)),
        chances=Chances(*chances),
        reasons=(),
    )
    reasons = [
        *_in_the_trick(choice, view.declares),
        *prospects(choice.chances, WORTH_A_MENTION),
    ]
    if choice.chances.lost_kitty.mean >= WORTH_A_MENTION:
        reasons.append(message("playing.last_trick", chance=choice.chances.lost_kitty.mean))
    if behind.clearly_positive:
        reasons.append(message(f"playing.behind_on_{PARTS[figures.gap_by_part.means[column].argmax()]}"))
    return replace(choice, reasons=tuple(reasons))


def _in_the_trick(choice: PlayChoice, declares: bool) -> Iterator[Message]:
    if choice.stands.mean < 1:
        yield message("playing.throw_fails", chance=1 - choice.stands.mean)
    if choice.wins_trick.mean == 0:
        yield message("playing.loses_trick")
    else:
        yield message(
            "playing.wins_trick" if declares else "playing.side_wins", chance=choice.wins_trick.mean
        )
    for key, points in ("playing.points_won", choice.points_won), ("playing.points_lost", choice.points_lost):
        if points.mean >= LEAST_POINTS_MENTIONED:
            yield message(key, points=points.mean)


def purpose_of(view: View, cards: Cards, figures: PlayFigures, column: int = 0) -> str:
    """What a play is for, as the last word of a key `playing.to_…`."""
    leads, wins, side_wins = figures.trick.means[column, [LEADS, WINS, SIDE_WINS]]
    trumps = cards.in_suit(None, view.trump)
    played = len(view.history) % SEATS
    if not played:
        if trumps and view.declares and len(trumps) < len(view.hand):
            return "draw_trumps"
        if wins >= NEARLY_SURE:
            return "cash"
        if side_wins - wins >= LIKELY:
            return "reach_partner"
        return "try_to_win" if cards.points or side_wins >= LIKELY else "exit"
    if wins >= LIKELY:
        return "ruff" if trumps and not view.history[-played].stood.in_suit(None, view.trump) else "win"
    if side_wins >= LIKELY:
        return "feed" if cards.points else "leave_to_partner"
    if leads:
        return "force"
    return "lose_least" if cards.points else "give_nothing"
