"""Any answer, in the words that the terminal and the reports use."""

from baopen.advice.results import BidAdvice, BuryAdvice, PlayAdvice
from baopen.cards import Cards
from baopen_reports.wording import Row, Table, summarize
from baopen_reports.wording.phrases import Voice, warnings_in_words
from baopen_web.replies import Json
from baopen_web.shown.cards import shown_cards


def shown_answer(advice: BidAdvice | BuryAdvice | PlayAdvice, say: Voice) -> Json:
    summary = summarize(advice, say)
    return {
        "headline": summary.headline,
        "pick": summary.pick and shown_cards(summary.pick, None, say),
        "remarks": summary.remarks,
        "hands": [shown_pile(label, cards, summary.trump, say) for label, cards in summary.hands],
        "warnings": warnings_in_words(advice.run, say),
        "tables": [shown_table(table, summary.trump, say) for table in summary.tables],
        "footer": summary.footer,
        "choice": _choice(advice, say),
    }


def shown_pile(label: str, cards: Cards, trump: str | None, say: Voice) -> Json:
    return {"label": label, "cards": shown_cards(cards, trump, say)}


def shown_table(table: Table, trump: str | None, say: Voice) -> Json:
    def shown_row(row: Row) -> Json:
        cells = [shown_cards(cell, trump, say) if isinstance(cell, Cards) else cell for cell in row.cells]
        return {"cells": cells, "best": row.best, "note": row.note}

    return {
        "title": table.title,
        "columns": table.columns,
        "rows": [*map(shown_row, table.rows)],
        "allRows": [*map(shown_row, table.all_rows)],
        "note": table.note,
    }


def _choice(advice: BidAdvice | BuryAdvice | PlayAdvice, say: Voice) -> Json | None:
    """The advised cards, to be marked on the hand."""
    if isinstance(advice, BidAdvice):
        return None
    if isinstance(advice, BuryAdvice):
        trump, cards, hand = advice.best.trump, advice.best.bury, advice.best.bury + advice.best.kept
    else:
        trump, cards, hand = advice.trump, advice.best.cards, advice.hand
    return {"trump": trump, "cards": list(cards), "hand": shown_cards(hand, trump, say)}
