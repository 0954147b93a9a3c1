"""Which trump, and which 8 cards?"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Unpack

import numpy as np

from baopen.advice.bury.candidates import ONCE, TRUMP, BuryCandidates, Candidates, cards_of, without_repeats
from baopen.advice.bury.evaluator import (
    CHOOSING,
    STREAM,
    TESTING,
    BuryEvaluator,
    BuryFigures,
    figure_chunks,
    measure,
)
from baopen.advice.bury.leads import compare_leads
from baopen.advice.bury.reasons import describe
from baopen.advice.bury.search import BurySearch
from baopen.advice.hidden_hands import HiddenHands
from baopen.advice.remarks import FEWEST_SOUND_DEALS, auction_cautions, sample_cautions
from baopen.advice.results import BuryAdvice, seat_calls
from baopen.advice.sample_records import first_records, record_deal, records_wanted
from baopen.cards import HAND_SIZE, KITTY_SIZE, SUITS, Cards
from baopen.engine.dealing import KITTY
from baopen.errors import InputError
from baopen.game.auction import USER, Auction, auction_for_bury, declared_bid
from baopen.game.record import DealRecord
from baopen.limits import MAX_CHOICES, MAX_TRIES
from baopen.messages import message
from baopen.notation import card_warnings, check_own_bid, parse_calls, parse_count, parse_exactly, parse_suit
from baopen.notation.facts import Given, parse_facts
from baopen.players.claims import is_lay_down
from baopen.simulation.intervals import Estimate
from baopen.simulation.runner import Chunk, Runner
from baopen.simulation.settings import RunInfo, RunOptions, start_run

BURY_DEALS = 180_000
USUAL_CHOICES = 4
SEARCH_SHARE, LEADS_SHARE = 0.5, 0.1  # The rest gives the usual five buries over 14,000 fresh deals each
# Finding trumps for the user's own buries is paid for by the figures, so the search is the same without them.
TRY_SHARE, ALL_TRIES_SHARE = 0.025, 0.15
TriedBury = str | Cards | tuple[str, str | Cards]


@dataclass(frozen=True)
class Try:
    """A bury of the user's own; without a trump, its best one is to be found."""

    trump: int | None
    bury: Cards


def read_trump(trump: str | None) -> int | None:
    return None if trump is None else SUITS.index(parse_suit(trump))


def read_cards_and_kitty(cards: str | Cards, kitty: str | Cards | None) -> tuple[Cards, Cards | None]:
    """All 33 cards, and those of them that came from the kitty if that is known."""
    if kitty is None:
        return parse_exactly(cards, HAND_SIZE + KITTY_SIZE, message("advice.the_hand_and_kitty")), None
    hand = parse_exactly(cards, HAND_SIZE, message("advice.the_hand_beside_kitty"))
    taken = parse_exactly(kitty, KITTY_SIZE, message("advice.the_kitty"))
    for card in taken:
        if hand.count(card) + taken.count(card) > 2:
            raise InputError("advice.third_copy", card=card, held=hand.count(card), taken=taken.count(card))
    return hand + taken, taken


def read_tries(tries: Iterable[TriedBury], cards: Cards, trump: int | None) -> list[Try]:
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
        read.append(Try(trump if suit is None else read_trump(suit), bury))
    return read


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
    **options: Unpack[RunOptions],
) -> BuryAdvice:
    """Search for the `top` different choices of trump and bury from 33 `cards`, or from 25 and the `kitty`.

    The bid is the last of the `auction`, or `bid`, or 100. Each of `tries` is 8 cards, scored under
    `trump` or else its best trump, or a pair of a trump and 8 cards. `given` are facts about the other
    hands. `records` asks for that many of the deals played with the first choice.
    """
    held, taken = read_cards_and_kitty(cards, kitty)
    named = read_trump(trump)
    check_own_bid(auction)
    calls = parse_calls(() if auction is None else auction)
    finished = auction_for_bury(calls) if calls else Auction()
    won_at = declared_bid(finished, bid)
    attempts = read_tries(tries, held, named)
    top = USUAL_CHOICES if top is None else parse_count(top, 1, MAX_CHOICES)
    facts = parse_facts(given)
    records = records_wanted(records)

    with start_run(options, BURY_DEALS) as (settings, runner):
        evaluator = BuryEvaluator(HiddenHands.after(finished, held, settings, facts), won_at)
        generator = BuryCandidates(settings.player, held, settings.rules)
        builtin = generator.own(named)
        search = BurySearch.run(evaluator, runner, generator, named, int(SEARCH_SHARE * settings.deals))
        searched = len(without_repeats(search.model.played))
        # A tiny budget shows no more choices than it can play once each.
        room = min(top, settings.deals - runner.done - len(attempts) - 1)
        choices = search.best_plans(room) if room > 0 else builtin
        if settings.player.weights and is_lay_down(*held.planes, int(builtin[0, TRUMP])):
            choices = without_repeats(builtin, choices)[: len(choices)]
        tried = list(_with_trumps(attempts, search, choices, settings.deals))
        buries = without_repeats(choices, *tried, builtin)
        first = choices[0]
        leads = compare_leads(
            evaluator, int(first[TRUMP]), cards_of(first), int(LEADS_SHARE * settings.deals), runner
        )
        figures, played = _measure_all(evaluator, runner, buries)

    buries, figures = _plain_first(buries, figures, builtin)
    choices = buries[: len(choices)]
    shown = {
        tuple(row): describe(held, buries, figures, i, len(choices), won_at) for i, row in enumerate(buries)
    }
    safer, safer_by = _safer(figures)
    effective = round(figures.score.effective_size(0))
    warnings = [*card_warnings(cards), *card_warnings(kitty or Cards()), *auction_cautions(evaluator.hidden)]
    warnings += sample_cautions(figures.dealt, effective)
    replayed = first_records(
        max(1, records),
        figure_chunks(len(buries), figures.dealt * len(buries)),
        partial(_records, evaluator, taken, choices[0]),
    )
    return BuryAdvice(
        cards=held,
        kitty=taken,
        bid=won_at,
        auction=seat_calls(finished),
        choices=tuple(shown[tuple(row)] for row in choices),
        tried=tuple(shown[tuple(row)] for (row,) in tried),
        builtin=shown[tuple(builtin[0])],
        opening_lead=replayed[0].plays[0],
        leads=leads if (choices[0] == first).all() else (),
        safer=None if safer is None else shown[tuple(buries[safer])],
        safer_by=safer_by,
        searched=searched,
        effective_deals=effective,
        given=facts,
        run=RunInfo.of(settings, runner, played, warnings),
        records=replayed[:records],
    )


def _with_trumps(
    attempts: list[Try], search: BurySearch, choices: Candidates, budget: int
) -> Iterator[Candidates]:
    # A bury that is among the choices keeps the trump under which it ranks highest there.
    known = {cards_of(row): row[None] for row in choices[::-1]}
    for attempt in attempts:
        if attempt.trump is not None:
            yield np.array([[attempt.trump, *attempt.bury.planes]])
            continue
        if attempt.bury not in known:
            playouts = int(budget * min(TRY_SHARE, ALL_TRIES_SHARE / len(attempts)))
            known[attempt.bury] = search.best_trump(attempt.bury, playouts)
        yield known[attempt.bury]


def _measure_all(evaluator: BuryEvaluator, runner: Runner, buries: Candidates) -> tuple[BuryFigures, int]:
    """The figures from the rest of the budget, and the playouts of the whole run."""
    chunks = figure_chunks(len(buries), evaluator.hidden.settings.deals - runner.done)
    if runner.cancelled:
        # The search's own figures would flatter its choices, so one batch of fresh deals is played anyway.
        batch = next(chunks)
        return measure(evaluator, buries, batch), runner.done + batch.deals
    return runner.tally(partial(measure, evaluator, buries), chunks), runner.done


def _plain_first(
    buries: Candidates, figures: BuryFigures, builtin: Candidates
) -> tuple[Candidates, BuryFigures]:
    """The player's own bury changes places with the first, if they scored the same on every deal.

    The figures of the two are then equal, so those deals select nothing.
    """
    own = buries.tolist().index(builtin[0].tolist())
    if figures.dealt < FEWEST_SOUND_DEALS or figures.gap.wwxx[own] > 0:
        return buries, figures
    order = np.arange(len(buries))
    order[[0, own]] = own, 0
    return buries[order], figures.reordered(order)


def _safer(figures: BuryFigures) -> tuple[int, Estimate] | tuple[None, None]:
    """The other column that makes the bid most often on some deals, and its gain on the rest, if clear."""
    gaps = figures.make_gap.means[1:, CHOOSING]
    if not len(gaps):
        return None, None
    column = 1 + int(gaps.argmin())
    gain = figures.make_gap.estimate((column, TESTING)).times(-1)
    return (column, gain) if gain.clearly_positive else (None, None)


def _records(
    evaluator: BuryEvaluator, kitty: Cards | None, choice: Candidates, chunk: Chunk
) -> Iterator[DealRecord]:
    hidden = evaluator.hidden
    deals = hidden.draw(STREAM, chunk)
    if kitty is not None:
        deals.cards[:, USER], deals.cards[:, KITTY] = (hidden.known - kitty).planes, kitty.planes
    auction = hidden.auction if hidden.auction.finished else auction_for_bury([evaluator.bid])
    for index in range(chunk.count):
        yield record_deal(hidden.settings, deals, index, auction, (int(choice[TRUMP]), choice[ONCE:]))
