"""A player who has learnt some habits."""

import os
from collections.abc import Iterable

import numpy as np

from baopen.advice.playbook.bury_ways import declared_by
from baopen.advice.playbook.habits.in_one_position import occasions_at_bury, occasions_in_play
from baopen.advice.playbook.standard import standard_playbook, that_hold
from baopen.cards import SUITS, Cards
from baopen.game.view import View
from baopen.notation import parse_cards
from baopen.players.player import Player
from baopen.rules import USUAL_BID, Rules, checked_rules


def best_habits(count: int) -> list[str]:
    return [price.habit for price in standard_playbook().habits if price.gain.clearly_positive][:count]


class TaughtPlayer(Player):
    """It keeps these habits wherever they hold, and otherwise plays as the player `name` does.

    Of two habits, the one that is worth more wins. In the play, a habit overrules only its own opposite.
    """

    def __init__(self, name: str | os.PathLike[str], habits: Iterable[str]) -> None:
        super().__init__(name)
        wanted, self._untaught = set(habits), Player(name)
        self.habits = [price.habit for price in standard_playbook().habits if price.habit in wanted]

    def declare(
        self,
        cards: str | Cards | View,
        bid: int = USUAL_BID,
        trump: str | None = None,
        rules: Rules | None = None,
    ) -> tuple[str, Cards]:
        named, bury = super().declare(cards, bid, trump, rules)
        held, rules = (cards.hand, cards.rules) if isinstance(cards, View) else (parse_cards(cards), rules)
        planes, first_row = np.array([held.planes], np.int64), np.zeros(1, np.int64)
        for habit in reversed(self.habits):
            for occasion in that_hold(occasions_at_bury(held, named, [habit])):
                declared = np.array([SUITS.index(named)], np.int64), np.array([bury.planes], np.int64)
                trumps, buries = declared_by(
                    occasion.fork.do, first_row, planes, declared, self._untaught, checked_rules(rules)
                )
                if trump is None or SUITS[trumps[0]] == named:
                    named, bury = SUITS[trumps[0]], Cards.from_planes(buries[0])
        return named, bury

    def play(self, view: View) -> Cards:
        own = super().play(view)
        for occasion in that_hold(occasions_in_play(view, self.habits)):
            return occasion.play if occasion.is_broken_by(own, occasion.trump) else own
        return own
