"""How a deal begins: as a new game, as the next of a game, or as an old one again."""

import hashlib
import secrets
import time
from dataclasses import replace

from baopen.cards import SEATS
from baopen.errors import InputError
from baopen.game.auction import USER, Auction
from baopen.game.game import Game
from baopen.players.levels import LEVELS
from baopen.quoting import quoted
from baopen.rules import Rules
from baopen_web.deals.store import ID_BYTES
from baopen_web.deals.stored import StoredDeal

STRENGTHS = ("basic", *LEVELS, "default", "search")
SEEDS = 10**15  # too many to search for the one that gives a hand


def new_deal(
    strength: str, rules: Rules, seed: int | None = None, first_bidder: int | None = None
) -> StoredDeal:
    """Each deal has a seed of its own, so that showing it at the end says nothing of the next."""
    if strength not in STRENGTHS:
        raise InputError("cli.not_a_choice", text=quoted(strength), choices=STRENGTHS)
    game = Game(secrets.randbelow(SEEDS) if seed is None else seed, rules, first_bidder=first_bidder)
    return StoredDeal(
        id=secrets.token_hex(ID_BYTES),
        started=time.time(),
        seed=game.seed,
        hands=[str(hand) for hand in game.dealt],
        kitty=str(game.kitty),
        first_bidder=game.auction.first_bidder,
        rules=rules.changes(),
        strength=strength,
        number=1,
        accounts_before=[0] * SEATS,
        moves=[],
        revision=0,
        aids=[],
    )


def deal_after(deal: StoredDeal) -> StoredDeal:
    """Its id follows from this one's, so asking twice leads to the same deal."""
    record = deal.record()
    first_bidder = (deal.progress.auction or Auction()).next_first_bidder(record.score or 0)
    return replace(
        new_deal(deal.strength, record.rules, first_bidder=first_bidder),
        id=hashlib.sha256(deal.id.encode()).digest()[:ID_BYTES].hex(),
        number=deal.number + 1,
        accounts_before=deal.accounts,
    )


def replayed(deal: StoredDeal, moves: int | None) -> StoredDeal:
    """A copy that stands at one of the user's decisions. The original stays as it was."""
    if deal.ending is None:
        raise InputError("web.unfinished")
    if moves not in dict(deal.progress.turns_of(USER)):
        raise InputError("web.bad_request")
    return replace(
        deal,
        id=secrets.token_hex(ID_BYTES),
        started=time.time(),
        moves=deal.moves[:moves],
        aids=["replay"],
        ending=None,
        losses=None,
    )
