"""Checking a record by playing it again. What follows from its plays is filled in, and so are its x's."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from typing import Self

from baopen.cards import DECK, HAND_SIZE, KITTY_SIZE, SEATS, Cards
from baopen.errors import IllegalPlay, InputError
from baopen.game.auction import USER, Auction, checked_seat, seat_in_prose
from baopen.game.card_play import COPIES, NO_CARDS, PlayedTrick, Turn, played_by, trick_of
from baopen.game.game import Deal, after_burying, hand_unknown
from baopen.game.record import DealRecord, Note, in_key, in_play
from baopen.game.small_cards import fill
from baopen.game.view import Assumption, View
from baopen.messages import Message, message
from baopen.notation import Play
from baopen.notation.marks import FIXED_NAMES, seats_named
from baopen.notation.noted_plays import PlayError
from baopen.notation.typed import fold
from baopen.quoting import quoted

_MISCOUNTS = ("history.wrong_count", "history.hand_size")  # No choice of ranks bears on these.


@dataclass(frozen=True)
class Replay:
    """A checked record, which starts on `line` of its file, and its cards `played` as far as they go.

    `remarks` say how a typed deal was read. With a `revoke`, the plays stop before that fault.
    """

    line: int
    record: DealRecord
    played: Deal | None  # None if all four passed
    assumed: tuple[Assumption, ...] = ()
    remarks: tuple[Message, ...] = ()
    revoke: Message | None = None

    @property
    def deal(self) -> Deal | None:
        """The finished deal; None if all four passed or the plays stop early."""
        return self.played if self.played and self.played.finished else None

    @property
    def history(self) -> tuple[Turn, ...]:
        return self.played.history if self.played else ()

    @property
    def tricks(self) -> list[PlayedTrick]:
        """The finished tricks."""
        return self.played.tricks if self.played else []

    @property
    def turn(self) -> int | None:
        """The seat to play where an unfinished deal stops."""
        return self.played.turn if self.played and not self.played.finished else None

    @property
    def auction(self) -> Auction | None:
        return self.played.auction if self.played else self.record.bidding

    def view(self, seat: int, plays: int) -> View:
        """What `seat` knew after the first `plays` plays."""
        seat, record = checked_seat(seat), self.record
        if (hand := record.hands[seat]) is None:
            raise hand_unknown(seat)
        if self.played is None:
            return View(seat, hand, NO_CARDS, None, None, None, record.rules, auction=self.auction)
        assumed = tuple(
            one for one in self.assumed if (one.seat == seat if one.move is None else one.move < plays)
        )
        return View.trusted(**vars(self.played.view(seat, plays)) | {"assumed": assumed})


class PartError(InputError):
    """A `problem` with the value of one key of a record."""

    def __init__(self, key: str, /, name: str, problem: Message) -> None:
        super().__init__(key, name=name, problem=problem)
        self.part, self.problem = name, problem


class DealError(InputError):
    """A deal of a file that cannot be read, or that breaks the rules."""

    _before_revoke: Callable[[], Replay | None] | None = None

    def with_revoke(self, replay: Callable[[], Replay | None]) -> Self:
        self._before_revoke = replay
        return self

    def up_to_revoke(self) -> Replay:
        """The deal as far as it was legal, if its one fault is a revoke. Any other is raised."""
        with suppress(InputError):
            if self._before_revoke and (replay := self._before_revoke()):
                return replay
        raise self


def replay_record(record: DealRecord, line: int = 1, *, forgive: bool = False) -> Replay:
    """Checks a record of any kind. To `forgive` a revoke is to end the replay before it.

    A whole record is never forgiven, since a program wrote it.
    """
    record = record.noted or record
    try:
        if isinstance(record, Note):
            return replay_note(record, line, forgive=forgive)
        return _replay_whole(record, line) if record.is_whole else replay_seen(record, line, forgive=forgive)
    except PlayError as error:
        raise in_key("plays", error) from None


@contextmanager
def _about(part: str) -> Iterator[None]:
    """Blames a key of the record for any error that names no play."""
    try:
        yield
    except PlayError:
        raise
    except InputError as error:
        raise PartError("record.in_key", name=part, problem=error.message) from None


def _replay_whole(record: DealRecord, line: int) -> Replay:
    """Each play must be legal, the last must end the deal, and the score must follow."""
    if record.declarer is None:
        return Replay(line, record, None)
    deal = Deal.of_contract(record)
    with _about("bury"):
        deal.deal_out(record.hands)
    with _about("plays"):
        try:
            deal.play_all([play for play in record.plays if isinstance(play, Cards)])
        except IllegalPlay as error:
            if deal.finished:
                raise InputError(
                    "record.plays_left_over", count=len(record.plays), needed=len(deal.history)
                ) from None
            seated = InputError(error.key, **error.arguments, declarer=deal.declarer)
            raise in_play(len(deal.history), seated) from None
        if not deal.finished:
            trick = trick_of(len(record.plays))
            raise InputError("record.plays_unfinished", trick=trick, seat=deal.turn, declarer=deal.declarer)
    _checked_score(record, deal)
    return Replay(line, record, deal)


def _checked_score(record: DealRecord, deal: Deal) -> int | None:
    with _about("score"):
        score = deal.score if deal.finished or record.score is not None else None  # If unfinished, it raises.
        if record.score not in (None, score):
            raise InputError("record.wrong_score", found=record.score, score=score)
    return score


def replay_seen(record: DealRecord, line: int, hand: Cards | None = None, *, forgive: bool = False) -> Replay:
    """Checks a record as far as it is known. Raises `PlayError` or `PartError`.

    `hand` is the user's, in any form that a typed deal allows.
    """
    plays = [play if isinstance(play, Play) else Play(play, play) for play in record.plays]
    deal = _seated(record, plays)
    played: tuple[Cards, ...] = ()  # by each seat, if the deal is finished
    if deal.finished:
        deal.give_hands({})
        played, deal.bury = deal.begun, deal.unplaced
        with _about("bury"):
            if record.bury not in (None, deal.bury):
                raise InputError("record.other_bury", cards=str(deal.bury))
    with _about("hands" if hand is None else "hand"):
        given = _hands_at_start(record, deal, hand)
        _check_hands(given, played)
    with _about("bury"):
        deal.give_hands(dict(enumerate(played)) or given, deal.bury)
    revoke = deal.check_in_hindsight(forgive=forgive)
    with _about("kitty"):
        _check_kitty(deal)
    hands = [begun if seat in deal.given else None for seat, begun in enumerate(deal.begun)]
    if (kept := hands[deal.declarer]) and deal.kitty:
        hands[deal.declarer] = kept + deal.bury - deal.kitty
    while revoke and len(deal.history) > revoke.index:
        deal.pop()
    seen = tuple(Play(attempted, stood) for _, attempted, stood in deal.history)
    record = replace(record, hands=tuple(hands), bury=deal.bury or None, plays=seen)
    if revoke:
        return Replay(line, record, deal, revoke=revoke.message)
    record = replace(record, score=_checked_score(record, deal))
    if deal.finished and deal.kitty and deal.auction:
        record = replace(record, plays=tuple(play.attempted for play in seen))
    return Replay(line, record, deal)


def _seated(record: DealRecord, plays: Sequence[Play]) -> Deal:
    """The deal with a seat for each play. A play that has a name must be in that player's turn."""
    deal = Deal.of_contract(record)
    own_names: dict[int, str] = {}  # by seat, of those that the note calls by a name of their own
    for play in plays:
        name, seat = play.name, deal.turn
        if name and not deal.finished:
            if name in FIXED_NAMES:
                in_turn = seat in seats_named([name], deal.declarer)[0]
            else:
                in_turn = all((fold(own) == fold(name)) == (at == seat) for at, own in own_names.items())
            if not in_turn:
                raise _out_of_turn(deal, play, own_names.get(seat))
            if name not in FIXED_NAMES:
                own_names[seat] = name
        deal.add_seen(play)
    return deal


def _out_of_turn(deal: Deal, play: Play, name_due: str | None) -> PlayError:
    index, due = len(deal.history), seat_in_prose(deal.turn)
    if name_due:
        due = message("history.named", name=quoted(name_due), seat=due)
    why = "history.follows" if index % SEATS else "history.won_last" if index else "history.declares"
    found = message(f"history.name_{play.name}") if play.name in FIXED_NAMES else quoted(play.name)
    place = {"trick": trick_of(index), "cards": str(play.attempted)}
    return PlayError("history.out_of_turn", index, found=found, due=message(why, seat=due), **place)


def _hands_at_start(record: DealRecord, deal: Deal, typed: Cards | None) -> dict[int, Cards]:
    """The hands that are given, by seat, as they were at the opening lead."""
    hands = {seat: hand for seat, hand in enumerate(record.hands) if hand}
    if typed is not None:
        hands[USER] = typed
    if (held := hands.get(deal.declarer)) is not None:
        if not deal.bury:
            raise InputError("record.which_kitty" if deal.kitty else "record.bury_needed")
        if deal.kitty and (typed is None or _is_as_dealt(held, deal)):
            held += deal.kitty
        if len(held) == HAND_SIZE + KITTY_SIZE:
            hands[deal.declarer] = after_burying(held, deal.bury)
    if typed is not None and len(hands[USER]) != HAND_SIZE:
        hands[USER] = _with_own_plays(hands[USER], deal)
    return hands


def _is_as_dealt(hand: Cards, deal: Deal) -> bool:
    """Whether a declarer's typed hand could be the one dealt, and cannot be the one kept."""

    def fits(drawn: Cards, put_down: Cards) -> bool:
        return Counter(put_down) <= Counter(hand) + Counter(drawn) <= Counter(DECK)

    may_be_kept = fits(deal.bury, deal.kitty) and played_by(USER, deal.history) <= hand
    return len(hand) == HAND_SIZE and fits(deal.kitty, deal.bury) and not may_be_kept


def _with_own_plays(hand: Cards, deal: Deal) -> Cards:
    """The 25 cards that the user began play with, from those that the user holds now."""
    own = {index: turn.stood for index, turn in enumerate(deal.history) if turn.seat == USER}
    left = HAND_SIZE - sum(map(len, own.values()))
    if len(hand) != left:
        key = "history.hand_size" if left == HAND_SIZE else "history.hand_size_now"
        raise InputError(key, left=left, count=len(hand), cards=str(hand))
    for index, stood in own.items():
        if card := next((card for card in stood if hand.count(card) + stood.count(card) > COPIES), None):
            raise deal.error(index, message("history.third_own_copy", card=card))
        hand += stood
    return hand


def _check_hands(given: dict[int, Cards], played: Sequence[Cards]) -> None:
    for seat, cards in enumerate(played):
        if (hand := given.get(seat, cards)) != cards:
            difference = {"extra": str(hand - cards), "missing": str(cards - hand)}
            raise InputError("record.other_hand", seat=seat_in_prose(seat), **difference)
    sum(given.values(), NO_CARDS)  # refuses a third copy


def _check_kitty(deal: Deal) -> None:
    """The kitty's cards were kept, or buried, or may be among those that nobody has seen."""
    kept = deal.begun[deal.declarer]
    possible = kept + deal.bury + (NO_CARDS if deal.bury and len(kept) == HAND_SIZE else deal.unplaced)
    if not deal.kitty <= possible:
        raise InputError("record.kitty_not_held", missing=str(deal.kitty - possible))


def replay_note(note: Note, line: int = 1, filled: Note | None = None, *, forgive: bool = False) -> Replay:
    """Checks a note once its x's are `filled` in. Raises `PlayError` or `PartError`."""
    filled = filled or fill(note, turn=_likely_turn(note))
    score = note.score if note.is_finished else None
    record = DealRecord(**vars(replace(filled, hands=(None, *filled.hands[1:]), score=score)))
    try:
        replay = replay_seen(record, line, filled.hands[USER], forgive=forgive)
    except (PlayError, PartError) as error:
        raise _with_small_cards(error, note) from None
    if not (note.has_small or replay.revoke or score != note.score):
        return replay
    plays = tuple(Play(attempted, stood) for _, attempted, stood in replay.history)
    score = replay.record.score if note.score is None else note.score
    kept = replace(replay.record, plays=plays, score=score, noted=note)
    return replace(replay, record=kept, assumed=tuple(_assumptions(note, filled, replay)))


def other_fillings(replay: Replay, count: int) -> list[Replay]:
    """The same note under up to `count` other fillings, none of which assumes more than it must."""
    note = replay.record.noted if replay.assumed else None
    others = {replay.assumed: replay}
    for variant in range(1, 4 * count):
        if note is None or len(others) > count:
            break
        with suppress(InputError):
            filled = fill(note, variant=variant, turn=_likely_turn(note))
            other = replay_note(note, replay.line, filled, forgive=bool(replay.revoke))
            others.setdefault(other.assumed, other)
    return list(others.values())[1:]


def _likely_turn(note: Note) -> int | None:
    """A note that stops early most often asks what the user should play next."""
    return None if note.is_finished or note.score is not None else USER


def _with_small_cards(error: PlayError | PartError, note: Note) -> InputError:
    """Adds to an error that it may show cards which the note does not."""
    problem = error.arguments.get("problem")
    if not note.has_small or (isinstance(problem, Message) and problem.key.startswith(_MISCOUNTS)):
        return error
    if isinstance(error, PlayError):
        return PlayError("notes.nothing_fits", error.index, problem=error.message)
    return PartError(error.key, error.part, message("notes.nothing_fits", problem=error.problem))


def _assumptions(note: Note, filled: Note, replay: Replay) -> Iterator[Assumption]:
    for seat, (noted, hand) in enumerate(zip(note.hands, filled.hands, strict=True)):
        if noted and noted.small and hand:
            yield Assumption(part="hand", seat=seat, noted=str(noted), cards=hand - noted.known)
    if note.kitty and note.kitty.small and filled.kitty:
        cards = filled.kitty - note.kitty.known
        yield Assumption(part="kitty", seat=note.declarer, noted=str(note.kitty), cards=cards)
    if note.bury and note.bury.small and filled.bury:
        cards = filled.bury - note.bury.known
        yield Assumption(part="bury", seat=note.declarer, noted=str(note.bury), cards=cards)
    for move, (play, turn) in enumerate(zip(note.plays, replay.history, strict=False)):
        if play.has_small:
            cards = turn.attempted - play.attempted.known or turn.stood - play.stood.known
            place = {"trick": trick_of(move), "move": move, "seat": turn.seat}
            yield Assumption(part="play", noted=str(replace(play, name="")), cards=cards, **place)
