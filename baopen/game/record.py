"""The record of a deal, which is plain data, and its line of JSON. `replay` checks the plays."""

import json
import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache, partial
from types import NoneType
from typing import Any, TypeVar

from baopen.cards import DECK, HAND_SIZE, KITTY_SIZE, SEATS, Cards, texts_of
from baopen.engine.scoring import (
    ALL_POINTS,
    ALL_TRUMP_POINTS_BONUS,
    HALF_SLAM_SCORE,
    NO_POINTS_SCORE,
    NO_TRUMP_POINTS_PENALTY,
    SLAM_SCORE,
)
from baopen.errors import InputError
from baopen.files.reading import check_nesting
from baopen.game.auction import USER, Auction, auction_as_told, declared_bid
from baopen.game.card_play import forcible_parts, trick_of
from baopen.messages import Message, message
from baopen.notation import Call, Play, parse_bid, parse_calls, parse_cards, parse_exactly, parse_suit
from baopen.notation.cards import canonical_plays, parse_pile
from baopen.notation.noted_plays import read_stored
from baopen.notation.plays import parse_play
from baopen.quoting import quoted
from baopen.rules import Rules, checked_rules
from baopen.store.formats import NOTED_DEAL, PARTIAL_DEAL, WHOLE_DEAL

_T = TypeVar("_T")
_Entries = Mapping[str, object]
_KEYS_OF_PLAYED_DEAL = ("bid", "trump", "bury", "plays", "score")
_HANDS = [message("play.hand_of", seat=seat) for seat in range(SEATS)]
_THE_KITTY, _THE_BURY = message("play.the_kitty"), message("play.the_bury")
_ENCODER = json.JSONEncoder(check_circular=False)
_WHOLE_NUMBER = re.compile(r"\s*([+-]?[0-9]{1,9})(?:\.0+)?\s*")
_shared_auction = lru_cache(4096)(Auction)  # Few auctions are common.


@dataclass(frozen=True)
class DealRecord:
    """What happened in a deal. A part that is not known is None, and so is the `declarer` if all four passed.

    The `plays` of a whole record are the cards attempted, since the four hands tell what stood. Those of any
    other record are `Play`s. Without the `kitty`, the declarer's hand is the 25 cards kept after the bury.
    A record whose x's were filled in keeps the note as `noted`, and is written as that.
    """

    rules: Rules
    hands: tuple[Cards | None, ...]
    kitty: Cards | None
    first_bidder: int | None
    auction: tuple[Call, ...] | None
    declarer: int | None = None
    bid: int | None = None
    trump: str | None = None
    bury: Cards | None = None
    plays: tuple[Cards | Play, ...] = ()
    score: int | None = None
    noted: "Note | None" = None

    @property
    def is_whole(self) -> bool:
        """Whether the deal is finished, and nothing about it is unknown."""
        is_finished = self.declarer is None or self.score is not None
        is_known = NoneType not in map(type, (*self.hands, self.kitty, self.auction))
        return is_finished and is_known and not (self.plays and isinstance(self.plays[0], Play))

    @property
    def bidding(self) -> Auction | None:
        if self.auction is None or self.first_bidder is None:
            return None
        return _shared_auction(self.auction, self.first_bidder)

    def to_dict(self) -> dict[str, object]:
        if self.noted:
            return self.noted.to_dict()
        kind = NOTED_DEAL if isinstance(self, Note) else WHOLE_DEAL if self.is_whole else PARTIAL_DEAL
        dealt: dict[str, object] = {
            "format": kind.name,
            "rules": self.rules.changes(),
            "hands": [*map(_text, self.hands)],
            "kitty": _text(self.kitty),
            "first_bidder": self.first_bidder,
            "auction": None if self.auction is None else list(self.auction),
            "declarer": self.declarer,
        }
        if self.declarer is None:
            return dealt
        return dealt | {
            "bid": self.bid,
            "trump": self.trump,
            "bury": _text(self.bury),
            "plays": texts_of(self.plays),
            "score": self.score,
        }

    def to_json(self) -> str:
        """One line, without its line end."""
        return _ENCODER.encode(self.to_dict())


@dataclass(frozen=True, kw_only=True)
class Note(DealRecord):
    """A record as a player wrote it down. It may have x's, names, or a score although its plays stop early.

    The first of the `hands` is the user's, in any form that a typed deal allows.
    """

    declarer: int
    bid: int
    trump: str
    plays: tuple[Play, ...] = ()

    @property
    def has_small(self) -> bool:
        piles = *self.hands, self.kitty, self.bury
        return any(pile.small for pile in piles if pile) or any(play.has_small for play in self.plays)

    @property
    def is_finished(self) -> bool:
        return sum(len(play.stood) for play in self.plays) >= SEATS * HAND_SIZE


def _text(cards: Cards | None) -> str | None:
    return None if cards is None else str(cards)


def check_score(score: int, bid: int, rules: Rules) -> int:
    """Refuses a score that no row of the score table gives at this bid."""
    before_bid = score + bid * rules.special_scores_subtract_bid
    is_special = before_bid in (SLAM_SCORE, HALF_SLAM_SCORE, NO_POINTS_SCORE)
    is_ordinary = -NO_TRUMP_POINTS_PENALTY < score + bid <= ALL_POINTS + ALL_TRUMP_POINTS_BONUS
    if score % 5 or not (is_special or is_ordinary):
        raise InputError("notes.no_such_score", score=score, bid=bid)
    return score


def parse_record(line: str, rules: Rules | None = None) -> DealRecord:
    """Reads one record, and checks all but its plays and bury. `rules` stand in for unknown ones."""
    entries = _parse_json(line)
    kind = _read_key(entries, "format", _format)
    is_whole, is_note = kind == WHOLE_DEAL.name, kind == NOTED_DEAL.name
    read = partial(_read_key, entries)

    def read_part(key: str, parse: Callable[..., _T]) -> _T | None:
        """A part that only a whole record must know."""
        return _read_key(entries, key, lambda value: parse(value) if is_whole or value is not None else None)

    rules = read_part("rules", Rules.from_dict) or checked_rules(rules)
    auction: Auction | None
    if is_whole:
        auction = read("auction", partial(_finished_auction, read("first_bidder", _seat)))
        declarer = read("declarer", partial(_declarer, auction))
    else:
        auction = read_part("auction", partial(auction_as_told, declarer := read("declarer", _seat)))
    first_bidder = read_part("first_bidder", partial(_first_bidder, auction))
    trump = "" if declarer is None else read("trump", parse_suit)

    def pile(what: Message, size: int, value: str, is_users_hand: bool = False) -> Cards:
        if is_note:
            return parse_pile(value, trump, what, None if is_users_hand else size)
        return parse_exactly(value, size, what)

    def hands(value: object) -> tuple[Cards | None, ...]:
        if not isinstance(value, list) or len(value) != SEATS:
            raise InputError("record.not_four_hands")
        return tuple(
            pile(_HANDS[seat], HAND_SIZE, hand, seat == USER) if is_whole or hand is not None else None
            for seat, hand in enumerate(value)
        )

    dealt: dict[str, Any] = {
        "rules": rules,
        "hands": read_part("hands", hands) or (None,) * SEATS,
        "kitty": read_part("kitty", partial(pile, _THE_KITTY, KITTY_SIZE)),
        "first_bidder": auction.first_bidder if auction else first_bidder,
        "auction": auction.calls if auction else None,
    }
    if is_whole:
        _check_deck([*dealt["hands"], dealt["kitty"]])
    if declarer is None:
        for key in _KEYS_OF_PLAYED_DEAL:
            if entries.get(key) is not None:
                raise in_key(key, InputError("record.passed_out"))
        return DealRecord(**dealt)
    bid = read("bid", lambda value: declared_bid(auction, parse_bid(value)))
    record_type: type[DealRecord] = Note if is_note else DealRecord
    return record_type(
        **dealt,
        declarer=declarer,
        bid=bid,
        trump=trump,
        bury=read_part("bury", partial(pile, _THE_BURY, KITTY_SIZE)),
        plays=read_part("plays", partial(_plays, kind, trump, rules)) or (),
        score=read_part(
            "score", lambda value: check_score(_score(value), bid, rules) if is_note else _score(value)
        ),
    )


def in_key(key: str, error: InputError) -> InputError:
    return InputError("record.in_key", name=key, problem=error.message)


def in_play(index: int, error: InputError) -> InputError:
    return InputError("record.in_play", trick=trick_of(index), play=index + 1, problem=error.message)


def _parse_json(line: str) -> _Entries:
    check_nesting(line)
    try:
        entries = _DECODER.decode(line)
    except json.JSONDecodeError as error:
        raise InputError("record.not_json", column=error.colno) from None
    if not isinstance(entries, dict):
        raise InputError("record.not_object", found=quoted(line))
    return entries


def _without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    entries = dict(pairs)
    if len(entries) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise InputError("record.key_twice", name=quoted(key))
    return entries


def _short_int(digits: str) -> float:
    return int(digits) if len(digits) < 20 else float(digits)  # int() raises on thousands of digits


_DECODER = json.JSONDecoder(object_pairs_hook=_without_repeats, parse_int=_short_int)


def _whole_number(value: object) -> int | None:
    """Other programs write a seat or a score as 0.0 or "0"."""
    found = _WHOLE_NUMBER.fullmatch(str(value))
    return int(found[1]) if found else None


def _read_key(entries: _Entries, key: str, parse: Callable[..., _T]) -> _T:
    if key not in entries:
        raise InputError("record.missing_key", name=key)
    try:
        return parse(entries[key])
    except InputError as error:
        raise in_key(key, error) from None


def _format(value: object) -> object:
    if value not in (known := (WHOLE_DEAL.name, PARTIAL_DEAL.name, NOTED_DEAL.name)):
        raise InputError("files.unknown_format", found=quoted(value), known=known)
    return value


def _check_deck(piles: Sequence[Cards | None]) -> None:
    with suppress(InputError):
        if sum(filter(None, piles), Cards()) == DECK:
            return
    dealt = Counter(card for pile in piles for card in pile or ())
    if extra := dealt - Counter(DECK):
        missing = Counter(DECK) - dealt
        raise InputError(
            "record.not_deck", extra=" ".join(extra.elements()), missing=" ".join(missing.elements())
        )


def _seat(value: object) -> int:
    seat = _whole_number(value)
    if seat is None or seat not in range(SEATS):
        raise InputError("auction.not_seat", found=quoted(value))
    return seat


def _finished_auction(first_bidder: int, value: list[str | int]) -> Auction:
    auction = _shared_auction(parse_calls(value), first_bidder)
    if not auction.finished:
        raise InputError("record.auction_unfinished", seat=auction.turn)
    return auction


def _first_bidder(auction: Auction | None, value: object) -> int:
    seat = _seat(value)
    if auction and seat != auction.first_bidder:
        raise InputError("record.wrong_first_bidder", found=seat, seat=auction.first_bidder)
    return seat


def _declarer(auction: Auction, value: object) -> int | None:
    if (None if value is None else _seat(value)) == auction.declarer:
        return auction.declarer
    if auction.declarer is None:
        raise InputError("record.passed_out")
    raise InputError("record.wrong_declarer", found=json.dumps(value), seat=auction.declarer)


def _plays(kind: object, trump: str, rules: Rules, value: object) -> tuple[Cards | Play, ...]:
    if not isinstance(value, list):
        raise InputError("record.not_plays", found=quoted(value))
    if kind == NOTED_DEAL.name:
        return read_stored(value, trump)
    if kind == WHOLE_DEAL.name:
        return tuple(canonical_plays(value) or _each(parse_cards, value))
    plays = _each(parse_play, value)
    # A failed throw may lack its `>`, as in a whole record: the size of the next play tells what stood.
    for index in range(0, len(plays) - 1, SEATS):
        (attempted, stood), size = plays[index], len(plays[index + 1].stood)
        if stood == attempted and size < len(stood):
            plays[index] = Play(attempted, forcible_parts(attempted, trump, rules).get(size, stood))
    return tuple(plays)


def _each(parse: Callable[[str], _T], texts: Sequence[str]) -> list[_T]:
    plays = []
    for index, text in enumerate(texts):
        try:
            plays.append(parse(text))
        except InputError as error:
            raise in_play(index, error) from None
    return plays


def _score(value: object) -> int:
    if (score := _whole_number(value)) is None:
        raise InputError("notation.not_whole", found=quoted(value))
    return score
