"""Files of deal records: written and read as streams, and replayed under the rules."""

import re
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from io import StringIO
from typing import TextIO

from baopen.cards import SEATS
from baopen.errors import InputError
from baopen.files.reading import Source, source_name, streamed_text
from baopen.files.writing import writing_text
from baopen.game.deal import Deal
from baopen.game.noted_deals import replay_noted
from baopen.game.partial_records import replay_partial
from baopen.game.record import DealRecord, NotedDeal, Record
from baopen.game.record_parsing import in_key, in_play, parse_record
from baopen.game.record_stream import RecordStream
from baopen.game.replay import DealError, Replay
from baopen.game.typed_deals import read_typed_deals
from baopen.messages import Message
from baopen.notation.deal_notes import is_key_line
from baopen.notation.marks import FENCE
from baopen.notation.noted_plays import PlayError
from baopen.rules import Rules, checked_rules

_BEGINS_AS_JSON = re.compile(rf"[\s\ufeff]*(?:{FENCE.pattern}\s*)?([{{\[]|\Z)")


def write_records(path: Source, records: Iterable[Record]) -> int:
    """Write records as they come, and return how many. The file appears only when it is complete."""
    count = 0
    with recording(path) as write:
        for record in records:
            write(record)
            count += 1
    return count


@contextmanager
def recording(path: Source) -> Iterator[Callable[[Record], object]]:
    """A function that writes one record. The file appears when the block ends."""
    with writing_text(path) as stream:
        yield lambda record: stream.write(record.to_json() + "\n")


def read_records(source: Source, rules: Rules | None = None) -> Iterator[Replay]:
    """Read and check a file's records or typed deals one by one, stopping with an error at a broken one.

    `rules` are for the deals that name none.
    """
    with closing(replays_and_errors(source, rules)) as deals:
        yield from map(_sound, deals)


def replays_and_errors(
    source: Source, rules: Rules | None = None
) -> Generator[Replay | DealError, None, None]:
    """`read_records`, but a faulty deal gives its error, and the reading goes on."""
    with streamed_text(source) as (text, beginning):
        yield from _read(text, beginning, source_name(source), rules)


def parse_records(text: str, name: Message | str, rules: Rules | None = None) -> Iterator[Replay | DealError]:
    """`replays_and_errors` for a text in memory, which errors call by `name`."""
    return _read(StringIO(text.removeprefix("\N{BYTE ORDER MARK}"), newline=None), text, name, rules)


def deal_numbered(
    number: int, replays: Iterable[Replay | DealError], name: Message | str, *, forgive: bool = False
) -> Replay:
    """Finds a deal, counting from 1, and reads no further. An error calls the deals by `name`.

    To `forgive` a revoke is to end the replay before it.
    """
    count = 0
    for count, replay in enumerate(replays, 1):
        if count == number:
            return replay.up_to_revoke() if forgive and isinstance(replay, DealError) else _sound(replay)
    raise InputError("replay.no_such_deal", number=number, file=name, count=count)


def _sound(deal: Replay | DealError) -> Replay:
    if isinstance(deal, DealError):
        raise deal
    return deal


def _is_json(beginning: str) -> bool:
    """The title of a typed deal may begin with a square bracket too."""
    start = _BEGINS_AS_JSON.match(beginning)
    return bool(start) and not (
        start and start[1] == "[" and any(map(is_key_line, beginning.splitlines()[:20]))
    )


def _read(
    text: TextIO, beginning: str, name: Message | str, rules: Rules | None
) -> Iterator[Replay | DealError]:
    read, empty = _read_json if _is_json(beginning) else read_typed_deals, True
    for replay in read(text, name, checked_rules(rules)):
        empty = False
        yield replay
    if empty:
        raise InputError("record.no_records", file=name)


def _read_json(text: TextIO, name: Message | str, rules: Rules) -> Iterator[Replay | DealError]:
    def replayed(value: str, line: int, *, forgive: bool = False) -> Replay:
        return replay_record(parse_record(value, rules), line, forgive=forgive)

    for found in RecordStream(text, name).with_errors():
        if isinstance(found, InputError):
            yield DealError(found.key, **found.arguments)
            continue
        line, value = found
        try:
            yield replayed(value, line)
        except InputError as error:
            faulty = DealError("files.in_line", file=name, line=line, problem=error.message)
            yield faulty.with_revoke(partial(replayed, value, line, forgive=True))


def replay_record(record: Record | NotedDeal, line: int, *, forgive: bool = False) -> Replay:
    """Check a record of any kind. To `forgive` a revoke in a partial one is to end the replay before it."""
    if isinstance(record, DealRecord):
        return Replay(line, record, check_record(record))
    try:
        if isinstance(record, NotedDeal):
            return replay_noted(record, line, forgive=forgive)
        if record.noted:
            return replay_noted(record.noted, line, forgive=forgive)
        return replay_partial(record, line, forgive=forgive)
    except PlayError as error:
        raise in_key("plays", error) from None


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
