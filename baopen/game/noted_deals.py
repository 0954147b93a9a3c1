"""Checking a deal as it was noted: its x's are filled in, and the record keeps it as written."""

from collections.abc import Iterator
from dataclasses import replace

from baopen.errors import InputError
from baopen.game.assumed import Assumption
from baopen.game.auction import USER
from baopen.game.partial_records import PartError, replay_partial
from baopen.game.record import NotedDeal, PartialRecord
from baopen.game.replay import Replay
from baopen.game.seen_plays import trick_of
from baopen.game.small_cards import Filling, fill
from baopen.messages import Message, message
from baopen.notation.noted_plays import PlayError

_MISCOUNTS = ("history.wrong_count", "history.hand_size")  # No choice of ranks bears on these.


def replay_noted(
    note: NotedDeal, line: int = 1, filling: Filling | None = None, *, forgive: bool = False
) -> Replay:
    """Raises `PlayError` or `PartError`. To `forgive` a revoke is to end the replay before it."""
    filling = filling or fill(note, turn=_likely_turn(note))
    (hand, *others), kitty, bury, plays = filling
    contract = note.first_bidder, note.auction, note.declarer, note.bid, note.trump
    score = note.score if note.is_finished else None
    record = PartialRecord(note.rules, (None, *others), kitty, *contract, bury, plays, score)
    try:
        replay = replay_partial(record, line, hand, [play.name for play in note.plays], forgive=forgive)
    except (PlayError, PartError) as error:
        raise _with_small_cards(error, note) from None
    if not (note.has_small or replay.revoke or score != note.score):
        return replay
    checked = replay.record
    known = replace(record, hands=checked.hands, bury=checked.bury, plays=plays[: len(replay.history)])
    kept = replace(known, score=checked.score if note.score is None else note.score, noted=note)
    return replace(replay, record=kept, assumed=tuple(_assumptions(note, filling, replay)))


def other_fillings(replay: Replay, count: int) -> list[Replay]:
    """The same note under up to `count` other fillings, none of which assumes more than it must."""
    note = replay.record.noted if isinstance(replay.record, PartialRecord) and replay.assumed else None
    others = {replay.assumed: replay}
    for variant in range(1, 4 * count):
        if note is None or len(others) > count:
            break
        try:
            other = replay_noted(
                note,
                replay.line,
                fill(note, variant=variant, turn=_likely_turn(note)),
                forgive=bool(replay.revoke),
            )
        except InputError:
            continue
        others.setdefault(other.assumed, other)
    return list(others.values())[1:]


def _likely_turn(note: NotedDeal) -> int | None:
    """A note that stops early most often asks what the user should play next."""
    return None if note.is_finished or note.score is not None else USER


def _with_small_cards(error: PlayError | PartError, note: NotedDeal) -> InputError:
    """Adds to an error that it may show cards which the note does not."""
    problem = error.arguments.get("problem")
    if not note.has_small or (isinstance(problem, Message) and problem.key.startswith(_MISCOUNTS)):
        return error
    if isinstance(error, PlayError):
        return PlayError("notes.nothing_fits", error.index, problem=error.message)
    return PartError(error.key, error.part, message("notes.nothing_fits", problem=error.problem))


def _assumptions(note: NotedDeal, filling: Filling, replay: Replay) -> Iterator[Assumption]:
    for seat, (noted, hand) in enumerate(zip(note.hands, filling.hands, strict=True)):
        if noted and noted.small and hand:
            yield Assumption(part="hand", seat=seat, noted=str(noted), cards=hand - noted.known)
    if note.kitty and note.kitty.small and filling.kitty:
        cards = filling.kitty - note.kitty.known
        yield Assumption(part="kitty", seat=note.declarer, noted=str(note.kitty), cards=cards)
    if note.bury and note.bury.small and filling.bury:
        cards = filling.bury - note.bury.known
        yield Assumption(part="bury", seat=note.declarer, noted=str(note.bury), cards=cards)
    for move, (play, turn) in enumerate(zip(note.plays, replay.history, strict=False)):
        if play.has_small:
            cards = turn.attempted - play.attempted.known or turn.stood - play.stood.known
            place = {"trick": trick_of(move), "move": move, "seat": turn.seat}
            yield Assumption(part="play", noted=str(play._replace(name="")), cards=cards, **place)
