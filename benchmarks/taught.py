"""A player who has learnt some habits."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from baopen.advice.playbook.bury_ways import declared_by
from baopen.advice.playbook.habits.in_one_position import Occasion, occasions_at_bury, occasions_in_play
from baopen.advice.playbook.standard import gain_at, standard_playbook
from baopen.cards import SUITS, Cards
from baopen.game.view import View
from baopen.notation import parse_cards
from baopen.players.player import Player
from baopen.rules import USUAL_BID, Rules, checked_rules


def best_habits(count: int | None = None) -> list[str]:
    """Those that are worth most to know. A saying that proves false is worth what its opposite gains."""
    by_worth = sorted(standard_playbook().habits, key=lambda price: -abs(price.worth.mean))
    return [price.habit for price in by_worth[:count]]


def _better_ways(occasions: Iterable[Occasion]) -> Iterator[Occasion]:
    """Turned round where the opposite gains, and left out where neither way clearly does."""
    for occasion in occasions:
        gain, fork = gain_at(occasion), occasion.fork
        if gain.clearly_positive:
            yield occasion
        elif gain.clearly_negative:
            yield occasion._replace(fork=replace(fork, do=fork.instead, instead=fork.do))


class TaughtPlayer(Player):
    """It keeps these habits where they gain, and does the opposite where they lose. Otherwise it is `name`.

    Of two habits, the one that is worth more wins. In the play, a habit overrules only its own opposite.
    """

    def __init__(self, name: str | os.PathLike[str], habits: Iterable[str]) -> None:
        super().__init__(name)
        wanted, self._untaught = set(habits), Player(name)
        self._habits = [habit for habit in best_habits() if habit in wanted]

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
        for habit in reversed(self._habits):
            for occasion in _better_ways(occasions_at_bury(held, named, [habit])):
                declared = np.array([SUITS.index(named)], np.int64), np.array([bury.planes], np.int64)
                trumps, buries = declared_by(
                    occasion.fork.do, first_row, planes, declared, self._untaught, checked_rules(rules)
                )
                if trump is None or SUITS[trumps[0]] == named:
                    named, bury = SUITS[trumps[0]], Cards.from_planes(buries[0])
        return named, bury

    def play(self, view: View) -> Cards:
        own = super().play(view)
        for occasion in _better_ways(occasions_in_play(view, self._habits)):
            if occasion.is_broken_by(own, occasion.trump):
                return occasion.play
            if occasion.is_kept_by(own, occasion.trump):
                return own
        return own
