"""Which cards now?"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Unpack

import numpy as np

from baopen.advice.answering import DRAFT_PLAYOUTS, Drafts, first_records, records_wanted, sample_cautions
from baopen.advice.likely import LikelyHands, under_rules
from baopen.advice.play.evaluator import FIGURES_STREAM, PlayEvaluator
from baopen.advice.play.reasons import PlayReasons, count_cards
from baopen.advice.results import PlayAdvice, seat_calls
from baopen.cards import SEATS, SUITS, Cards
from baopen.engine.planes import Ints, in_natural_layout, in_trump_layout
from baopen.errors import InputError, check_type
from baopen.game.auction import auction_for_bury, checked_seat
from baopen.game.position import read_own_play
from baopen.game.record import DealRecord
from baopen.game.view import View
from baopen.limits import MAX_CHOICES, MAX_TRIES
from baopen.notation import parse_count
from baopen.notation.facts import Fact, Given, parse_facts
from baopen.players.guessing.certain import BURY, MOST_TURNS
from baopen.players.guessing.guesser import DRAWS_A_CHAIN
from baopen.players.search.plays import Plays, distinct_plays
from baopen.players.search.race import Lines, Race
from baopen.simulation.runner import Chunk, Runner
from baopen.simulation.settings import RunInfo, RunOptions, Settings, search_kernels, start_run

PLAY_DEALS = 48_000
# Without a budget: the playouts for a forced play, and the most for the figures of each play shown.
FORCED_DEALS, ENOUGH_FIGURE_DEALS = 2000, 3000
USUAL_CHOICES = 4
RACE_SHARE = 0.55  # at most; what a clear race leaves goes to the figures


def advise_play(
    view: View,
    *,
    tries: Iterable[str | Cards] = (),
    top: int | None = None,
    given: Given = None,
    records: int = 0,
    on_answer: Callable[[PlayAdvice], object] | None = None,
    **options: Unpack[RunOptions],
) -> PlayAdvice:
    """The `top` different plays for the seat of the `view`, whose turn it must be, under the view's rules.

    Each of `tries` is a legal play, to be scored too. `given` are facts about the cards held now, with seats
    named from the view's. `records` asks for that many of the deals played with the first choice, in which
    the view's seat is seat 0. `on_answer` is given the best answer so far, now and then.
    """
    check_type("view", view, View)
    options = under_rules(view.rules, options)
    view.check_turn("play")
    attempts = _read_tries(view, tries)
    top = USUAL_CHOICES if top is None else parse_count(top, 1, MAX_CHOICES)
    facts = parse_facts(given)
    records = records_wanted(records)

    with start_run(options, PLAY_DEALS, *search_kernels(guessing=True)) as (settings, runner):
        hidden = LikelyHands.of(view, settings, facts)
        evaluator = PlayEvaluator(
            hidden, Lines.of(view, settings.player.policies, settings.opponents.policies)
        )
        own = settings.player.fast.play(view)
        listed = evaluator.list_plays(view, own)
        if len(listed.cards) == 1 and settings.may_stop_early:
            runner.expect(FORCED_DEALS)
        fewest_for_figures = DRAWS_A_CHAIN * (top + len(attempts) + 1)
        racing = max(0, min(int(RACE_SHARE * runner.total), runner.total - fewest_for_figures))
        race, drafts = Race(listed, racing, DRAWS_A_CHAIN), Drafts(on_answer, runner)
        question = _PlayQuestion(view, hidden, evaluator, listed, own, attempts, top, facts, records)

        def draft() -> PlayAdvice:
            advice = _advice(replace(question, records=0), race, settings, DRAFT_PLAYOUTS, Runner(threads=1))
            return replace(advice, run=replace(advice.run, deals=runner.done))

        evaluator.run(race, runner, partial(drafts.offer, draft))
        return _advice(question, race, settings, runner.total - runner.done, runner)


@dataclass(frozen=True)
class _PlayQuestion:
    view: View
    hidden: LikelyHands
    evaluator: PlayEvaluator
    listed: Plays
    own: Cards
    attempts: list[Cards]
    top: int
    facts: tuple[Fact, ...]
    records: int


def _advice(
    question: _PlayQuestion, race: Race, settings: Settings, playouts: int, runner: Runner
) -> PlayAdvice:
    """Measures the race's leaders on at most so many fresh playouts."""
    view, hidden, evaluator, attempts = question.view, question.hidden, question.evaluator, question.attempts
    listed, top, trump = question.listed, question.top, SUITS.index(view.trump)
    end = runner.done + playouts
    ranking = evaluator.ranking(view, race, playouts, runner)
    ranked, playouts = (
        list(map(Cards.from_planes, in_natural_layout(ranking[:top], trump))),
        end - runner.done,
    )
    # A throw of the user's that is hopeless could be advised only after the lead that it forces.
    cards = [*ranked, *(evaluator.plain_form(view, play) for play in attempts), *attempts, question.own]
    plays, columns = distinct_plays(view, in_trump_layout([play.planes for play in cards], trump))
    enough = ENOUGH_FIGURE_DEALS * len(plays) if settings.may_stop_early else playouts
    figures, first, played = evaluator.settle(view, plays, min(playouts, enough), runner)

    best = cards[columns.index(first)]
    reasons = PlayReasons(view, listed, figures, hidden.group, best, first, hidden.guesser.known["most"][0])
    *shown, builtin = map(reasons.describe, cards, columns)
    others = [
        choice for choice, column in zip(shown[: len(ranked)], columns, strict=False) if column != first
    ]
    choices = (reasons.describe(best, first), *others)[:top]
    chunks = evaluator.chunks(figures.dealt * len(plays), len(plays))
    return PlayAdvice(
        hand=view.hand,
        trump=SUITS[trump],
        declarer=-hidden.guesser.seat % SEATS,
        bid=evaluator.lines.bid,
        auction=seat_calls(view.auction.seen_from(view.seat)) if view.auction else (),
        trick=view.trick,
        table=tuple(turn.stood for turn in view.on_table),
        purpose=reasons.purpose(),
        forced=len(listed.cards) == 1,
        choices=choices,
        tried=tuple(shown[len(shown) - len(attempts) :]),
        builtin=builtin,
        searched=race.entrants,
        counter=count_cards(view),
        holdings=reasons.holdings,
        assumed=tuple(replace(one, seat=(one.seat - view.seat) % SEATS) for one in view.assumed),
        given=question.facts,
        run=RunInfo.of(settings, runner, played, sample_cautions(figures.dealt, figures.dealt)),
        records=first_records(
            question.records, chunks, partial(_records, view, evaluator, plays[first : first + 1])
        ),
    )


def _read_tries(view: View, tries: Iterable[str | Cards]) -> list[Cards]:
    given = [tries] if isinstance(tries, str | Cards) else list(tries)
    if len(given) > MAX_TRIES:
        raise InputError("playing.too_many_tries", count=len(given), most=MAX_TRIES)
    plays = []
    for number, text in enumerate(given, 1):
        try:
            plays.append(read_own_play(view, text))
        except InputError as error:
            raise InputError("playing.bad_try", number=number, problem=error.message) from None
    return plays


def _records(view: View, evaluator: PlayEvaluator, play: Ints, chunk: Chunk) -> Iterator[DealRecord]:
    """A defender does not know the kitty, so the bury stands in for it."""
    lines, trump = evaluator.lines, SUITS.index(view.trump)
    declarer = (checked_seat(view.declarer) - view.seat) % SEATS
    deals, keys, _ = evaluator.hidden.draw(FIGURES_STREAM, chunk)
    recorded = np.zeros((len(deals), MOST_TURNS, 2), np.int64)
    scores = lines.scores(lines.begin(deals, keys, play).finish(recorded))
    auction = (
        view.auction.seen_from(view.seat)
        if view.auction
        else auction_for_bury([lines.bid]).seen_from(-declarer)
    )
    so_far = (
        *(turn.attempted for turn in view.history),
        Cards.from_planes(in_natural_layout(play, trump)[0]),
    )
    for deal, rest, score in zip(in_natural_layout(deals, trump), recorded, scores.tolist(), strict=True):
        hands = [Cards.from_planes(deal[(seat - declarer) % SEATS]) for seat in range(SEATS)]
        for seat, _, stood in view.history:
            hands[(seat - view.seat) % SEATS] += stood
        bury = Cards.from_planes(deal[BURY])
        kitty = view.kitty or bury
        hands[declarer] = hands[declarer] + bury - kitty
        plays = (*so_far, *map(Cards.from_planes, in_natural_layout(rest[rest[:, 0] != 0], trump)))
        dealt = view.rules, tuple(hands), kitty, auction.first_bidder, auction.calls
        yield DealRecord(*dealt, declarer, lines.bid, view.trump, bury, plays, score)
