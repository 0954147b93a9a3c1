"""How a deal against the bots begins: as a new game, as the next of a game, or as an old one again."""

import secrets
import time
from dataclasses import replace

from baopen.cards import SEATS
from baopen.errors import InputError
from baopen.game.auction import USER, Auction
from baopen.game.game import Game
from baopen.game.progress import DealInProgress
from baopen.players.levels import LEVELS
from baopen.rules import Rules
from baopen_web.deals.played import PlayedDeal
from baopen_web.deals.store import id_from, new_id

STRENGTHS = ("basic", *LEVELS, "default", "search")
SEEDS = 10**15  # too many to search for the one that gives a hand


def new_deal(
    strength: str, rules: Rules, seed: int | None = None, first_bidder: int | None = None
) -> PlayedDeal:
    """Each deal has a seed of its own, so that showing it at the end says nothing of the next."""
    game = Game(secrets.randbelow(SEEDS) if seed is None else seed, rules, first_bidder=first_bidder)
    dealt = DealInProgress(game.dealt, game.kitty, game.auction.first_bidder, rules=rules)
    return first_deal(dealt, strength, game.seed)


def first_deal(progress: DealInProgress, strength: str, seed: int | None = None) -> PlayedDeal:
    """The first of a game, from a deal whose cards are all known."""
    return PlayedDeal(
        id=new_id(),
        started=time.time(),
        seed=secrets.randbelow(SEEDS) if seed is None else seed,
        strength=strength,
        number=1,
        accounts_before=[0] * SEATS,
        revision=0,
        aids=[],
        **{key: value for key, value in progress.to_dict().items() if key != "format"},
    )


def deal_after(deal: PlayedDeal) -> PlayedDeal:
    """Its id follows from this one's, so asking twice leads to the same deal."""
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
        started=time.time(),
        moves=deal.moves[:moves],
        aids=["replay"],
        ending=None,
        losses=None,
        gap=None,
    )


def is_from_its_seed(deal: PlayedDeal) -> bool:
    """One that was first played at a real table is not."""
    return [str(hand) for hand in Game(deal.seed).dealt] == deal.hands
