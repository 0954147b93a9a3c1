"""Practice: dealt hands, the user's ceiling and bury, and what each answer costs."""

from contextlib import suppress
from functools import partial
from itertools import count
from statistics import fmean

import baopen
from baopen.advice.results import BuryAdvice
from baopen.cards import SEATS, Cards
from baopen.notation import PASS, parse_call, parse_cards, parse_suit
from baopen.rules import USUAL_BID
from baopen.simulation.dealing import KITTY, deal_cards, deal_keys
from baopen.simulation.intervals import Estimate
from baopen_cli.coaching.advising import advise
from baopen_cli.coaching.prompting import Undo, ask
from baopen_cli.language import say
from baopen_cli.screen import out
from baopen_cli.simulator import Simulator
from baopen_cli.views.cards import show_cards
from baopen_cli.views.summary import show_result
from baopen_cli.waiting import wait_for
from baopen_reports.wording.figures import amount


class Quiz:
    def __init__(self, simulator: Simulator, seed: int) -> None:
        self.simulator = simulator
        self.seed = seed
        self.costs: dict[str, list[float]] = {"ceiling": [], "bury": []}

    def run(self) -> None:
        out().paragraph(say("coach.quiz_welcome", seed=self.seed))
        try:
            for number in count(1):
                hand, kitty = wait_for(partial(self._deal, number))
                out().heading(say("coach.quiz_hand", number=number))
                self._ask_ceiling(hand)
                self._ask_bury(hand, kitty)
        finally:
            for kind, costs in self.costs.items():
                if costs:
                    out().paragraph(say(f"coach.{kind}_total", count=len(costs), mean=fmean(costs)))

    def _deal(self, number: int) -> tuple[Cards, Cards]:
        """The best hand of a deal and the second best by turns, as most of the others simply pass."""
        dealt = deal_cards(deal_keys(self.seed, "quiz", number, 1))[0]
        strongest_first = self.simulator.player.worth(dealt[:SEATS]).argsort()[::-1]
        return Cards.from_planes(dealt[strongest_first[(number - 1) % 2]]), Cards.from_planes(dealt[KITTY])

    def _ask_ceiling(self, hand: Cards) -> None:
        out().paragraph(show_cards(hand), indent=2)
        while True:
            try:
                call = ask(say("coach.ask_ceiling"), lambda line: parse_call(line) if line else None)
                break
            except Undo:
                out().paragraph(say("coach.nothing_to_undo"))
        if call is not None:
            advice = advise(self.simulator, partial(baopen.advise_bid, hand))
            ceiling = None if call == PASS else call
            tied = ceiling in advice.tied_ceilings
            self._mark("ceiling", advice.cost_of(ceiling), best=ceiling == advice.ceiling, tied=tied)
            show_result(advice, brief=True)

    def _ask_bury(self, hand: Cards, kitty: Cards) -> None:
        out().heading(say("coach.quiz_declare", bid=USUAL_BID, kitty=show_cards(kitty)))
        out().paragraph(show_cards(hand + kitty), indent=2)
        advice = self._bury_advice(hand, kitty)
        if advice:
            (yours,), best = advice.tried, advice.best
            is_best = (yours.trump, yours.bury) == (best.trump, best.bury)
            self._mark("bury", yours.behind, best=is_best, tied=yours.tied)
            show_result(advice)

    def _bury_advice(self, hand: Cards, kitty: Cards) -> BuryAdvice | None:
        def judge(trump: str, bury: str) -> BuryAdvice:
            tries = [(trump, parse_cards(bury))]
            return advise(self.simulator, partial(baopen.advise_bury, hand, kitty, tries=tries, top=3))

        while True:
            with suppress(Undo):
                trump = ask(say("coach.ask_trump"), lambda line: parse_suit(line) if line else None)
                return ask(say("coach.ask_bury"), partial(judge, trump)) if trump else None

    def _mark(self, kind: str, cost: Estimate, *, best: bool, tied: bool) -> None:
        self.costs[kind].append(cost.mean)
        key = "coach.right" if best else "coach.as_good" if tied else f"coach.{kind}_costs"
        out().line()
        out().paragraph(say(key, cost=amount(cost)), bold=True, colour="green" if best or tied else "yellow")
