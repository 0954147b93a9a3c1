"""Answers, tables and calls, in the words of the terminal. Cards go as their names, in groups."""

from collections.abc import Sequence

from baopen.advice.results import Advice, BidAdvice, BuryAdvice
from baopen.cards import SEATS, Cards
from baopen.game.auction import Auction
from baopen.game.record import DealRecord
from baopen.store.deals import Ending
from baopen_reports.wording import summarize
from baopen_reports.wording.cards import fans
from baopen_reports.wording.phrases import TextRow, TextTable, Voice, warnings_in_words
from baopen_reports.wording.play import seat_label, verdicts_on_tries
from baopen_web.replies import Json


def shown_answer(advice: Advice, say: Voice) -> Json:
    summary = summarize(advice, say)
    return {
        "headline": summary.headline,
        "pick": summary.pick and shown_cards(summary.pick, None, say),
        "remarks": summary.remarks,
        "details": summary.details,
        "hands": [shown_pile(label, cards, summary.trump, say) for label, cards in summary.hands],
        "warnings": warnings_in_words(advice.run, say),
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


def shown_auction(auction: Auction, say: Voice) -> Json:
    calls = [
        {"seat": seat, "call": str(call), "words": say.ceiling(call if isinstance(call, int) else None)}
        for seat, call in zip(auction.callers, auction.calls, strict=True)
    ]
    return {"calls": calls, "turn": auction.turn, "openBids": auction.open_bids}


def shown_cards(cards: Cards, trump: str | None, say: Voice) -> Json:
    return {
        "groups": [[face.card for face in fan] for fan in fans(cards, say, trump)],
        "trumps": list(cards.in_suit(None, trump)) if trump else [],
    }
