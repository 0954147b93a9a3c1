"""Following real deals: the hand, each call, the kitty, the trump and bury, and each play."""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import NamedTuple

import baopen
from baopen.advice.coaching.entered import Entered, forced_play, is_whole_hand
from baopen.advice.coaching.marks import mark_bury
from baopen.advice.results import BuryAdvice, PlayAdvice
from baopen.cards import HAND_SIZE, KITTY_SIZE, Cards
from baopen.errors import InputError
from baopen.game.auction import USER, Auction
from baopen.game.replay import Replay
from baopen.game.view import View
from baopen.notation import Call, card_warnings
from baopen.notation.typed import fold
from baopen.rules import checked_rules
from baopen_cli.coaching.prompting import Undo, advise, ask
from baopen_cli.coaching.saving import Saver
from baopen_cli.coaching.verdict import show_mark
from baopen_cli.screen import note, out, warn
from baopen_cli.simulator import Simulator
from baopen_cli.views.cards import console_voice, show_cards
from baopen_cli.views.summary import show_result
from baopen_cli.waiting import wait_for
from baopen_reports.wording import coaching as words
from baopen_reports.wording.replay import summarize_replay

NEW_WORDS = frozenset({"new", "new deal", "new hand", "下一局", "新一局", "新的一局"})


class NewDeal(Exception):
    """The user leaves this deal, perhaps by typing the next `hand`."""

    def __init__(self, hand: str = "") -> None:
        self.hand = hand


class Step(NamedTuple):
    """What was known after one entry, of the sitting's `deal`th deal."""

    deal: int
    entered: Entered


class Companion:
    def __init__(self, simulator: Simulator, file: str | None) -> None:
        self.simulator = simulator
        self.saver = Saver(file)
        self.say = console_voice()
        self.blank = Entered(checked_rules(simulator.settings["rules"]))
        self.steps = [Step(1, self.blank)]
        self.deals_begun = 1
        self.warnings_in_play: set[str] = set()
        # Several prompts in a row rest on the same search.
        self._bury_advice = lru_cache(maxsize=4)(self._search_buries)

    def run(self) -> None:
        """Deal after deal. However it ends, the deal under way is saved."""
        out().paragraph(self.say("coach.welcome"))
        try:
            while True:
                self._step()
        finally:
            self._save(self.steps[-1])

    def _step(self) -> None:
        deal, before = self.steps[-1]
        try:
            entered = self._next(before)
        except Undo:
            out().paragraph(self.say("coach.undone" if self.steps[1:] else "coach.nothing_to_undo"))
            self.steps = self.steps[:-1] or self.steps
        except NewDeal as new:
            self._save(self.steps[-1])
            self._begin_deal(new.hand)
        else:
            # It is kept before anything is said of it, so that Ctrl-C cannot lose it.
            self.steps.append(Step(deal, entered))
            self._acknowledge(before, entered)
            if not entered.wanted:
                self._save(self.steps[-1])
                self.steps.pop()  # Undo then returns to the deal's last prompt.
                self._begin_deal()

    def _begin_deal(self, hand: str = "") -> None:
        self.deals_begun += 1
        self.steps.append(Step(self.deals_begun, self.blank.with_hand(hand) if hand else self.blank))
        if hand:
            out().line()
            self._acknowledge(self.blank, self.steps[-1].entered)
        else:
            out().heading(self.say("coach.next_deal"))

    def _save(self, step: Step) -> None:
        entered = step.entered
        if entered.replay:
            self.saver.save(step.deal, entered.replay)
        elif entered.wanted and entered.auction and entered.auction.calls:
            note(self.say("coach.too_early_to_save"))

    def _ask(
        self,
        entered: Entered,
        add: Callable[[str], Entered],
        advised: Call | Cards | None = None,
        more: Callable[[], None] | None = None,
    ) -> Entered:
        def read(line: str) -> Entered:
            if fold(line) in NEW_WORDS:
                raise NewDeal
            try:
                added = wait_for(partial(add, line))
            except InputError:
                if entered.wanted != "hand" and is_whole_hand(line):
                    raise NewDeal(line) from None
                raise
            if entered.wanted in ("hand", "kitty"):
                warn(card_warnings(line))
            return added

        about = words.companion_help(entered, self.say)
        return ask(words.question(entered, self.say, advised), about, read, more)

    def _next(self, entered: Entered) -> Entered:
        if entered.wanted == "hand":
            return self._ask(entered, entered.with_hand)
        if entered.auction is None:
            return self._ask(entered, entered.with_opening)
        match entered.wanted:
            case "call":
                return self._ask_call(entered, entered.auction)
            case "kitty":
                return self._ask(entered, entered.with_kitty)
            case "declaration" | "bury":
                return self._ask_bury(entered)
            case "trump":
                return self._ask(entered, entered.with_trump)
        return self._ask_play(entered)

    def _ask_call(self, entered: Entered, auction: Auction) -> Entered:
        if auction.turn != USER:
            return self._ask(entered, entered.with_calls)
        advice = advise(self.simulator, partial(baopen.advise_bid, entered.hand, auction.calls))
        out().line()
        show_result(advice, brief=True)
        out().line()
        add = partial(entered.with_calls, default=advice.call)
        return self._ask(entered, add, advice.call, partial(show_result, advice))

    def _ask_bury(self, entered: Entered) -> Entered:
        cards = entered.hand, entered.kitty, entered.auction
        advice = self._bury_advice(*cards)
        if entered.trump not in (None, advice.best.trump):
            advice = self._bury_advice(*cards, entered.trump)
        best = advice.best

        def add(line: str) -> Entered:
            if entered.trump:
                return entered.with_bury(line or best.bury)
            return entered.with_declaration(line, best.trump, best.bury)

        out().line()
        show_result(advice, brief=entered.trump is not None)
        out().line()
        return self._ask(entered, add, more=partial(show_result, advice))

    def _search_buries(
        self, hand: Cards, kitty: Cards, auction: Auction, trump: str | None = None, bury: Cards | None = None
    ) -> BuryAdvice:
        """A `trump` alone narrows the search. With a `bury`, the two are scored beside the whole search."""
        work = partial(baopen.advise_bury, hand, kitty, auction=auction.calls)
        if trump and bury:
            return advise(self.simulator, partial(work, tries=[(trump, bury)]))
        return advise(self.simulator, partial(work, trump=trump))

    def _ask_play(self, entered: Entered) -> Entered:
        view = entered.view
        if view.turn != USER:
            return self._ask(entered, entered.with_plays, more=partial(self._show_position, view))
        out().line()
        out().fields(words.table_and_hand(view, self.say))
        advice = None
        if play := wait_for(partial(forced_play, view, self.simulator.player)):
            out().paragraph(words.only_play(play, view.trump, self.say), bold=True)
        else:
            advice = self._play_advice(view)
            play, (headline, outlook) = advice.best.cards, words.play_in_brief(advice, self.say)
            out().paragraph(headline, bold=True)
            out().paragraph(outlook)
        add = partial(entered.with_plays, default=play)
        return self._ask(entered, add, play, lambda: show_result(advice or self._play_advice(view)))

    def _play_advice(self, view: View) -> PlayAdvice:
        return advise(self.simulator, partial(baopen.advise_play, view), self.warnings_in_play)

    def _show_position(self, view: View) -> None:
        out().paragraph(words.contract(view, self.say))
        out().fields([*words.position(view, self.say), words.unseen_cards(view, self.say)])

    def _acknowledge(self, before: Entered, entered: Entered) -> None:
        """Says what an entry came to."""
        if before.wanted in ("hand", "kitty"):
            cards, size = (entered.kitty, KITTY_SIZE) if entered.kitty else (entered.hand, HAND_SIZE)
            out().fields([(f"{len(cards)}/{size}", show_cards(cards))], indent=2)
        elif before.wanted == "call" and entered.auction and entered.auction.finished:
            out().paragraph(words.auction_ending(entered.auction, self.say), bold=True)
        elif before.replay and entered.replay:
            self._show_plays(entered, entered.replay, len(before.replay.tricks))
        elif entered.replay:
            if entered.trump and entered.bury:
                self._score_bury(entered, entered.trump)
            out().paragraph(self.say("coach.play_begins"))

    def _score_bury(self, entered: Entered, trump: str) -> None:
        out().paragraph(words.declaration(trump, entered.bury, self.say))
        cards, yours = (entered.hand, entered.kitty, entered.auction), (trump, entered.bury)
        mark = mark_bury(self._bury_advice(*cards), *yours)
        if mark := mark or mark_bury(self._bury_advice(*cards, *yours), *yours):
            show_mark(mark, trump)
        out().line()

    def _show_plays(self, entered: Entered, replay: Replay, tricks_known: int) -> None:
        for line in words.trick_endings(replay.tricks, tricks_known, self.say):
            out().paragraph(line, indent=2)
        # The user enters a throw before making it, and the others' once their fate is known.
        if entered.throw_may_fail and replay.history[-1].seat == USER:
            out().paragraph(self.say("coach.if_throw_failed"), indent=2, dim=True)
        if replay.deal:
            out().heading(words.deal_ending(replay.deal, self.say))
            bury = self.say("answers.bury"), show_cards(replay.deal.bury, replay.deal.trump)
            out().fields([bury, *summarize_replay(replay, 1, self.say).scoring], indent=2)
