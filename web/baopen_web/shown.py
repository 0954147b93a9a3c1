"""What the browser is sent, as JSON in the language of the request. Cards go as their names, in groups.

A position's cards all come from one seat's `View`, so no hidden one can be sent.
"""

from collections.abc import Iterable, Sequence

from baopen.advice.play.reasons import count_cards
from baopen.advice.results import Advice, BidAdvice, BuryAdvice
from baopen.cards import HAND_SIZE, SEATS, SMALL_RANKS, SUITS, Cards
from baopen.game.auction import USER, Auction, seat_in_prose
from baopen.game.card_play import CardPlay, played_by, trick_of
from baopen.game.game import Deal
from baopen.game.progress import DealInProgress
from baopen.game.record import DealRecord
from baopen.game.refusals import side_suit
from baopen.game.view import View
from baopen.notation import Play
from baopen.store.deals import Ending
from baopen_reports.wording import phrases, summarize
from baopen_reports.wording.cards import fans
from baopen_reports.wording.phrases import TextRow, TextTable, Voice, exact_score
from baopen_reports.wording.play import seat_label, suit_label, verdicts_on_tries
from baopen_reports.wording.replay import failed_throw, scoring_lines
from baopen_web.replies import Json


def shown_answer(advice: Advice, say: Voice) -> Json:
    summary = summarize(advice, say)
    return {
        "headline": summary.headline,
        "pick": summary.pick and shown_cards(summary.pick, None, say),
        "remarks": summary.remarks,
        "details": summary.details,
        "hands": [shown_pile(label, cards, summary.trump, say) for label, cards in summary.hands],
        "warnings": phrases.warnings_in_words(advice.run, say),
        "tables": [shown_table(table, summary.trump, say) for table in summary.tables],
        "footer": summary.footer,
        "choice": _choice(advice, say),
        "call": str(advice.call) if isinstance(advice, BidAdvice) else None,
        "verdicts": list(verdicts_on_tries(advice, say)) if isinstance(advice, BuryAdvice) else [],
    }


def seat_names(given: Sequence[str], say: Voice) -> list[str]:
    """A seat that was given no name is named from the user's."""
    return [given[seat] if given and given[seat] else seat_label(seat, False, say) for seat in range(SEATS)]


def contract_in_words(deal: Ending | DealRecord, say: Voice, names: Sequence[str] = ()) -> str:
    if deal.declarer is None:
        return say("web.passed_out")
    facts = {"seat": seat_names(names, say)[deal.declarer], "bid": deal.bid}
    if deal.trump:
        return say("web.contract", suit=say.suit(deal.trump), **facts)
    return say("web.bare_contract", **facts)


def shown_pile(label: str, cards: Cards, trump: str | None, say: Voice) -> Json:
    return {"label": label, "cards": shown_cards(cards, trump, say)}


def shown_table(table: TextTable, trump: str | None, say: Voice) -> Json:
    def shown_row(row: TextRow) -> Json:
        cells = [shown_cards(cell, trump, say) if isinstance(cell, Cards) else cell for cell in row.cells]
        return {"cells": cells, "best": row.best, "note": row.note}

    return {
        "title": table.title,
        "columns": table.columns,
        "rows": [*map(shown_row, table.rows)],
        "allRows": [*map(shown_row, table.all_rows)],
        "note": table.note,
    }


def _choice(advice: Advice, say: Voice) -> Json | None:
    """The advised cards, to be marked on the hand."""
    if isinstance(advice, BidAdvice):
        return None
    if isinstance(advice, BuryAdvice):
        trump, cards, hand = advice.best.trump, advice.best.bury, advice.best.bury + advice.best.kept
    else:
        trump, cards, hand = advice.trump, advice.best.cards, advice.hand
    return {"trump": trump, "cards": list(cards), "hand": shown_cards(hand, trump, say)}


def shown_cards(cards: Cards, trump: str | None, say: Voice) -> Json:
    return {
        "groups": [[face.card for face in fan] for fan in fans(cards, say, trump)],
        "trumps": list(cards.in_suit(None, trump)) if trump else [],
    }


def shown_position(view: View, say: Voice) -> Json:
    """`places` is the hand with its play to this trick, so that no card moves until the trick is over."""
    burying, auction = view.stage == "bury" and view.turn == USER, view.auction or Auction()
    calls = [
        {"seat": seat, "call": str(call), "words": say.ceiling(call if isinstance(call, int) else None)}
        for seat, call in zip(auction.callers, auction.calls, strict=True)
    ]
    return {
        "stage": view.stage,
        "turn": view.turn,
        "declarer": view.declarer,
        "seats": [seat_label(seat, seat == view.declarer, say) for seat in range(SEATS)],
        "names": seat_names((), say),
        "cardsLeft": [HAND_SIZE - len(played_by(seat, view.history)) for seat in range(SEATS)],
        "rules": phrases.rules_in_brief(view.rules, say, in_words=True),
        "trump": view.trump,
        "bid": view.bid,
        "points": _points_taken(view, say),
        "auction": {"calls": calls, "turn": auction.turn, "openBids": auction.open_bids},
        "hand": shown_cards(view.hand, view.trump, say),
        "places": shown_cards(view.hand + played_by(USER, view.on_table), view.trump, say),
        "handByTrump": {suit: shown_cards(view.hand, suit, say) for suit in SUITS if burying},
        "kitty": shown_cards(view.kitty, None, say) if burying else None,
        "trick": _last_trick(view, say) if view.history else None,
        "log": [{"seat": seat, "cards": list(stood)} for seat, _, stood in view.history],
        "bury": shown_pile(say("answers.bury"), view.bury, view.trump, say) if view.bury else None,
        "counter": _counter(view, say) if view.trump else None,
    }


def shown_open(deal: Deal, say: Voice) -> Json:
    """A position of a puzzle or of a finished deal, whose cards are no secret."""
    position = shown_position(deal.view(USER), say)
    buried = {"label": say("answers.bury"), "value": str(deal.buried.points)}
    return position | {
        "open": [shown_cards(hand, deal.trump, say) for hand in deal.hands],
        "places": position["hand"],
        "points": [position["points"][0], buried],
        "bury": shown_pile(say("answers.bury"), deal.buried, deal.trump, say),
        "counter": None,
    }


def _points_taken(view: View, say: Voice) -> list[Json]:
    if not view.trump:
        return []
    count = count_cards(view)
    sides = (
        (say("web.fact_declarer"), count.declarer_points, count.declarer_trump_points),
        (say("web.fact_defenders"), count.defender_points, count.defender_trump_points),
    )
    return [
        {"label": label, "value": str(points), "note": say("web.fact_trump_points", points=trump_points)}
        for label, points, trump_points in sides
    ]


def _last_trick(view: View, say: Voice) -> Json:
    """It may be under way."""
    start = (len(view.history) - 1) // SEATS * SEATS
    turns, trump = view.history[start:], str(view.trump)
    leader, attempted, lead = turns[0]
    trick, marks = CardPlay(leader, trump, view.rules), [say("replay.led")]
    for seat, _, stood in turns:
        trick.add_seen(Play(stood, stood))
        if seat != leader:
            ruffs = side_suit(lead, trump) and trick.winner_so_far() == seat and stood.in_suit(None, trump)
            marks.append(say("web.overruff" if any(marks[1:]) else "web.ruff") if ruffs else "")
    winning, points = trick.winner_so_far(), sum(turn.stood.points for turn in turns)
    is_over = len(turns) == SEATS
    failure = failed_throw(seat_in_prose(leader), attempted, lead, say, trump)
    outcome = say("web.trick_won", seat=seat_label(winning, False, say), points=points) if is_over else ""
    return {
        "number": trick_of(start),
        "plays": [
            {"seat": seat, "cards": shown_cards(stood, trump, say), "mark": mark}
            for (seat, _, stood), mark in zip(turns, marks, strict=True)
        ],
        "winning": winning,
        "winner": winning if is_over else None,
        "failure": failure,
        "outcome": outcome,
        "note": say.sentences(failure, outcome),
    }


def _counter(view: View, say: Voice) -> Json:
    """Counts only what is certain, as guesses belong to a hint."""
    title = say("playing.unseen" if view.declarer == USER else "playing.unseen_or_buried")
    table = TextTable(title, say.each("playing.suit", "web.cards", "playing.all_points", "web.highest"))
    for suit in count_cards(view).suits:
        table.add(suit_label(suit.suit, say), str(suit.cards), str(suit.points), suit.top)
    return shown_table(table, view.trump, say)


def shown_ending(
    progress: DealInProgress, ending: Ending, names: list[str], say: Voice, *remarks: str
) -> Json:
    """A deal that was closed with only its result has no arithmetic, and no cards to show."""
    replay, trump = progress.replay if progress.wanted is None else None, ending.trump
    deal, assumed = (replay.deal, replay.assumed) if replay else (None, ())

    def shown(label: str, cards: Cards, guessed: Iterable[str] = ()) -> Json:
        pile = shown_pile(label, cards, trump, say)
        pile["cards"]["guessed"] = list(guessed)
        return pile

    piles = [shown(say("answers.kitty"), progress.kitty)] if progress.kitty and deal else []
    if deal:
        # A defender knows the bury only as what nobody played, so an x leaves its suit's small cards open.
        suits = {card[0] for one in assumed for card in one.cards if ending.declarer != USER}
        guessed = (card for card in deal.bury if card[0] in suits and card[1] in SMALL_RANKS)
        piles.append(shown(say("answers.bury"), deal.bury, guessed))
    is_over = progress.wanted is None
    hands = [shown(names[seat], hand) for seat, hand in enumerate(progress.hands) if hand and is_over]
    return {
        "headline": say("web.your_result", account=exact_score(ending.account)),
        "account": ending.account,
        "remarks": [contract_in_words(ending, say, names), *remarks],
        "lastTrick": deal and say("web.bury_saved" if deal.outcome.last_trick else "web.bury_taken"),
        "piles": piles,
        "hands": hands,
        "scoring": scoring_lines(deal, progress.record(), say) if deal else (),
    }
