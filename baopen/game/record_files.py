"""Files of deal records, one a line: written and read as streams, and replayed under the rules."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from baopen.cards import SEATS
from baopen.errors import InputError
from baopen.files import Source, read_lines, source_name, writing_text
from baopen.game.deal import Deal
from baopen.game.record import DealRecord
from baopen.game.record_parsing import in_key, in_play, parse_record


@dataclass(frozen=True)
class Replay:
    """A record that holds under the rules, with its deal played to the end (None if all four passed)."""

    line: int
    record: DealRecord
    deal: Deal | None


def write_records(path: Source, records: Iterable[DealRecord]) -> int:
    """Write records as they come, and return how many. The file appears only when it is complete."""
    count = 0
    with writing_text(path) as stream:
        for record in records:
            stream.write(record.to_json() + "\n")
            count += 1
    return count


def read_records(source: Source) -> Iterator[Replay]:
    """Read and check the records of a file one by one, stopping with an error at the first broken one."""
    empty = True
    for number, line in read_lines(source):
        if not line.strip():
            continue
        try:
            record = parse_record(line)
            deal = check_record(record)
        except InputError as error:
            raise InputError(
                "files.in_line", file=source_name(source), line=number, problem=error.message
            ) from None
        empty = False
        yield Replay(number, record, deal)
    if empty:
        raise InputError("record.no_records", file=source_name(source))


def check_record(record: DealRecord) -> Deal | None:
    """Replay a record: each play must be legal, the last must end the deal, and the score must follow."""
    if record.declarer is None or record.bid is None or record.trump is None or record.bury is None:
        return None
    deal = Deal(
        record.hands, record.kitty, record.declarer, record.bid, record.trump, record.bury, record.rules
    )
    for index, play in enumerate(record.plays):
        if deal.finished:
            raise in_key("plays", InputError("record.plays_left_over", count=len(record.plays), needed=index))
        try:
            deal.play(play)
        except InputError as error:
            raise in_key("plays", in_play(index, error)) from None
    if not deal.finished:
        trick = len(record.plays) // SEATS + 1
        raise in_key("plays", InputError("record.plays_unfinished", trick=trick, seat=deal.turn))
    if deal.score != record.score:
        raise in_key("score", InputError("record.wrong_score", found=record.score, score=deal.score))
    return deal
