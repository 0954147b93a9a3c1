"""Deals as a player writes them down, read into checked records."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import TextIO, TypeVar

from baopen.cards import HAND_SIZE, SEATS
from baopen.errors import InputError
from baopen.files.reading import checked_lines
from baopen.game.auction import auction_as_told, declared_bid
from baopen.game.partial_records import PartError, replay_partial
from baopen.game.record import PartialRecord
from baopen.game.replay import Replay
from baopen.game.seen_plays import PlayError
from baopen.messages import LANGUAGES, Message, text
from baopen.notation import Play, parse_bury, parse_cards, parse_kitty, parse_plays, parse_seat, parse_suit
from baopen.notation.deal_notes import DealNotes, Line, LineError, key_name, split_deals
from baopen.notation.typed import checked_text, fold
from baopen.rules import Rules
from baopen.rules_file import with_settings

_T = TypeVar("_T")
_NOT_KNOWN = ("", "?", "-", "unknown", "不知道", "不详", "不詳")
_BETWEEN_SETTINGS = re.compile(r"[\s,;、]+")


def read_typed_deals(stream: TextIO, name: Message | str, rules: Rules) -> Iterator[Replay]:
    """Reads and checks the deals of a text one by one. `rules` are for those that name none."""
    try:
        for notes in split_deals(checked_lines(stream, name)):
            yield _replay(notes, rules)
    except LineError as error:
        raise InputError("files.in_line", file=name, line=error.line, problem=error.message) from None


def _replay(notes: DealNotes, rules: Rules) -> Replay:
    record, hand = _record(notes, rules), _optional(notes, "hand", parse_cards)
    try:
        replay = replay_partial(record, notes.first_line, hand)
    except PlayError as error:
        line = notes.tricks[error.index // SEATS].number
        raise LineError(error.key, line, **error.arguments) from None
    except PartError as error:
        raise _in_key(notes, error.part, error.problem) from None
    if hand is None and replay.deal is None:
        line = notes.tricks[-1].number if notes.tricks else notes.first_line
        left = SEATS * HAND_SIZE - sum(len(play.stood) for play in record.plays)
        raise LineError("typed_deal.hand_needed", line, count=left)
    return replay


def _record(notes: DealNotes, rules: Rules) -> PartialRecord:
    declarer = _required(notes, "declarer", parse_seat)
    auction = _optional(notes, "auction", partial(auction_as_told, declarer))
    bid = (_optional if auction else _required)(notes, "bid", partial(declared_bid, auction))
    return PartialRecord(
        rules=_optional(notes, "rules", _rules) or rules,
        hands=(None,) * SEATS,
        kitty=_optional(notes, "kitty", parse_kitty),
        first_bidder=auction.first_bidder if auction else None,
        auction=auction.calls if auction else None,
        declarer=declarer,
        bid=declared_bid(auction, bid),
        trump=_required(notes, "trump", parse_suit),
        bury=_optional(notes, "bury", parse_bury),
        plays=_plays(notes.tricks),
    )


def _optional(notes: DealNotes, key: str, parse: Callable[[str], _T]) -> _T | None:
    if key not in notes.values or fold(notes.values[key].text).strip() in _NOT_KNOWN:
        return None
    try:
        return parse(notes.values[key].text)
    except InputError as error:
        raise _in_key(notes, key, error.message) from None


def _required(notes: DealNotes, key: str, parse: Callable[[str], _T]) -> _T:
    if (value := _optional(notes, key, parse)) is None:
        raise LineError("typed_deal.missing_key", _line_of(notes, key), name=key_name(key))
    return value


def _in_key(notes: DealNotes, key: str, problem: Message) -> LineError:
    return LineError("record.in_key", _line_of(notes, key), name=key_name(key), problem=problem)


def _line_of(notes: DealNotes, key: str) -> int:
    return notes.values[key].number if key in notes.values else notes.first_line


def _rules(value: str) -> Rules:
    """The standard rules, changed by settings as `--rule` takes them."""
    settings = _BETWEEN_SETTINGS.split("=".join(map(str.strip, fold(checked_text(value)).split("="))))
    standard = ("", *(text("typed_deal.standard_rules", lang) for lang in LANGUAGES))
    return with_settings(Rules(), (setting for setting in settings if setting not in standard))


def _plays(tricks: list[Line]) -> tuple[Play, ...]:
    plays: list[Play] = []
    for earlier, line in enumerate(tricks):
        try:
            trick = parse_plays(line.text, first_trick=earlier + 1)
        except InputError as error:
            raise LineError(error.key, line.number, **error.arguments) from None
        if trick and len(plays) < SEATS * earlier:
            short, count = divmod(len(plays), SEATS)
            raise LineError("typed_deal.not_four_plays", tricks[short].number, trick=short + 1, count=count)
        if len(trick) > SEATS:
            raise LineError("typed_deal.not_four_plays", line.number, trick=earlier + 1, count=len(trick))
        plays += trick
    return tuple(plays)
