"""A record that holds under the rules, and what each seat knew at any of its plays."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Self

from baopen.cards import Cards
from baopen.errors import InputError
from baopen.game.assumed import Assumption
from baopen.game.auction import Auction, checked_seat
from baopen.game.deal import Deal
from baopen.game.play import PlayedTrick, Turn, finished_tricks
from baopen.game.record import Record
from baopen.game.seen_plays import SeenPlays, seat_in_prose
from baopen.game.shown_cards import played_by
from baopen.game.view import View
from baopen.messages import Message


def auction_of(record: Record) -> Auction | None:
    if record.auction is None or record.first_bidder is None:
        return None
    return Auction(record.auction, record.first_bidder)


@dataclass(frozen=True)
class Replay:
    """A checked record, which starts on `line` of its file.

    `deal` is played to the end. It is None if all four passed, or if the plays are `unfinished`.
    `remarks` say how a typed deal was read. With a `revoke`, the plays stop before that fault.
    """

    line: int
    record: Record
    deal: Deal | None
    unfinished: SeenPlays | None = None
    assumed: tuple[Assumption, ...] = ()
    remarks: tuple[Message, ...] = ()
    revoke: Message | None = None

    @property
    def history(self) -> tuple[Turn, ...]:
        play = self.deal or self.unfinished
        return tuple(play.history) if play else ()

    @property
    def tricks(self) -> list[PlayedTrick]:
        """The finished tricks."""
        play = self.deal or self.unfinished
        return finished_tricks(play.history, play.turn) if play else []

    @property
    def turn(self) -> int | None:
        """The seat to play where an unfinished deal stops."""
        return self.unfinished.turn if self.unfinished else None

    @property
    def auction(self) -> Auction | None:
        return auction_of(self.record)

    def view(self, seat: int, plays: int) -> View:
        """What `seat` knew after the first `plays` plays."""
        record, seat, history = self.record, checked_seat(seat), self.history[:plays]
        hand, kitty, bury = record.hands[seat], Cards(), Cards()
        if hand is None:
            raise InputError("position.hand_unknown", seat=seat_in_prose(seat))
        if seat == record.declarer:
            kitty, bury = record.kitty or kitty, record.bury or bury
            hand = hand + kitty - bury if kitty else hand
        contract = record.declarer, record.bid, record.trump, record.rules
        hand -= played_by(seat, history)
        assumed = tuple(
            one for one in self.assumed if (one.seat == seat if one.move is None else one.move < plays)
        )
        return View(seat, hand, bury, *contract, history, auction=self.auction, kitty=kitty, assumed=assumed)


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
