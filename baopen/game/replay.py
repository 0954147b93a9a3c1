"""A record that holds under the rules, and what each seat knew at any of its plays."""

from dataclasses import dataclass

from baopen.cards import Cards
from baopen.errors import InputError
from baopen.game.auction import Auction
from baopen.game.deal import Deal
from baopen.game.play import Turn
from baopen.game.record import DealRecord
from baopen.game.seen_plays import seat_in_prose
from baopen.game.shown_cards import played_by
from baopen.game.view import View


@dataclass(frozen=True)
class Replay:
    """A checked record, which starts on `line` of its file. `deal` is played to the end, or else None."""

    line: int
    record: DealRecord
    deal: Deal | None

    @property
    def history(self) -> tuple[Turn, ...]:
        return self.deal.history if self.deal else ()

    @property
    def auction(self) -> Auction | None:
        return Auction(self.record.auction, self.record.first_bidder)

    def view(self, seat: int, plays: int) -> View:
        """What `seat` knew after the first `plays` plays."""
        record, history = self.record, self.history[:plays]
        hand, kitty, bury = record.hands[seat], Cards(), Cards()
        if hand is None:
            raise InputError("position.hand_unknown", seat=seat_in_prose(seat))
        if seat == record.declarer:
            kitty, bury = record.kitty or kitty, record.bury or bury
            hand = hand + kitty - bury if kitty else hand
        contract = record.declarer, record.bid, record.trump, record.rules
        hand -= played_by(seat, history)
        return View(seat, hand, bury, *contract, history, auction=self.auction, kitty=kitty)
