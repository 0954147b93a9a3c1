"""Which trump, and which 8 cards? The answer also compares the opening leads after that bury."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from typing import NamedTuple, Unpack

import numpy as np

from baopen.advice.answering import DRAFT_PLAYOUTS, Drafts, fresh_figures, records_wanted, sample_cautions
from baopen.advice.bury.candidates import ONCE, TRUMP, Candidates, cards_of, without_repeats
from baopen.advice.bury.reasons import describe
from baopen.advice.bury.search import STREAM, BuryEvaluator, BuryFigures, BurySearch, figure_chunks
from baopen.advice.figures import FEWEST_CHECKED_DEALS, FEWEST_SOUND_DEALS, holds_in_general
from baopen.advice.hidden_hands import HandsAfterBury, HiddenHands
from baopen.advice.play.evaluator import PlayEvaluator
from baopen.advice.play.reasons import PlayReasons
from baopen.advice.results import BuryAdvice, PlayChoice, seat_calls
from baopen.cards import HAND_SIZE, KITTY_SIZE, SUITS, Cards
from baopen.engine.planes import TRUMPS
from baopen.errors import InputError
from baopen.game.auction import USER, Auction, auction_for_bury, declared_bid
from baopen.game.view import View
from baopen.limits import MAX_CHOICES, MAX_TRIES
from baopen.messages import Message, message
from baopen.notation import SpokenCalls, card_warnings, parse_calls, parse_count, parse_exactly, parse_suit
from baopen.notation.facts import Fact, Given, parse_facts
from baopen.players.claims import is_lay_down
from baopen.players.search.plays import as_cards
from baopen.players.search.race import Race
from baopen.simulation.runner import Chunk, Interrupted, Runner
from baopen.simulation.settings import RunInfo, RunOptions, Settings, search_kernels, start_run

BURY_DEALS = 130_000
USUAL_CHOICES = 4
SEARCH_SHARE, LEADS_SHARE = 0.5, 0.1  # of the budget; the figures get the rest
ENOUGH_FIGURE_DEALS = 5000  # for each bury shown, if no budget is given
# Finding trumps for the user's tries uses the figures' budget, so the search is the same without tries.
TRY_SHARE, ALL_TRIES_SHARE = 0.025, 0.15
# Shares to test a false card or a reviewed bury against each style, and the tries against the first choice.
STYLES_SHARE, CHECK_SHARE = 0.08, 0.08
LEADS_SHOWN = 3
FEWEST_LEAD_PLAYOUTS = 1000

TriedBury = str | Cards | tuple[str, str | Cards]


class Try(NamedTuple):
    """A bury that the user wants scored. If `trump` is None, the search finds its best trump."""

    trump: int | None
    bury: Cards


@dataclass(frozen=True, kw_only=True)
class BuryQuestion:
    """What `advise_bury` was asked, once checked. Its `auction` is finished, or has no calls."""

    held: Cards
    bid: int
    auction: Auction
    kitty: Cards | None = None
    trump: int | None = None
    tries: Sequence[Try] = ()
    top: int = 1
    facts: tuple[Fact, ...] = ()
    records: int = 0
    warnings: Sequence[Message] = ()
    is_review: bool = False  # The one try was really buried. It comes first unless it loses across styles.


def advise_bury(
    cards: str | Cards,
    kitty: str | Cards | None = None,
    *,
    trump: str | None = None,
    bid: str | int | None = None,
    auction: str | Iterable[str | int] | None = None,
    tries: Iterable[TriedBury] = (),
    top: int | None = None,
    given: Given = None,
    records: int = 0,
    on_answer: Callable[[BuryAdvice], object] | None = None,
    **options: Unpack[RunOptions],
) -> BuryAdvice:
    """Search for the `top` different choices of trump and bury from 33 `cards`, or from 25 and the `kitty`.

    The bid is the last of the `auction`, or `bid`, or 100. Each of `tries` is 8 cards, scored under
    `trump` or else its best trump, or a pair of a trump and 8 cards. `given` are facts about the other
    hands. `records` asks for that many of the deals played with the first choice. `on_answer` is given the
    best answer so far, now and then.
    """
    held, taken = _read_cards_and_kitty(cards, kitty)
    named = _read_trump(trump)
    SpokenCalls(auction).check_own_bid()
    calls = parse_calls(() if auction is None else auction)
    finished = auction_for_bury(calls) if calls else Auction()
    question = BuryQuestion(
        held=held,
        bid=declared_bid(finished, bid),
        auction=finished,
        kitty=taken,
        trump=named,
        tries=_read_tries(tries, held, named),
        top=USUAL_CHOICES if top is None else parse_count(top, 1, MAX_CHOICES),
        facts=parse_facts(given),
        records=records_wanted(records),
        warnings=[*card_warnings(cards), *card_warnings(kitty or Cards())],
    )
    with start_run(options, BURY_DEALS, *search_kernels(guessing=False)) as (settings, runner):
        return answer_bury(question, settings, runner, on_answer)


def answer_bury(
    question: BuryQuestion,
    settings: Settings,
    runner: Runner,
    on_answer: Callable[[BuryAdvice], object] | None = None,
) -> BuryAdvice:
    """Searches, checks the winner, and measures the buries shown. `runner.done` must still be 0."""
    hidden = HiddenHands.after(question.auction, question.held, settings, question.facts)
    evaluator = BuryEvaluator.of(hidden, question.bid)
    search = BurySearch(evaluator, runner, question.trump, int(SEARCH_SHARE * settings.deals))
    shown = _ShownBuries(question, search)
    search.run(before_round=partial(Drafts(on_answer, runner).offer, shown.draft))
    searched = len(without_repeats(search.model.played))
    shown.choose()

    trump, first = int(shown.choices[0, TRUMP]), cards_of(shown.choices[0])
    for_leads = int(LEADS_SHARE * settings.deals)
    leads = () if question.is_review else compare_leads(evaluator, trump, first, for_leads, runner)
    # The figures get the rest of the budget. A review leaves the leads' share unspent.
    buries, left = shown.buries, settings.deals - runner.done - for_leads * question.is_review
    enough = ENOUGH_FIGURE_DEALS * len(buries) if settings.may_stop_early else left
    chunks = partial(figure_chunks, len(buries), min(left, enough))
    figures, played = fresh_figures(partial(evaluator.measure, STREAM, buries), chunks(), runner)
    advice = shown.advice(figures, chunks(), played, question.records)
    is_still_first = (advice.best.trump, advice.best.bury) == (SUITS[trump], first)
    return replace(advice, searched=searched, leads=leads if is_still_first else ())


def _read_trump(trump: str | None) -> int | None:
    return None if trump is None else SUITS.index(parse_suit(trump))


def _read_cards_and_kitty(cards: str | Cards, kitty: str | Cards | None) -> tuple[Cards, Cards | None]:
    """All 33 cards, and those of them that came from the kitty if that is known."""
    if kitty is None:
        return parse_exactly(cards, HAND_SIZE + KITTY_SIZE, message("advice.the_hand_and_kitty")), None
    hand = parse_exactly(cards, HAND_SIZE, message("advice.the_hand_beside_kitty"))
    taken = parse_exactly(kitty, KITTY_SIZE, message("advice.the_kitty"))
    for card in taken:
        if hand.count(card) + taken.count(card) > 2:
            raise InputError("advice.third_copy", card=card, held=hand.count(card), taken=taken.count(card))
    return hand + taken, taken


def _read_tries(tries: Iterable[TriedBury], cards: Cards, trump: int | None) -> list[Try]:
    given = [tries] if isinstance(tries, str | Cards) else list(tries)
    if len(given) > MAX_TRIES:
        raise InputError("advice.too_many_tries", count=len(given), most=MAX_TRIES)
    read = []
    for number, entry in enumerate(given, 1):
        suit, text = entry if isinstance(entry, tuple) else (None, entry)
        what = message("advice.the_try", number=number)
        bury = parse_exactly(text, KITTY_SIZE, what)
        if not bury <= cards:
            raise InputError("advice.not_held", what=what, cards=str(bury - cards))
        read.append(Try(trump if suit is None else _read_trump(suit), bury))
    return read


class _ShownBuries:
    """The buries in the answer: the search's `choices`, those that the user `tried`, and the player's own."""

    def __init__(self, question: BuryQuestion, search: BurySearch) -> None:
        self.question, self.search, self.settings = question, search, search.evaluator.hidden.settings
        self.choices, self.builtin = search.pool[:1], search.generator.own(question.trump)
        self.tried: list[Candidates] = []

    @property
    def buries(self) -> Candidates:
        return without_repeats(self.choices, *self.tried, self.builtin)

    def draft(self) -> BuryAdvice:
        """The advice for the search's leader so far."""
        self.choices = self.search.pool[:1]
        chunk = next(figure_chunks(len(self.buries), DRAFT_PLAYOUTS))
        figures = self.search.evaluator.measure(STREAM, self.buries, chunk)
        return self.advice(figures, [chunk], self.search.runner.done)

    def choose(self) -> None:
        """Takes the choices from the finished search, and checks which bury to put first."""
        question, search = self.question, self.search
        # A tiny budget shows no more choices than it can play once each.
        room = min(question.top, self.settings.deals - search.runner.done - len(question.tries) - 1)
        self.choices = search.best_plans(room) if room > 0 else self.builtin
        if self.settings.player.weights and is_lay_down(*question.held.planes, int(self.builtin[0, TRUMP])):
            self._put_first(self.builtin)
        self.tried = list(self._with_trumps(question.tries))
        with suppress(Interrupted):
            self._put_first(self._first_of_review() if question.is_review else self._first())

    def _put_first(self, bury: Candidates) -> None:
        self.choices = without_repeats(bury, self.choices)[: len(self.choices)]

    def _with_trumps(self, attempts: Sequence[Try]) -> Iterator[Candidates]:
        # A bury that is among the choices keeps the trump under which it ranks highest there.
        known = {cards_of(row): row[None] for row in self.choices[::-1]}
        for trump, bury in attempts:
            if trump is None and bury not in known:
                playouts = int(self.settings.deals * min(TRY_SHARE, ALL_TRIES_SHARE / len(attempts)))
                known[bury] = self.search.best_trump(bury, playouts)
            yield known[bury] if trump is None else np.array([[trump, *bury.planes]], np.int64)

    def _first(self) -> Candidates:
        """The search's winner, unless a false card in it gains against every style, or a try is better."""
        evaluator, runner, first = self.search.evaluator, self.search.runner, self.choices[:1]
        false_card, testing = self.search.generator.false_card(first), int(STYLES_SHARE * self.settings.deals)
        if len(false_card) and testing >= 2 * FEWEST_CHECKED_DEALS * len(evaluator.line_up[1]):
            gains = evaluator.gains_by_style(runner, np.vstack([false_card, first]), testing)
            first = false_card if all(gain.clearly_positive for gain in gains) else first
        field, checking = without_repeats(first, *self.tried), int(CHECK_SHARE * self.settings.deals)
        if len(field) == 1 or checking < FEWEST_CHECKED_DEALS * len(field):
            return first
        checked = evaluator.figures(runner, "bury check", field, checking)
        is_natural = (self.search.generator.made_natural(field) == field).all(axis=1)
        columns = [column for column in self._allowed(field) if column == 0 or is_natural[column]]
        return field[[checked.first_not_behind(columns, is_check=True)]]

    def _first_of_review(self) -> Candidates:
        """The search's winner if it beats the reviewed bury across styles, and else the reviewed bury."""
        both = without_repeats(self.choices[:1], *self.tried)
        testing = int((STYLES_SHARE + CHECK_SHARE) * self.settings.deals)
        gains = self.search.evaluator.gains_by_style(self.search.runner, both, testing)
        return both[:1] if len(both) == 1 or holds_in_general(gains) else both[1:]

    def _allowed(self, buries: Candidates) -> list[int]:
        """The columns that may come first: those with the trump that the user has fixed, if any."""
        return [column for column, row in enumerate(buries) if self.question.trump in (None, row[TRUMP])]

    def advice(
        self, figures: BuryFigures, chunks: Iterable[Chunk], played: int, records: int = 0
    ) -> BuryAdvice:
        """Puts another bury first if the figures of the `buries` show the first choice to be clearly behind.

        The player's own bury comes first if it scored the same on every deal, as it is the simplest choice.
        """
        question, search, buries = self.question, self.search, self.buries
        hidden = search.evaluator.hidden
        own, *tried = (buries.tolist().index(row.tolist()) for (row,) in (self.builtin, *self.tried))
        first = 0 if question.is_review else figures.first_not_behind(self._allowed(buries))
        if figures.dealt >= FEWEST_SOUND_DEALS and figures.gap.wwxx[first, own] == 0:
            first = own
        choices = list(dict.fromkeys([first, *range(len(self.choices))]))[: len(self.choices)]
        described = {at: describe(search, buries, figures, choices, at) for at in (*choices, *tried, own)}
        safer, safer_by = figures.safer(*described)
        effective = round(figures.score.effective_size(0))
        warnings = *question.warnings, *hidden.cautions(), *sample_cautions(figures.dealt, effective)

        auction = question.auction if question.auction.finished else auction_for_bury([question.bid])
        deals = islice(hidden.each_deal(STREAM, chunks, question.kitty), max(1, min(records, figures.dealt)))
        trump, bury = int(buries[first, TRUMP]), buries[first, ONCE:]
        replayed = tuple(hidden.record(deal, auction, trump, bury) for deal in deals)
        return BuryAdvice(
            cards=question.held,
            kitty=question.kitty,
            bid=question.bid,
            auction=seat_calls(question.auction),
            choices=tuple(described[column] for column in choices),
            tried=tuple(described[column] for column in tried),
            builtin=described[own],
            opening_lead=next(play for play in replayed[0].plays if isinstance(play, Cards)),
            safer=None if safer is None else described[safer],
            safer_by=safer_by,
            searched=len(without_repeats(search.model.played)),
            effective_deals=effective,
            given=question.facts,
            occurs=hidden.occurs,
            run=RunInfo.of(self.settings, search.runner, played, warnings),
            records=replayed[:records],
        )


def compare_leads(
    buries: BuryEvaluator, trump: int, bury: Cards, playouts: int, runner: Runner
) -> tuple[PlayChoice, ...]:
    """The best few opening leads, including a trump and a side lead; none if the playouts are too few."""
    if playouts < FEWEST_LEAD_PLAYOUTS or runner.cancelled:
        return ()
    settings, end = buries.hidden.settings, runner.done + playouts
    view = View(USER, buries.hidden.known - bury, bury, USER, buries.bid, SUITS[trump], settings.rules)
    evaluator = PlayEvaluator.of(HandsAfterBury(buries.hidden, trump, bury), view, settings)
    listed = evaluator.list_plays(settings.player.fast.play(view))
    evaluator.run(race := Race(listed, playouts // 2, 1), runner)
    if runner.cancelled:
        return ()
    ranked = evaluator.ranking(race, end - runner.done, runner)
    is_trump = (ranked[:, 0] & TRUMPS) != 0
    best_of_each_kind = [int(is_trump.argmax()), int(is_trump.argmin())]
    places = list(dict.fromkeys([*best_of_each_kind, *range(len(ranked))]))[:LEADS_SHOWN]
    leads = ranked[np.sort(places)]
    figures, first, _ = evaluator.settle(leads, end - runner.done, runner)
    cards = [as_cards(view, lead) for lead in leads]
    reasons = PlayReasons(view, listed, figures, 1, cards[first], first)
    return tuple(reasons.describe(cards[at], at) for at in dict.fromkeys([first, *range(len(cards))]))
