"""Following real deals: the hand, each call, the kitty, the trump and bury, and each play."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any

from baopen.cards import HAND_SIZE, KITTY_SIZE, Cards
from baopen.coaching import entries
from baopen.coaching.marks import mark_bury
from baopen.coaching.session import Advised, Session, blank_deal
from baopen.data_folder import data_folder
from baopen.errors import BaopenError, InputError
from baopen.game.auction import USER
from baopen.game.game import Declaration
from baopen.game.progress import DealInProgress
from baopen.game.replay import Replay
from baopen.game.view import View
from baopen.messages import Message
from baopen.notation.typed import fold
from baopen.players.search.plays import forced_play, is_only_play
from baopen.rules import account_of, checked_rules
from baopen.store.deals import FollowedDeal
from baopen.store.folder import Store, new_id
from baopen_cli.coaching.prompting import Undo, advise, ask, show_mark
from baopen_cli.coaching.saving import Saver
from baopen_cli.screen import complain, note, out, warn
from baopen_cli.simulator import Simulator, wait_for
from baopen_cli.views import console_voice, show_fields, show_result
from baopen_reports.wording import coaching as words
from baopen_reports.wording.replay import scoring_lines

NEW_WORDS = frozenset({"new", "new deal", "new hand", "下一局", "新一局", "新的一局"})


class MovedOn(Exception):
    """The deal was changed elsewhere while the prompt was waiting."""


def _latest_unfinished(store: Store) -> FollowedDeal:
    unfinished = [
        deal for deal in store.all(FollowedDeal) if not (deal.ending or deal.is_blank or deal.is_guest)
    ]
    if not unfinished:
        raise InputError("coach.nothing_to_resume")
    return replace(max(unfinished, key=lambda deal: (deal.touched, deal.changed)), picked=[])


class Companion:
    """With `resume`, it goes on with the unfinished deal that was changed last, here or on the page."""

    def __init__(self, simulator: Simulator, file: str | None, resume: bool = False) -> None:
        self.simulator = simulator
        self.saver = Saver(file)
        self.say = console_voice()
        store = Store(data_folder())
        rules = checked_rules(simulator.settings["rules"])
        deal = _latest_unfinished(store) if resume else blank_deal(new_id(), rules)
        simulator.settings["rules"] = deal.progress.rules
        self.session = Session(store, deal)
        self.can_store = True
        self.warnings_in_play: set[str] = set()
        self._advice = lru_cache(maxsize=4)(self._advise)  # Several prompts in a row rest on one search.

    def run(self) -> None:
        """Follows deal after deal. However it ends, the deal under way is saved."""
        out().paragraph(self.say("coach.welcome"))
        if not self.session.deal.is_blank:
            self._show_deal()
        try:
            while True:
                self._step()
        finally:
            self._write_record(deal := self.session.deal)
            if self.can_store and deal.wanted and not deal.is_blank:
                note(self.say("coach.can_resume"))

    def _step(self) -> None:
        before = self.session.deal
        try:
            remarks = self._next(before)
        except Undo:
            self._undo()
            return
        except MovedOn:
            note(self.say("coach.moved_on"))
            self._show_deal()
            return
        self._store()  # before anything is said of the entry, so that Ctrl-C cannot lose it
        deal = self.session.deal
        if deal.id != before.id:
            self._write_record(before)
            before = blank_deal(deal.id, deal.progress.rules)
        warn(remarks)
        if deal.is_blank:
            out().heading(self.say("coach.next_deal"))
        else:
            self._acknowledge(before.progress, deal.progress)

    def _undo(self) -> None:
        """From a new deal, it returns to the last prompt of the one before."""
        deal = self.session.deal
        try:
            warn(self.session.enter("undo") if deal.undo_steps or deal.previous else self.session.reopen())
        except BaopenError:
            out().paragraph(self.say("coach.nothing_to_undo"))
        else:
            self._store()
            out().paragraph(self.say("coach.undone"))

    def _store(self) -> None:
        """A folder that cannot be written is named once, and the deal goes on without it."""
        try:
            self.session.save()
            self.can_store = True
        except BaopenError as error:
            if self.can_store:
                complain(error.message)
            self.can_store = False

    def _write_record(self, deal: FollowedDeal) -> None:
        if deal.progress.replay:
            self.saver.save(deal.id, deal.progress.replay)

    def _ask(self, advised: Advised = None, more: Callable[[], None] | None = None) -> tuple[Message, ...]:
        def read(line: str) -> tuple[Message, ...]:
            if self.session.catch_up():
                raise MovedOn
            kind = "new" if fold(line) in NEW_WORDS else "text"
            return wait_for(partial(self.session.enter, kind, line, advised))

        deal, shown = self.session.deal.progress, None if isinstance(advised, Declaration) else advised
        entry = "trump" if deal.wanted == "declaration" and deal.declarer != USER else deal.wanted
        about = self.say.each(f"coach.about_{entry}", "coach.about_words")
        return ask(words.question(deal, self.say, shown), about, read, more)

    def _next(self, deal: FollowedDeal) -> tuple[Message, ...]:
        progress = deal.progress
        match deal.wanted, progress.turn == USER:
            case None, _:
                return self.session.enter("new")
            case "play", True:
                return self._ask_play(progress.view())
            case "play", False:
                return self._ask(more=partial(self._show_position, progress.view()))
            case "call" | "declaration" | "bury", True:
                return self._ask_call_or_bury(progress)
        return self._ask()

    def _show_deal(self) -> None:
        """Says where a deal stands that was not entered just now."""
        deal = self.session.deal.progress
        if deal.replay:
            self._show_position(deal.view())
            return
        show_fields([(self.say("answers.hand"), deal.hands[USER] + deal.kitty)])
        if deal.auction and deal.auction.calls:
            out().paragraph(self.say.auction(deal.auction))

    def _advise(self, view: View, **more: Any) -> Any:
        return advise(self.simulator, view, self.warnings_in_play if view.trump else None, **more)

    def _ask_call_or_bury(self, deal: DealInProgress) -> tuple[Message, ...]:
        advice = self._advice(deal.view())
        if deal.declaration and deal.declaration.trump != advice.best.trump:
            advice = self._advice(deal.view(), trump=deal.declaration.trump)
        out().line()
        show_result(advice, "brief")
        out().line()
        advised = advice.call if deal.wanted == "call" else Declaration(advice.best.trump, advice.best.bury)
        return self._ask(advised, partial(show_result, advice))

    def _ask_play(self, view: View) -> tuple[Message, ...]:
        say, spell = self.say, partial(self.say.cards, trump=view.trump)
        out().line()
        out().fields(words.table_and_hand(view, say))
        if play := wait_for(partial(forced_play, view, self.simulator.player.fast)):
            purpose = say("playing.to_obey" if is_only_play(view, play) else "playing.to_pick_any")
            out().paragraph(say("playing.play_these", play=spell(play), purpose=purpose), bold=True)
        else:
            advice = self._advice(view)
            play, best = advice.best.cards, advice.best
            outlook = "coach.your_outlook" if view.declares else "coach.their_outlook"
            out().paragraph(say("playing.play_these", play=spell(play), purpose=advice.purpose), bold=True)
            out().paragraph(say(outlook, make=say.percent(best.make), score=say.signed(best.score)))
            out().paragraph(*say.assumed(advice.assumed, view.trump), dim=True)
        return self._ask(play, lambda: show_result(self._advice(view)))

    def _show_position(self, view: View) -> None:
        out().paragraph(words.contract(view, self.say))
        unseen = self.say("playing.unseen_cards"), view.unseen
        show_fields([*words.position(view, self.say), unseen], view.trump, indent=0)

    def _acknowledge(self, before: DealInProgress, deal: DealInProgress) -> None:
        """Says what an entry came to."""
        if before.wanted in ("hand", "kitty"):
            cards, size = (deal.kitty, KITTY_SIZE) if deal.kitty else (deal.hands[USER], HAND_SIZE)
            show_fields([(f"{len(cards)}/{size}", cards)])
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
        out().paragraph(
            self.say("coach.declared", suit=self.say.suit(trump), bury=self.say.cards(bury, trump))
        )
        mark = mark_bury(self._advice(view), trump, bury)
        if mark := mark or mark_bury(self._advice(view, tries=((trump, bury),)), trump, bury):
            show_mark(mark)
        out().line()

    def _show_plays(self, deal: DealInProgress, replay: Replay, before: Replay) -> None:
        out().paragraph(*words.news_of_plays(replay, before, self.say), indent=2)
        # The user enters a throw before making it, and the others' once their fate is known.
        if entries.throw_may_fail(deal) and replay.history[-1].seat == USER:
            out().paragraph(self.say("coach.if_throw_failed"), indent=2, dim=True)
        if replay.deal:
            key = "coach.you_scored" if deal.declarer == USER else "coach.declarer_scored"
            account = account_of(replay.deal.score, deal.declarer == USER)
            out().heading(self.say(key, score=replay.deal.score, account=account))
            bury = self.say("answers.bury"), replay.deal.bury
            show_fields([bury, *scoring_lines(replay.deal, replay.record, self.say)], replay.deal.trump)
