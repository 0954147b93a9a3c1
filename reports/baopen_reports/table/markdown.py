"""The table as Markdown, to be read beside its charts."""

import re
from collections.abc import Iterable

from baopen.advice.table.result import BidTable
from baopen.rules import LOWEST_BID
from baopen_reports.wording import count
from baopen_reports.wording import kinds as by_kind
from baopen_reports.wording.figures import percent, signed
from baopen_reports.wording.games import winning_bids_table
from baopen_reports.wording.phrases import Voice, chances_table, footer, warnings_in_words
from baopen_reports.wording.summary import TextTable
from baopen_reports.wording.table import commonest, summarize_table, thin_note

MAX_KINDS = 150
BIDS_SHOWN = (85, 100, 110, 120, 130, 140, 150, 175)
_SPECIAL = re.compile(r"[\\`*_\[\]|$~&]|<(?!\d)")


def markdown_text(table: BidTable, say: Voice) -> str:
    summary = summarize_table(table, say)
    kinds = commonest(table.kinds, MAX_KINDS)
    notes = [say("findings.against_random", lowest=LOWEST_BID), thin_note(say)]
    if len(kinds) < len(table.kinds):
        notes.append(say("pages.commonest_only", shown=len(kinds), kinds=len(table.kinds)))
    blocks = [
        f"# {say('pages.table_title')}",
        *[f"**{say('charts.partial')}**"] * table.run.partial,
        f"**{_escaped(summary.headline)}**",
        "\n".join(f"- {_escaped(remark)}" for remark in summary.remarks),
        f"![{say('charts.break_even')}](break_even.png)",
        _escaped(say.sentences(*notes)),
        f"![{say('charts.make_by_hand')}](make_rate.png)",
        _table(
            by_kind.by_bid_table(say("pages.make_rates"), kinds, BIDS_SHOWN, lambda at: percent(at.make), say)
        ),
        _table(
            by_kind.by_bid_table(say("pages.scores"), kinds, BIDS_SHOWN, lambda at: signed(at.score), say)
        ),
        _table(by_kind.ceilings_table(kinds, say)),
        _table(winning_bids_table(table.auctions, say)),
        f"![{say('charts.winning_shares')}](winning_bids.png)",
        _table(chances_table(table.overall.chances, say)),
        f"![{say('answers.score')}](scores.png)",
        f"## {say('pages.count_title')}",
        say.sentences(*say.each("pages.count_lead", "pages.count_use")),
        _table(count.weights_table(table.count.weights, say), "###"),
        _table(count.ladder_table(table.count, say), "###"),
        f"### {say('pages.count_example')}",
        f"`{count.EXAMPLE_HAND}`",
        _escaped(count.worked_example(table, say)),
        _escaped(count.count_measure(table.count, say)),
        f"## {say('pages.method')}",
        *map(_escaped, warnings_in_words(table.run, say)),
        *map(_escaped, footer(table.run, say, in_words=True)),
        f"baopen {table.run.version}",
    ]
    return "\n\n".join(blocks) + "\n"


def _table(table: TextTable, heading: str = "##") -> str:
    def line(cells: Iterable[object]) -> str:
        return "| " + " | ".join(_escaped(str(cell)) for cell in cells) + " |"

    rows = [
        (f"{row.cells[0]} ({row.note})", *row.cells[1:]) if row.note else row.cells
        for row in table.all_rows or table.rows
    ]
    rule = "|:--|" + "--:|" * (len(table.columns) - 1)
    lines = [
        f"{heading} {table.title}",
        "",
        line(table.columns),
        rule,
        *map(line, rows),
        "",
        _escaped(table.note),
    ]
    return "\n".join(lines).rstrip()


def _escaped(words: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", words)
