"""A short name for how a player plays, whatever version of the code does it."""

import hashlib

from baopen.cards import SEATS
from baopen.engine.dealing import deal_cards, deal_keys
from baopen.players.player import Player
from baopen.simulation.playout import play_out

DEALS = 2000


def play_signature(player: Player) -> str:
    """Changes if any card dealt, bidding limit, trump, bury or play does, in some fixed deals."""
    keys = deal_keys(1, "signature", 0, DEALS)
    deals = deal_cards(keys)
    played = play_out(deals, keys, [player] * SEATS, None, record=True)
    plays = played.recorded[played.recorded[..., 0] != 0]
    parts = player.limit(deals[:, 0]).round(), played.trump, played.bury, plays
    return hashlib.sha256(b"".join(part.astype("<i8").tobytes() for part in parts)).hexdigest()[:8]
