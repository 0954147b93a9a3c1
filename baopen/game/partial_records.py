"""Checking a deal with unknown parts, and filling in those that follow from its plays."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from baopen.cards import DECK, HAND_SIZE, KITTY_SIZE, Cards
from baopen.errors import InputError
from baopen.game.auction import USER
from baopen.game.deal import Deal
from baopen.game.hindsight import check_in_hindsight
from baopen.game.record import DealRecord, PartialRecord
from baopen.game.replay import Replay, auction_of
from baopen.game.seen_plays import SeenPlays, seat_in_prose
from baopen.game.shown_cards import cards_shown, hand_at_start, played_by
from baopen.messages import Message
from baopen.notation.noted_plays import PlayError


class PartError(InputError):
    """A `problem` with the value of one key of a record."""

    def __init__(self, key: str, /, name: str, problem: Message) -> None:
        super().__init__(key, name=name, problem=problem)
        self.part, self.problem = name, problem


def replay_partial(
    record: PartialRecord,
    line: int,
    hand: Cards | None = None,
    names: Sequence[str] = (),
    *,
    forgive: bool = False,
) -> Replay:
    """Checks a record as far as it is known. If nothing is left unknown, the result has a `DealRecord`.

    `hand` is the user's and `names` are the plays', as a typed deal gives them. To `forgive` a revoke is to
    end the replay before it. Raises `PlayError` or `PartError`.
    """
    seen = SeenPlays(record.plays, record.declarer, record.trump, record.rules, names)
    played = cards_shown(seen, {}, Cards()) if seen.finished else []
    if played:
        with _about("bury"):
            record = replace(record, bury=_bury_left(played, record.bury))
    with _about("hands" if hand is None else "hand"):
        given = _hands_at_start(record, seen, hand)
        _check_hands(given, played)
    with _about("bury"):
        begun = cards_shown(seen, given, record.bury or Cards())
    revoke = check_in_hindsight(seen, begun, forgive=forgive)
    with _about("kitty"):
        _check_kitty(record, begun)
    known = [cards if played or seat in given else None for seat, cards in enumerate(begun)]
    if (kept := known[record.declarer]) and record.kitty and record.bury:
        known[record.declarer] = kept + record.bury - record.kitty
    record = replace(record, hands=tuple(known))
    if revoke:
        record = replace(record, plays=record.plays[: revoke.index])
        before = SeenPlays(record.plays, record.declarer, record.trump, record.rules)
        return Replay(line, record, None, before, revoke=revoke.message)
    if played and record.bury:
        return _finished(record, line, played, record.bury)
    with _about("score"):
        if record.score is not None:
            raise InputError("play.unfinished")
    return Replay(line, record, None, seen)


@contextmanager
def _about(part: str) -> Iterator[None]:
    try:
        yield
    except PlayError:
        raise
    except InputError as error:
        raise PartError("record.in_key", name=part, problem=error.message) from None


def _bury_left(played: Sequence[Cards], given: Cards | None) -> Cards:
    left = DECK - sum(played, Cards())
    if given not in (None, left):
        raise InputError("record.other_bury", cards=str(left))
    return left


def _hands_at_start(record: PartialRecord, seen: SeenPlays, typed: Cards | None) -> dict[int, Cards]:
    """The hands that are given, by seat, as they were at the opening lead."""
    hands = {seat: hand for seat, hand in enumerate(record.hands) if hand}
    if typed is not None:
        hands[USER] = typed
    if (held := hands.get(record.declarer)) is not None:
        if record.bury is None:
            raise InputError("record.which_kitty" if record.kitty else "record.bury_needed")
        if record.kitty and (typed is None or _is_as_dealt(held, record.kitty, record.bury, seen)):
            held += record.kitty
        if len(held) == HAND_SIZE + KITTY_SIZE:
            if not record.bury <= held:
                raise InputError("play.bury_not_held", missing=str(record.bury - held))
            hands[record.declarer] = held - record.bury
    if typed is not None:
        hands[USER] = hand_at_start(hands[USER], seen)
    return hands


def _is_as_dealt(hand: Cards, kitty: Cards, bury: Cards, seen: SeenPlays) -> bool:
    """Whether a declarer's typed hand could be the one dealt, and cannot be the one kept."""

    def fits(drawn: Cards, put_down: Cards) -> bool:
        return Counter(put_down) <= Counter(hand) + Counter(drawn) <= Counter(DECK)

    may_be_kept = fits(bury, kitty) and played_by(USER, seen.history) <= hand
    return len(hand) == HAND_SIZE and fits(kitty, bury) and not may_be_kept


def _check_hands(given: dict[int, Cards], played: Sequence[Cards]) -> None:
    for seat, cards in enumerate(played):
        if (hand := given.get(seat, cards)) != cards:
            difference = {"extra": str(hand - cards), "missing": str(cards - hand)}
            raise InputError("record.other_hand", seat=seat_in_prose(seat), **difference)
    sum(given.values(), Cards())  # refuses a third copy


def _check_kitty(record: PartialRecord, begun: Sequence[Cards]) -> None:
    kept = begun[record.declarer]
    if record.bury and len(kept) == HAND_SIZE:
        possible = kept + record.bury
    else:
        possible = DECK - (sum(begun, Cards()) - kept)
    if record.kitty and not record.kitty <= possible:
        raise InputError("record.kitty_not_held", missing=str(record.kitty - possible))


def _finished(record: PartialRecord, line: int, begun: Sequence[Cards], bury: Cards) -> Replay:
    contract = record.declarer, record.bid, record.trump, bury
    # Drawing the bury and putting it back gives the same play as the real kitty, which may not be known.
    deal = Deal(begun, bury, *contract, record.rules, auction_of(record))
    deal.kitty = record.kitty or Cards()
    for play in record.plays:
        deal.play(play.attempted)
    with _about("score"):
        if record.score not in (None, deal.score):
            raise InputError("record.wrong_score", found=record.score, score=deal.score)
    if record.kitty is None or deal.auction is None:
        return Replay(line, replace(record, score=deal.score), deal)
    hands = tuple(filter(None, record.hands))
    dealt = record.rules, hands, record.kitty, deal.auction.first_bidder, deal.auction.calls
    plays = tuple(play.attempted for play in record.plays)
    return Replay(line, DealRecord(*dealt, *contract, plays, deal.score), deal)
