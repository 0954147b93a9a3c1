"""Which cards now?"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Unpack

import numpy as np

from baopen.advice.answering import DRAFT_PLAYOUTS, Drafts, records_wanted, sample_cautions
from baopen.advice.likely import LikelyHands, under_rules
from baopen.advice.play.evaluator import FIGURES_STREAM, PlayEvaluator
from baopen.advice.play.reasons import PlayReasons, count_cards
from baopen.advice.results import PlayAdvice, seat_calls
from baopen.cards import SEATS, SUITS, Cards
from baopen.engine.planes import Ints, in_natural_layout
from baopen.errors import InputError, check_type
from baopen.game.auction import auction_for_bury
from baopen.game.position import read_own_play
from baopen.game.record import DealRecord
from baopen.game.view import View
from baopen.limits import MAX_CHOICES, MAX_TRIES
from baopen.notation import parse_count
from baopen.notation.facts import Given, parse_facts
from baopen.players.guessing.certain import BURY, MOST_TURNS, pile_of
from baopen.players.guessing.guesser import DRAWS_A_CHAIN
from baopen.players.search.plays import as_cards, as_planes, distinct_plays
from baopen.players.search.race import Race
from baopen.simulation.runner import Chunk, Runner
from baopen.simulation.settings import RunInfo, RunOptions, search_kernels, start_run

PLAY_DEALS = 48_000
# Without a budget: the playouts for a forced play, and the most for the figures of each play shown.
FORCED_DEALS, ENOUGH_FIGURE_DEALS = 2000, 3000
USUAL_CHOICES = 4
RACE_SHARE = 0.55  # at most; the playouts that a race does not need go to the figures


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
        evaluator = PlayEvaluator.of(hidden, view, settings)
        own = settings.player.fast.play(view)
        listed = evaluator.list_plays(own)
        evaluator = evaluator.with_later_plays(listed, runner.total, runner)
        if len(listed.cards) == 1 and settings.may_stop_early:
            runner.expect(runner.done + FORCED_DEALS, runner.done)
        fewest_for_figures = DRAWS_A_CHAIN * (top + len(attempts) + 1)
        left = runner.total - runner.done
        racing = max(0, min(int(RACE_SHARE * left), left - fewest_for_figures))
        race, drafts = Race(listed, racing, DRAWS_A_CHAIN), Drafts(on_answer, runner)

        def answer(playouts: int, runner: Runner, records: int) -> PlayAdvice:
            """Measures the race's leaders on at most `playouts` fresh playouts."""
            end = runner.done + playouts
            ranked = [as_cards(view, play) for play in evaluator.ranking(race, playouts, runner)[:top]]
            # A hopeless throw among the tries goes after the lead that it forces, which is preferred.
            cards = [*ranked, *map(evaluator.plain_form, attempts), *attempts, own]
            plays, columns = distinct_plays(view, as_planes(view, *cards))
            left = end - runner.done
            enough = ENOUGH_FIGURE_DEALS * len(plays) if settings.may_stop_early else left
            figures, first, played = evaluator.settle(plays, min(left, enough), runner)

            best, possible = cards[columns.index(first)], hidden.guesser.known["most"][0]
            reasons = PlayReasons(view, listed, figures, hidden.group, best, first, possible)
            *shown, builtin = map(reasons.describe, cards, columns)
            others = [shown[at] for at in range(len(ranked)) if columns[at] != first]
            chunks = evaluator.chunks(figures.dealt * len(plays), len(plays))
            recorded = (record for chunk in chunks for record in _records(evaluator, plays[[first]], chunk))
            return PlayAdvice(
                hand=view.hand,
                trump=str(view.trump),
                declarer=-hidden.guesser.seat % SEATS,
                bid=evaluator.lines.bid,
                auction=seat_calls(view.auction.seen_from(view.seat)) if view.auction else (),
                trick=view.trick,
                table=tuple(turn.stood for turn in view.on_table),
                purpose=reasons.purpose(),
                forced=len(listed.cards) == 1,
                choices=(reasons.describe(best, first), *others)[:top],
                tried=tuple(shown[len(shown) - len(attempts) :]),
                builtin=builtin,
                searched=race.entrants,
                counter=count_cards(view),
                holdings=reasons.holdings,
                assumed=tuple(replace(one, seat=(one.seat - view.seat) % SEATS) for one in view.assumed),
                given=facts,
                run=RunInfo.of(settings, runner, played, sample_cautions(figures.dealt, figures.dealt)),
                records=tuple(islice(recorded, records)),
            )

        def draft() -> PlayAdvice:
            advice = answer(DRAFT_PLAYOUTS, Runner(threads=1), records=0)
            return replace(advice, run=replace(advice.run, deals=runner.done))

        evaluator.run(race, runner, partial(drafts.offer, draft))
        return answer(runner.total - runner.done, runner, records)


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


def _records(evaluator: PlayEvaluator, play: Ints, chunk: Chunk) -> Iterator[DealRecord]:
    """The chunk's deals after `play`. A defender does not know the kitty, so the bury stands in for it."""
    view, lines, trump = evaluator.view, evaluator.lines, SUITS.index(evaluator.view.trump)
    declarer = -pile_of(view) % SEATS
    deals, keys, _ = evaluator.hidden.draw(FIGURES_STREAM, chunk)
    recorded = np.zeros((len(deals), MOST_TURNS, 2), np.int64)
    scores = lines.scores(lines.begin(deals, keys, play)[0].finish(recorded, later=lines.later))
    if view.auction:
        auction = view.auction.seen_from(view.seat)
    else:
        auction = auction_for_bury([lines.bid]).seen_from(-declarer)
    so_far = *(turn.attempted for turn in view.history), as_cards(view, play[0])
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
