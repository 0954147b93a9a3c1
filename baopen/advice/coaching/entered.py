"""A real deal as far as the user has entered it, from the hand to the last trick."""

import re
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, Self

from baopen.cards import HAND_SIZE, KITTY_SIZE, SEATS, Cards
from baopen.errors import InputError
from baopen.game.auction import RELATIVE_SEATS, USER, Auction, auction_for_bid, seat_name
from baopen.game.partial_records import replay_partial
from baopen.game.position import check_play
from baopen.game.record import PartialRecord
from baopen.game.replay import Replay
from baopen.game.seen_plays import forcible_parts, trick_of
from baopen.game.view import View
from baopen.messages import LANGUAGES
from baopen.notation import (
    Call,
    Play,
    check_first_caller,
    parse_bury,
    parse_calls,
    parse_cards,
    parse_plays,
    parse_suit,
)
from baopen.notation.plays import END_OF_PLAY, THROW_FAILED
from baopen.notation.typed import fold
from baopen.players.guessing.guesser import Guesser
from baopen.players.player import Player
from baopen.players.search.plays import list_plays
from baopen.quoting import quoted
from baopen.rules import Rules

Entry = Literal["hand", "opening", "call", "kitty", "declaration", "bury", "trump", "play"]

SEAT_OF_WORD = {
    word: seat
    for seat in range(SEATS)
    for word in (str(seat + 1), RELATIVE_SEATS[seat], *(seat_name(seat).render(lang) for lang in LANGUAGES))
}
_AFTER_TRUMP = re.compile(r"[\s,;，；]+")


@dataclass(frozen=True)
class Entered:
    """What the user has told of one deal. Each entry makes a new one, so that any number can be undone."""

    rules: Rules = field(default_factory=Rules)
    hand: Cards = field(default_factory=Cards)  # as dealt
    auction: Auction | None = None
    kitty: Cards = field(default_factory=Cards)
    trump: str | None = None
    bury: Cards = field(default_factory=Cards)
    plays: tuple[Play, ...] = ()

    @property
    def wanted(self) -> Entry | None:
        """The next entry; None once the deal is over. A declaration is the user's trump, bury or both."""
        if len(self.hand) < HAND_SIZE:
            return "hand"
        if self.auction is None:
            return "opening"
        if not self.auction.finished:
            return "call"
        if self.replay:
            return None if self.replay.deal else "play"
        if self.auction.declarer != USER:
            return None if self.auction.declarer is None else "trump"
        if len(self.kitty) < KITTY_SIZE:
            return "kitty"
        return "bury" if self.trump else "declaration"

    @cached_property
    def replay(self) -> Replay | None:
        """The deal as a checked record, once the play can begin: a record needs the trump and any bury."""
        auction = self.auction
        if auction is None or auction.declarer is None or auction.high is None or self.trump is None:
            return None
        if auction.declarer == USER and not self.bury:
            return None
        record = PartialRecord(
            rules=self.rules,
            hands=(self.hand, None, None, None),
            kitty=self.kitty or None,
            first_bidder=auction.first_bidder,
            auction=auction.calls,
            declarer=auction.declarer,
            bid=auction.high,
            trump=self.trump,
            bury=self.bury or None,
            plays=self.plays,
        )
        return replay_partial(record, line=1)

    @cached_property
    def view(self) -> View:
        """What the user knows in the play."""
        if self.replay is None:
            raise InputError("game.stage_bury")
        return self.replay.view(USER, len(self.plays))

    @property
    def throw_may_fail(self) -> bool:
        """Whether the last play is a throw that nobody has followed yet, entered as if it stood."""
        if self.trump is None or len(self.plays) % SEATS != 1:
            return False
        attempted, stood = self.plays[-1]
        return stood == attempted and bool(forcible_parts(attempted, self.trump, self.rules))

    def with_hand(self, line: str) -> Self:
        return replace(self, hand=self._more(self.hand, line, HAND_SIZE))

    def with_kitty(self, line: str) -> Self:
        return replace(self, kitty=self._more(self.kitty, line, KITTY_SIZE))

    def with_opening(self, line: str) -> Self:
        """The seat that calls first, or else the calls that came before the user's first turn."""
        if (seat := SEAT_OF_WORD.get(fold(line) or "me")) is not None:
            return replace(self, auction=Auction(first_bidder=seat))
        try:
            return replace(self, auction=auction_for_bid(line))
        except InputError:
            raise InputError("coach.not_a_seat", found=quoted(line)) from None

    def with_calls(self, line: str, default: Call | None = None) -> Self:
        calls = parse_calls(line) or ([default] if default else [])
        if not calls:
            raise InputError("coach.call_wanted")
        auction = self.auction or Auction()
        check_first_caller(line, auction.turn or USER)
        for call in calls:
            auction = auction.after(call)
        return replace(self, auction=auction)

    def with_trump(self, line: str) -> Self:
        if not line:
            raise InputError("coach.trump_wanted")
        return replace(self, trump=parse_suit(line))

    def with_bury(self, line: str | Cards) -> Self:
        return replace(self, bury=read_bury(line, self.hand + self.kitty))

    def with_declaration(self, line: str, trump: str, bury: Cards) -> Self:
        """A trump, a bury, or one after the other. `trump` and `bury` are the advice."""
        if not line:
            return replace(self, trump=trump, bury=bury)
        if _is_suit(line):
            return self.with_trump(line)
        first, *rest = _AFTER_TRUMP.split(line, maxsplit=1)
        # In "红桃 A K 梅花 5", the first word is the suit of some cards.
        if _is_suit(first) and _count_of(rest[0]):
            return self.with_trump(first).with_bury(rest[0])
        if _count_of(line) is None and not any(map(str.isdigit, line)) and not rest:
            raise InputError("coach.declaration_wanted", found=quoted(line))
        return replace(self, trump=trump).with_bury(line)

    def with_plays(self, line: str, default: Cards | None = None) -> Self:
        """One or more plays, all or none of which are taken. `> CARDS` says what stood of the last throw."""
        earlier = self.plays
        if THROW_FAILED.match(line) and self.throw_may_fail:
            earlier, line = earlier[:-1], f"{earlier[-1].attempted} {line}"
        elif default and (not line or THROW_FAILED.match(line)):
            line = f"{default} {line}"
        # The whole trick is read again, so that an error names the right place in it.
        start = len(earlier) - len(earlier) % SEATS
        trick = "\n".join([*map(str, earlier[start:]), line])
        plays = earlier[:start] + parse_plays(trick, first_trick=trick_of(start))
        if plays == earlier:
            raise InputError("coach.play_wanted")
        if earlier == self.plays and self.view.turn == USER:
            check_play(self.view, plays[len(earlier)].attempted)
        entered = replace(self, plays=plays)
        if entered.wanted:
            entered._check_possible()
        return entered

    def _check_possible(self) -> None:
        """Refuses plays that no deal of the unseen cards fits."""
        try:
            Guesser.of(self.view, None)
        except InputError as error:
            last = trick_of(len(self.plays) - 1)
            if (error.key, error.arguments.get("trick")) == ("guessing.no_throw", last):
                raise InputError("coach.throw_must_fail", cards=error.arguments["cards"]) from None
            raise

    def _more(self, so_far: Cards, line: str, size: int) -> Cards:
        added = parse_cards(line)
        if not added:
            raise InputError("coach.cards_wanted", count=size - len(so_far))
        if len(so_far) + len(added) > size:
            raise InputError("coach.too_many", added=len(added), room=size - len(so_far))
        Cards.of([*self.kitty, *added, *self.hand])  # Refuses a third copy.
        return so_far + added


def read_bury(text: str | Cards, held: Cards) -> Cards:
    bury = parse_bury(text)
    if not bury <= held:
        raise InputError("playing.illegal_not_held", missing=str(bury - held))
    return bury


def is_whole_hand(line: str) -> bool:
    """Whether a line is 25 cards that cannot be taken for several plays."""
    return not END_OF_PLAY.search(line) and _count_of(line) == HAND_SIZE


def forced_play(view: View, player: Player) -> Cards | None:
    """The play, if every legal one comes to the same. It takes no simulation."""
    own = player.play(view)
    return own if len(list_plays(view, player.weights, own).cards) == 1 else None


def _count_of(text: str) -> int | None:
    with suppress(InputError):
        return len(parse_cards(text))
    return None


def _is_suit(text: str) -> bool:
    with suppress(InputError):
        return bool(parse_suit(text))
    return False
