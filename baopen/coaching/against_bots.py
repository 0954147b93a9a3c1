"""Games against the bots: how a deal begins, how it moves on, and the number that brings it back.

Each function returns the changed deal, for the caller to store.
"""

import re
import secrets
import time
from dataclasses import replace
from typing import NamedTuple, Self

from baopen.advice.likely import likely_deals
from baopen.advice.review.result import Decision
from baopen.cards import SEATS, Cards
from baopen.errors import InputError
from baopen.game.auction import USER, Auction, auction_won_by, checked_seat
from baopen.game.card_play import played_by
from baopen.game.game import Declaration, Game
from baopen.game.position import check_play
from baopen.game.progress import DealInProgress
from baopen.game.replay import Replay
from baopen.game.view import View
from baopen.limits import MAX_SEED
from baopen.notation import parse_bury, parse_cards, parse_count
from baopen.notation.typed import fold
from baopen.players.player import Player
from baopen.players.search.plays import is_only_play
from baopen.quoting import quoted
from baopen.rules import OPTIONS, USUAL_BID, Rules
from baopen.store.deals import Ending, PlayedDeal
from baopen.store.folder import id_from, new_id

SEEDS = 10**15  # too many to search for the one that gives a hand


def new_deal(
    strength: str, rules: Rules, seed: int | None = None, first_bidder: int | None = None
) -> PlayedDeal:
    """Each deal has a seed of its own, so that showing it at the end says nothing of the next."""
    game = Game(secrets.randbelow(SEEDS) if seed is None else seed, rules, first_bidder=first_bidder)
    dealt = DealInProgress(game.dealt, game.kitty, game.auction.first_bidder, rules=rules)
    return replace(first_deal(dealt, strength, game.seed), touched=time.time())


def first_deal(progress: DealInProgress, strength: str, seed: int | None = None) -> PlayedDeal:
    """The first of a game, from a deal whose cards are all known."""
    return PlayedDeal(
        id=new_id(),
        seed=secrets.randbelow(SEEDS) if seed is None else seed,
        strength=strength,
        number=1,
        accounts_before=[0] * SEATS,
        aids=[],
        **{key: value for key, value in progress.to_dict().items() if key != "format"},
    )


def deal_after(deal: PlayedDeal) -> PlayedDeal:
    """Its id follows from this one's, so that it can be found again. Its identity is its own."""
    record = deal.record()
    first_bidder = (deal.progress.auction or Auction()).next_first_bidder(record.score or 0)
    return replace(
        new_deal(deal.strength, record.rules, first_bidder=first_bidder),
        id=id_from(deal.id),
        number=deal.number + 1,
        accounts_before=deal.accounts,
    )


def replayed(deal: PlayedDeal, moves: int | None) -> PlayedDeal:
    """A copy that stands at one of the user's decisions. The original stays as it was."""
    if moves not in dict(deal.progress.turns_of(USER)):
        raise InputError("web.bad_request")
    return replace(
        deal,
        id=new_id(),
        identity=new_id(),
        history="",
        started=time.time(),
        touched=0.0,
        left=None,
        moves=deal.moves[:moves],
        aids=["replay"],
        ending=None,
        losses=None,
        gap=None,
    )


def is_from_its_seed(deal: PlayedDeal) -> bool:
    """One that was first played at a real table is not."""
    return [str(hand) for hand in Game(deal.seed).dealt] == deal.hands


YARDSTICK = "default"  # the player that the user is measured against, whoever the opponents are


def check_users_turn(deal: PlayedDeal) -> None:
    if deal.progress.turn != USER:
        raise InputError("web.not_your_turn")


def after_users_move(deal: PlayedDeal, move: str) -> PlayedDeal:
    check_users_turn(deal)
    if deal.progress.wanted == "play":
        check_play(deal.progress.view(), parse_cards(move))
    elif deal.progress.wanted == "declaration":
        parse_bury(move.partition(" ")[2])  # A trump does not come alone here.
    return _moved(deal, deal.progress.after(move))


def after_bots_move(deal: PlayedDeal) -> PlayedDeal:
    turn = deal.progress.turn
    if not turn:
        raise InputError("web.bad_request")
    return _moved(deal, deal.progress.after(Player(deal.strength, deal.seed).move(deal.progress.view(turn))))


def after_undo(deal: PlayedDeal) -> PlayedDeal:
    """Goes back to the user's last real choice: a forced play would only be made again."""
    if deal.ending:
        raise InputError("game.stage_finished")
    for moves, view in reversed(list(deal.progress.turns_of(USER))):
        if not only_play(view):
            return _moved(deal.aided("undo"), deal.progress.until(moves))
    raise InputError("web.nothing_to_undo")


def only_play(view: View) -> Cards | None:
    """The seat's play, if it is on turn and no other cards are legal."""
    if view.stage != "play" or view.turn != view.seat:
        return None
    play = Player().fast.play(view)
    return play if is_only_play(view, play) else None


def _moved(deal: PlayedDeal, progress: DealInProgress) -> PlayedDeal:
    """A deal that was left counts as the user plays it after all, unless the user has had an aid since."""
    ending = None
    if not progress.wanted:
        ending = Ending.of(progress, None if deal.aids else _account_by_the_bot(deal, 0))
    return replace(
        deal,
        moves=progress.to_dict()["moves"],
        revision=deal.revision + 1,
        touched=0.0 if deal.is_aside and not deal.touched else time.time(),
        ending=ending,
        left=deal.left if deal.aids else None,
    )


def as_left(deal: PlayedDeal) -> PlayedDeal:
    """The bot finishes a deal that the user has left, for the comparison alone. The user may still go on."""
    return replace(deal, left=_account_by_the_bot(deal, len(deal.moves)) - _account_by_the_bot(deal, 0))


def _account_by_the_bot(deal: PlayedDeal, moves: int) -> int:
    """What the bot makes of the user's cards from so many moves on, against the same opponents."""
    game = Game(rules=deal.progress.rules, first_bidder=deal.first_bidder, hands=deal.hands, kitty=deal.kitty)
    game.push(*deal.moves[:moves])
    bot, others = Player(YARDSTICK, deal.seed), Player(deal.strength, deal.seed)
    while not game.finished:
        (bot if game.turn == USER else others).take_turn(game)
    return game.accounts[USER]


# People have written these digits down, so a new strength goes at the end.
STRENGTH_DIGITS = ("default", "basic", "level1", "level2", "level3", "level4", "search")
_CHOICES = (range(SEATS), STRENGTH_DIGITS, *OPTIONS.values())
_NUMBER = re.compile(r"\s*([0-9]+)\s*[-–—.\s]\s*([0-9]{2,})\s*")


class DealNumber(NamedTuple):
    """A seed, a dash, and a digit each for the first bidder, the bots, and the value of every rule option.

    Digits at the end that are 0 are left out, so that an option which is added later changes no number.
    """

    seed: int
    first_bidder: int
    strength: str
    rules: Rules

    @classmethod
    def read(cls, text: str) -> Self | None:
        """Gives None for a text that is not of this form, such as a bare seed."""
        if not (found := _NUMBER.fullmatch(fold(text))):
            return None
        digits = [int(digit) for digit in found[2].ljust(len(_CHOICES), "0")]
        if len(digits) > len(_CHOICES) or any(at >= len(of) for at, of in zip(digits, _CHOICES, strict=True)):
            raise InputError("web.bad_number", found=quoted(text.strip()))
        first_bidder, strength, *options = digits
        rules = {option: OPTIONS[option][at] for option, at in zip(OPTIONS, options, strict=True)}
        seed = parse_count(found[1], highest=MAX_SEED)
        return cls(seed, first_bidder, STRENGTH_DIGITS[strength], Rules.from_dict(rules))

    def __str__(self) -> str:
        options = "".join(str(values.index(getattr(self.rules, name))) for name, values in OPTIONS.items())
        return f"{self.seed}-{self.first_bidder}{STRENGTH_DIGITS.index(self.strength)}{options.rstrip('0')}"


def laid_open(replay: Replay, seat: int) -> DealInProgress:
    """The deal from the chair of `seat`, which becomes the user's. Cards that were never seen are guessed."""
    record, auction = replay.record, _auction(replay)
    hands, kitty, bury = list(record.hands), record.kitty, record.bury
    if record.declarer is not None:
        kept, bury = _after_the_bury(replay, seat)
        drawn = kept[record.declarer] + bury
        kitty = kitty if kitty and kitty <= drawn else bury
        hands = [drawn - kitty if other == record.declarer else hand for other, hand in enumerate(kept)]
    declared = [Declaration(record.trump, bury)] if record.trump else []
    moves = *auction.calls, *declared, *(turn.attempted for turn in replay.history)
    first_bidder = auction.seen_from(seat).first_bidder
    return DealInProgress(hands[seat:] + hands[:seat], kitty, first_bidder, moves, record.rules)


def moves_before(decision: Decision, replay: Replay) -> int:
    """How many moves of the deal laid open come before a reviewed decision."""
    calls = len(_auction(replay).calls)
    return decision.move + {"call": 0, "bury": calls, "play": calls + 1}[decision.stage]


def _auction(replay: Replay) -> Auction:
    """If it was not noted, the declarer is taken to have opened with the winning bid."""
    record = replay.record
    return replay.auction or auction_won_by(checked_seat(record.declarer), [record.bid or USUAL_BID])


def _after_the_bury(replay: Replay, seat: int) -> tuple[list[Cards], Cards]:
    """The hands with which the play began, and the bury."""
    played = [played_by(other, replay.history) for other in range(SEATS)]
    if replay.deal:
        return played, replay.deal.bury
    ((held, bury),) = likely_deals(replay.view(seat, len(replay.history)), 1, threads=1)
    return [hand + gone for hand, gone in zip(held, played, strict=True)], bury
