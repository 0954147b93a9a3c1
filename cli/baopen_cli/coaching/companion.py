"""Following real deals: the hand, each call, the kitty, the trump and bury, and each play."""

from collections.abc import Callable
from functools import lru_cache, partial
from itertools import count
from typing import Any

from baopen.advice.coaching import entries
from baopen.advice.coaching.marks import mark_bury
from baopen.cards import HAND_SIZE, KITTY_SIZE, Cards
from baopen.errors import InputError
from baopen.game.auction import USER
from baopen.game.progress import DealInProgress, Declaration
from baopen.game.replay import Replay
from baopen.game.view import View
from baopen.notation import Call, card_warnings
from baopen.notation.typed import fold
from baopen.players.search.plays import forced_play
from baopen_cli.coaching.prompting import Undo, advise, ask, show_mark
from baopen_cli.coaching.saving import Saver
from baopen_cli.screen import note, out, warn
from baopen_cli.simulator import Simulator
from baopen_cli.views.summary import console_voice, show_cards, show_result
from baopen_cli.waiting import wait_for
from baopen_reports.wording import coaching as words
from baopen_reports.wording.cards import assumed_lines
from baopen_reports.wording.replay import summarize_replay

NEW_WORDS = frozenset({"new", "new deal", "new hand", "下一局", "新一局", "新的一局"})


class NewDeal(Exception):
    """The user leaves this deal, perhaps by typing the next `hand`."""

    def __init__(self, hand: str = "") -> None:
        self.hand = hand


class Companion:
    def __init__(self, simulator: Simulator, file: str | None) -> None:
        self.simulator = simulator
        self.saver = Saver(file)
        self.say = console_voice()
        self.blank = DealInProgress(rules=simulator.settings["rules"])
        self.numbers = count(1)
        # After each line typed: the number of the deal, and how it stood. Undo drops the last.
        self.history = [(next(self.numbers), self.blank)]
        self.warnings_in_play: set[str] = set()
        self._advice = lru_cache(maxsize=4)(self._advise)  # Several prompts in a row rest on one search.

    def run(self) -> None:
        """Follows deal after deal. However it ends, the deal under way is saved."""
        out().paragraph(self.say("coach.welcome"))
        try:
            while True:
                self._step()
        finally:
            self._save()

    def _step(self) -> None:
        number, before = self.history[-1]
        try:
            deal = self._next(before)
        except Undo:
            out().paragraph(self.say("coach.undone" if self.history[1:] else "coach.nothing_to_undo"))
            self.history = self.history[:-1] or self.history
        except NewDeal as new:
            self._save()
            self._begin_deal(new.hand)
        else:
            # It is kept before anything is said of it, so that Ctrl-C cannot lose it.
            self.history.append((number, deal))
            self._acknowledge(before, deal)
            if not deal.wanted:
                self._save()
                self.history.pop()  # Undo then returns to the deal's last prompt.
                self._begin_deal()

    def _begin_deal(self, hand: str = "") -> None:
        deal = entries.with_cards(self.blank, hand) if hand else self.blank
        self.history.append((next(self.numbers), deal))
        if hand:
            out().line()
            self._acknowledge(self.blank, deal)
        else:
            out().heading(self.say("coach.next_deal"))

    def _save(self) -> None:
        number, deal = self.history[-1]
        if deal.replay:
            self.saver.save(number, deal.replay)
        elif deal.wanted and deal.moves:
            note(self.say("coach.too_early_to_save"))

    def _ask(
        self,
        deal: DealInProgress,
        add: Callable[[DealInProgress, str], DealInProgress],
        advised: Call | Cards | None = None,
        more: Callable[[], None] | None = None,
    ) -> DealInProgress:
        def read(line: str) -> DealInProgress:
            if fold(line) in NEW_WORDS:
                raise NewDeal
            try:
                added = wait_for(partial(add, deal, line))
            except InputError:
                if deal.wanted != "hand" and entries.is_whole_hand(line):
                    raise NewDeal(line) from None
                raise
            if deal.wanted in ("hand", "kitty"):
                warn(card_warnings(line))
            return added

        return ask(words.question(deal, self.say, advised), words.companion_help(deal, self.say), read, more)

    def _next(self, deal: DealInProgress) -> DealInProgress:
        match deal.wanted, deal.turn == USER:
            case "hand" | "kitty", _:
                return self._ask(deal, entries.with_cards)
            case "first_bidder", _:
                return self._ask(deal, entries.with_opening)
            case "call", False:
                return self._ask(deal, entries.with_calls)
            case "declaration", False:
                return self._ask(deal, entries.with_trump)
            case "play", False:
                return self._ask(deal, entries.with_plays, more=partial(self._show_position, deal.view()))
            case "play", True:
                return self._ask_play(deal)
        return self._ask_call_or_bury(deal)

    def _advise(self, view: View, **more: Any) -> Any:
        return advise(self.simulator, view, self.warnings_in_play if view.trump else None, **more)

    def _ask_call_or_bury(self, deal: DealInProgress) -> DealInProgress:
        advice = self._advice(deal.view())
        if deal.declaration and deal.declaration.trump != advice.best.trump:
            advice = self._advice(deal.view(), trump=deal.declaration.trump)
        out().line()
        show_result(advice, brief=True)
        out().line()
        more = partial(show_result, advice)
        if deal.wanted == "call":
            return self._ask(deal, partial(entries.with_calls, default=advice.call), advice.call, more)
        advised = Declaration(advice.best.trump, advice.best.bury)
        return self._ask(deal, partial(entries.with_declaration, advised=advised), more=more)

    def _ask_play(self, deal: DealInProgress) -> DealInProgress:
        view = deal.view()
        out().line()
        out().fields(words.table_and_hand(view, self.say))
        if play := wait_for(partial(forced_play, view, self.simulator.player.fast)):
            out().paragraph(words.forced_in_words(play, view, self.say), bold=True)
        else:
            advice = self._advice(view)
            play, (headline, outlook) = advice.best.cards, words.play_in_brief(advice, self.say)
            out().paragraph(headline, bold=True)
            out().paragraph(outlook)
            for line in assumed_lines(advice.assumed, view.trump, self.say):
                out().paragraph(line, dim=True)
        add = partial(entries.with_plays, default=play)
        return self._ask(deal, add, play, lambda: show_result(self._advice(view)))

    def _show_position(self, view: View) -> None:
        out().paragraph(words.contract(view, self.say))
        out().fields([*words.position(view, self.say), words.unseen_cards(view, self.say)])

    def _acknowledge(self, before: DealInProgress, deal: DealInProgress) -> None:
        """Says what an entry came to."""
        if before.wanted in ("hand", "kitty"):
            cards, size = (deal.kitty, KITTY_SIZE) if deal.kitty else (deal.hands[USER], HAND_SIZE)
            out().fields([(f"{len(cards)}/{size}", show_cards(cards))], indent=2)
        elif before.wanted == "call" and deal.auction and deal.auction.finished:
            out().paragraph(words.auction_ending(deal.auction, self.say), bold=True)
        elif before.replay and deal.replay:
            self._show_plays(deal, deal.replay, before.replay)
        elif deal.replay and deal.declaration:
            if deal.declaration.bury:
                self._score_bury(before.view(), deal.declaration.trump, deal.declaration.bury)
            out().paragraph(self.say("coach.play_begins"))

    def _score_bury(self, view: View, trump: str, bury: Cards) -> None:
        """A bury that the advice did not measure is scored beside the same search."""
        out().paragraph(words.declaration(trump, bury, self.say))
        mark = mark_bury(self._advice(view), trump, bury)
        if mark := mark or mark_bury(self._advice(view, tries=((trump, bury),)), trump, bury):
            show_mark(mark)
        out().line()

    def _show_plays(self, deal: DealInProgress, replay: Replay, before: Replay) -> None:
        for line in words.news_of_plays(replay, before, self.say):
            out().paragraph(line, indent=2)
        # The user enters a throw before making it, and the others' once their fate is known.
        if entries.throw_may_fail(deal) and replay.history[-1].seat == USER:
            out().paragraph(self.say("coach.if_throw_failed"), indent=2, dim=True)
        if replay.deal:
            out().heading(words.deal_ending(replay.deal, self.say))
            bury = self.say("answers.bury"), show_cards(replay.deal.bury, replay.deal.trump)
            out().fields([bury, *summarize_replay(replay, 1, self.say).scoring], indent=2)
