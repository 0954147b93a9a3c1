"""The best opening leads after a bury, compared on deals like the bury's own."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from baopen.advice.bury.evaluator import BuryEvaluator
from baopen.advice.hidden_hands import HiddenHands
from baopen.advice.play.evaluator import PlayEvaluator, Sample
from baopen.advice.play.reasons import PlayReasons
from baopen.advice.results import PlayChoice
from baopen.cards import SUITS, Cards
from baopen.engine.dealing import KITTY
from baopen.engine.planes import TRUMPS, in_natural_layout, in_trump_layout
from baopen.game.auction import USER
from baopen.game.view import View
from baopen.players.search.lines import Lines
from baopen.players.search.race import Race
from baopen.simulation.runner import Chunk, Runner

LEADS_SHOWN = 3
FEWEST_PLAYOUTS = 1000


@dataclass(frozen=True)
class _AfterBury:
    hidden: HiddenHands
    trump: int
    bury: Cards
    group: ClassVar[int] = 1

    def draw(self, stream: str, chunk: Chunk) -> Sample:
        cards, keys, _, weights = self.hidden.draw(stream, chunk)
        cards[:, USER], cards[:, KITTY] = (self.hidden.known - self.bury).planes, self.bury.planes
        return Sample(in_trump_layout(cards, self.trump), keys, weights)


def compare_leads(
    buries: BuryEvaluator, trump: int, bury: Cards, playouts: int, runner: Runner
) -> tuple[PlayChoice, ...]:
    """The best few, among them a trump lead and a side lead; or none, if the playouts are too few."""
    if playouts < FEWEST_PLAYOUTS or runner.cancelled:
        return ()
    settings, end = buries.hidden.settings, runner.done + playouts
    view = View(USER, buries.hidden.known - bury, bury, USER, buries.bid, SUITS[trump], settings.rules)
    lines = Lines.of(view, settings.player.policies, settings.opponents.policies)
    evaluator = PlayEvaluator(_AfterBury(buries.hidden, trump, bury), lines)
    listed = evaluator.list_plays(view, settings.player.fast.play(view))
    evaluator.run(race := Race(listed, playouts // 2, 1), runner)
    if runner.cancelled:
        return ()
    ranked = evaluator.ranking(view, race, end - runner.done, runner)
    is_trump = (ranked[:, 0] & TRUMPS) != 0
    best_of_each_kind = [int(is_trump.argmax()), int(is_trump.argmin())]
    places = list(dict.fromkeys([*best_of_each_kind, *range(len(ranked))]))[:LEADS_SHOWN]
    leads = ranked[np.sort(places)]
    figures, first, _ = evaluator.settle(view, leads, end - runner.done, runner)
    cards = list(map(Cards.from_planes, in_natural_layout(leads, trump)))
    reasons = PlayReasons(view, listed, figures, 1, cards[first], first)
    return tuple(reasons.describe(cards[at], at) for at in dict.fromkeys([first, *range(len(cards))]))
