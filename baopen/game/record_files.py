"""Files of deal records: written and read as streams, and replayed under the rules."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from baopen.cards import SEATS
from baopen.errors import InputError
from baopen.files import Source, source_name, writing_text
from baopen.files.reading import streamed_text
from baopen.game.deal import Deal
from baopen.game.record import DealRecord
from baopen.game.record_parsing import in_key, in_play, parse_record
from baopen.game.record_stream import RecordStream
from baopen.game.replay import Replay


def write_records(path: Source, records: Iterable[DealRecord]) -> int:
    """Write records as they come, and return how many. The file appears only when it is complete."""
    count = 0
    with recording(path) as write:
        for record in records:
            write(record)
            count += 1
    return count


@contextmanager
def recording(path: Source) -> Iterator[Callable[[DealRecord], object]]:
    """A function that writes one record. The file appears when the block ends."""
    with writing_text(path) as stream:
        yield lambda record: stream.write(record.to_json() + "\n")


def read_records(source: Source) -> Iterator[Replay]:
    """Read and check the records of a file one by one, stopping with an error at the first broken one."""
    name, empty = source_name(source), True
    with streamed_text(source) as text:
        for line, value in RecordStream(text, name):
            try:
                record = parse_record(value)
                deal = check_record(record)
            except InputError as error:
                raise InputError("files.in_line", file=name, line=line, problem=error.message) from None
            empty = False
            yield Replay(line, record, deal)
    if empty:
        raise InputError("record.no_records", file=name)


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
            seated = InputError(error.key, **error.arguments, declarer=deal.declarer)
            raise in_key("plays", in_play(index, seated)) from None
    if not deal.finished:
        trick = len(record.plays) // SEATS + 1
        unfinished = InputError(
            "record.plays_unfinished", trick=trick, seat=deal.turn, declarer=deal.declarer
        )
        raise in_key("plays", unfinished)
    if deal.score != record.score:
        raise in_key("score", InputError("record.wrong_score", found=record.score, score=deal.score))
    return deal
