"""A deal record from its JSON, checked in everything but the play of the cards."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import TypeVar

from baopen.cards import DECK, HAND_SIZE, KITTY_SIZE, SEATS, Cards
from baopen.errors import InputError
from baopen.files.reading import check_nesting
from baopen.game.auction import Auction, auction_as_told, declared_bid
from baopen.game.deal import check_score
from baopen.game.record import (
    FORMAT,
    NOTED_FORMAT,
    PARTIAL_FORMAT,
    DealRecord,
    NotedDeal,
    PartialRecord,
    Record,
)
from baopen.game.seen_plays import forcible_parts
from baopen.messages import message
from baopen.notation import (
    Play,
    parse_bid,
    parse_bury,
    parse_calls,
    parse_cards,
    parse_exactly,
    parse_kitty,
    parse_plays,
    parse_suit,
)
from baopen.notation.noted_cards import NotedCards, parse_pile
from baopen.notation.noted_plays import Reading, read_stored
from baopen.quoting import quoted
from baopen.rules import Rules, checked_rules

_T = TypeVar("_T")
_KEYS_OF_PLAYED_DEAL = ("bid", "trump", "bury", "plays", "score")


def parse_record(line: str, rules: Rules | None = None) -> Record | NotedDeal:
    """Read the text of one record, which `replay_record` then checks. `rules` stand in for unknown ones."""
    entries = _parse_json(line)
    if (kind := _read_key(entries, "format", _format)) == FORMAT:
        return _whole_record(entries)
    return (_partial_record if kind == PARTIAL_FORMAT else _noted_deal)(entries, checked_rules(rules))


def _whole_record(entries: Mapping[str, object]) -> DealRecord:
    read = partial(_read_key, entries)
    rules = read("rules", Rules.from_dict)
    hands = read("hands", _hands)
    kitty = read("kitty", parse_kitty)
    _check_deck([*hands, kitty])
    auction = read("auction", partial(_auction, read("first_bidder", _seat)))
    declarer = read("declarer", partial(_declarer, auction))
    dealt = partial(DealRecord, rules, hands, kitty, auction.first_bidder, auction.calls)
    if declarer is None:
        for key in _KEYS_OF_PLAYED_DEAL:
            if entries.get(key) is not None:
                raise in_key(key, InputError("record.passed_out"))
        return dealt()
    return dealt(
        declarer=declarer,
        bid=read("bid", partial(_bid, auction)),
        trump=read("trump", parse_suit),
        bury=read("bury", partial(_bury, hands[declarer] + kitty)),
        plays=read("plays", _plays),
        score=read("score", _score),
    )


def _partial_record(entries: Mapping[str, object], usual_rules: Rules) -> PartialRecord:
    read, read_if_known = partial(_read_key, entries), partial(_read_if_known, entries)
    rules = read_if_known("rules", Rules.from_dict) or usual_rules
    declarer, trump = read("declarer", _seat), read("trump", parse_suit)
    auction = read_if_known("auction", partial(auction_as_told, declarer))
    first_bidder = read_if_known("first_bidder", partial(_first_bidder, auction))
    return PartialRecord(
        rules=rules,
        hands=read_if_known("hands", _known_hands) or (None,) * SEATS,
        kitty=read_if_known("kitty", parse_kitty),
        first_bidder=auction.first_bidder if auction else first_bidder,
        auction=auction.calls if auction else None,
        declarer=declarer,
        bid=read("bid", lambda value: declared_bid(auction, parse_bid(value))),
        trump=trump,
        bury=read_if_known("bury", parse_bury),
        plays=read_if_known("plays", partial(_marked_plays, trump, rules)) or (),
        score=read_if_known("score", _score),
    )


def _noted_deal(entries: Mapping[str, object], usual_rules: Rules) -> NotedDeal:
    """It differs from a partial record only in its cards and its score."""
    deal = _partial_record({**entries, **dict.fromkeys(("hands", "kitty", "bury", "plays"))}, usual_rules)
    read, trump = partial(_read_if_known, entries), deal.trump

    def hands(value: object) -> tuple[NotedCards | None, ...]:
        return tuple(
            None
            if hand is None
            else parse_pile(hand, trump, message("play.hand_of", seat=seat), HAND_SIZE if seat else None)
            for seat, hand in _by_seat(value)
        )

    def plays(value: object) -> Reading:
        if not isinstance(value, list):
            raise InputError("record.not_plays", found=quoted(value))
        return read_stored(value, trump)

    kitty, bury = (
        read(key, partial(parse_pile, trump=trump, what=message(f"play.the_{key}"), size=KITTY_SIZE))
        for key in ("kitty", "bury")
    )
    contract = deal.first_bidder, deal.auction, deal.declarer, deal.bid, trump
    score = read("score", lambda value: check_score(_score(value), deal.bid, deal.rules))
    return NotedDeal(
        deal.rules,
        read("hands", hands) or (None,) * SEATS,
        kitty,
        *contract,
        bury,
        read("plays", plays) or (),
        score,
    )


def in_key(key: str, error: InputError) -> InputError:
    return InputError("record.in_key", name=key, problem=error.message)


def in_play(index: int, error: InputError) -> InputError:
    return InputError("record.in_play", trick=index // SEATS + 1, play=index + 1, problem=error.message)


def _parse_json(line: str) -> Mapping[str, object]:
    check_nesting(line)
    try:
        entries = json.loads(line, object_pairs_hook=_without_repeats, parse_int=_short_int)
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


def _whole(value: object) -> int | None:
    """Other programs write a seat or a score as 0.0 or "0"."""
    found = re.fullmatch(r"\s*([+-]?[0-9]{1,9})(?:\.0+)?\s*", str(value))
    return int(found[1]) if found else None


def _read_key(entries: Mapping[str, object], key: str, parse: Callable[..., _T]) -> _T:
    if key not in entries:
        raise InputError("record.missing_key", name=key)
    try:
        return parse(entries[key])
    except InputError as error:
        raise in_key(key, error) from None


def _read_if_known(entries: Mapping[str, object], key: str, parse: Callable[..., _T]) -> _T | None:
    return _read_key(entries, key, lambda value: None if value is None else parse(value))


def _format(value: object) -> object:
    if value not in (known := (FORMAT, PARTIAL_FORMAT, NOTED_FORMAT)):
        raise InputError("files.unknown_format", found=quoted(value), known=known)
    return value


def _hands(value: object) -> tuple[Cards, ...]:
    return tuple(_hand(seat, hand) for seat, hand in _by_seat(value))


def _known_hands(value: object) -> tuple[Cards | None, ...]:
    return tuple(None if hand is None else _hand(seat, hand) for seat, hand in _by_seat(value))


def _by_seat(value: object) -> Iterable[tuple[int, str]]:
    if not isinstance(value, list) or len(value) != SEATS:
        raise InputError("record.not_four_hands")
    return enumerate(value)


def _hand(seat: int, value: str) -> Cards:
    return parse_exactly(value, HAND_SIZE, message("play.hand_of", seat=seat))


def _check_deck(piles: list[Cards]) -> None:
    dealt = Counter(card for pile in piles for card in pile)
    if extra := dealt - Counter(DECK):
        missing = Counter(DECK) - dealt
        raise InputError(
            "record.not_deck", extra=" ".join(extra.elements()), missing=" ".join(missing.elements())
        )


def _seat(value: object) -> int:
    seat = _whole(value)
    if seat is None or seat not in range(SEATS):
        raise InputError("auction.not_seat", found=quoted(value))
    return seat


def _auction(first_bidder: int, value: list[str | int]) -> Auction:
    auction = Auction(parse_calls(value), first_bidder)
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


def _bid(auction: Auction, value: str | int) -> int:
    bid = parse_bid(value)
    if bid != auction.high:
        raise InputError("auction.bid_conflict", bid=bid, high=auction.high)
    return bid


def _bury(held: Cards, value: str) -> Cards:
    bury = parse_bury(value)
    if not bury <= held:
        raise InputError("play.bury_not_held", missing=str(bury - held))
    return bury


def _plays(value: object) -> tuple[Cards, ...]:
    if not isinstance(value, list):
        raise InputError("record.not_plays", found=quoted(value))
    plays = []
    for index, play in enumerate(value):
        try:
            plays.append(parse_cards(play))
        except InputError as error:
            raise in_play(index, error) from None
    return tuple(plays)


def _marked_plays(trump: str, rules: Rules, value: object) -> tuple[Play, ...]:
    """A failed throw may lack its `>`, as in a whole record: the size of the next play tells what stood."""
    if not isinstance(value, list):
        raise InputError("record.not_plays", found=quoted(value))
    plays = list(parse_plays(value))
    for index in range(0, len(plays) - 1, SEATS):
        (attempted, stood), size = plays[index], len(plays[index + 1].stood)
        if stood == attempted and size < len(stood):
            plays[index] = Play(attempted, forcible_parts(attempted, trump, rules).get(size, stood))
    return tuple(plays)


def _score(value: object) -> int:
    if (score := _whole(value)) is None:
        raise InputError("notation.not_whole", found=quoted(value))
    return score
