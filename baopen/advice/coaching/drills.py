"""Questions on one habit of the playbook. The same seed and number give the same question."""

from typing import NamedTuple

from baopen.advice.coaching.questions import QuizHand, choices_in_play, from_its_chair, quiz_hand
from baopen.advice.playbook.habits import HABITS
from baopen.advice.playbook.habits.in_one_position import Occasion, occasions_at_bury, occasions_in_play
from baopen.cards import SEATS
from baopen.errors import InputError
from baopen.game.view import View
from baopen.messages import suggestion
from baopen.players.player import Player
from baopen.quoting import quoted
from baopen.rules import Rules

DEALS_SEARCHED = 2000  # for each question


class Drill(NamedTuple):
    question: QuizHand | View
    occasion: Occasion


def checked_habit(name: str) -> str:
    if name not in HABITS:
        raise InputError("playbook.no_such_habit", name=quoted(name), hint=suggestion(name, HABITS))
    return name


def drill(habit: str, player: Player, seed: int, number: int, rules: Rules | None) -> Drill:
    """A simulated deal at a moment when the habit's choice comes up."""
    for deal in range(number * DEALS_SEARCHED, (number + 1) * DEALS_SEARCHED):
        if HABITS[habit].moment == "bury":
            dealt = quiz_hand(player, seed, 2 * deal + 1)  # the best hand of its deal
            trump, _ = player.declare(held := dealt.hand + dealt.kitty, rules=rules)
            for occasion in occasions_at_bury(held, trump, [habit]):
                return Drill(dealt, occasion)
        else:
            for view in choices_in_play(player, seed, deal, rules, deal % SEATS):
                for occasion in occasions_in_play(view, [habit]):
                    return Drill(from_its_chair(view), occasion)
    raise InputError("playbook.never_comes_up", name=habit, deals=DEALS_SEARCHED)
