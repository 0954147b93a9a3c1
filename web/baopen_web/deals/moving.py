"""How a deal moves on. Each function returns the changed deal, for the caller to store."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from baopen.advice.coaching.entered import forced_play
from baopen.cards import Cards
from baopen.errors import InputError
from baopen.game.auction import USER
from baopen.game.game import Game
from baopen.game.position import check_play
from baopen.game.view import View
from baopen.notation import parse_cards
from baopen.players.player import Player
from baopen_web.deals.stored import Aid, Ending, StoredDeal, make_move, moves_of

YARDSTICK = "default"  # the player that the user is measured against, whoever the opponents are


class Decision(NamedTuple):
    """A turn of the user's, after so many `moves`."""

    moves: int
    view: View


def users_turn(deal: StoredDeal) -> Game:
    game = deal.game()
    if game.turn != USER:
        raise InputError("web.not_your_turn")
    return game


def after_users_move(deal: StoredDeal, move: str) -> StoredDeal:
    game = users_turn(deal)
    if game.stage == "play":
        check_play(game.view(), parse_cards(move))
    make_move(game, move)
    return _moved(deal, game)


def after_bots_move(deal: StoredDeal) -> StoredDeal:
    game = deal.game()
    if game.turn in (USER, None):
        raise InputError("web.bad_request")
    Player(deal.strength, deal.seed).take_turn(game)
    return _moved(deal, game)


def after_undo(deal: StoredDeal) -> StoredDeal:
    """Back to the user's last real choice: a forced play would only be made again."""
    if deal.ending:
        raise InputError("game.stage_finished")
    for moves, view in reversed(list(decisions_of(deal))):
        if not forced_cards(view):
            return replace(aided(deal, "undo"), moves=deal.moves[:moves], revision=deal.revision + 1)
    raise InputError("web.nothing_to_undo")


def forced_cards(view: View) -> Cards | None:
    return forced_play(view, Player()) if view.stage == "play" and view.turn == view.seat else None


def aided(deal: StoredDeal, aid: Aid) -> StoredDeal:
    return replace(deal, aids=sorted({*deal.aids, aid}))


def decisions_of(deal: StoredDeal) -> Iterator[Decision]:
    game = deal.game(0)
    for moves, move in enumerate(deal.moves):
        if game.turn == USER:
            yield Decision(moves, game.view())
        make_move(game, move)


def _moved(deal: StoredDeal, game: Game) -> StoredDeal:
    ending = _ending(deal, game) if game.finished else None
    return replace(deal, moves=moves_of(game), revision=deal.revision + 1, ending=ending)


def _ending(deal: StoredDeal, game: Game) -> Ending:
    record = game.record()
    return Ending(
        declarer=record.declarer,
        bid=record.bid,
        trump=record.trump,
        account=game.accounts[USER],
        bot_account=None if deal.aids else _bot_account(deal),
    )


def _bot_account(deal: StoredDeal) -> int:
    """What the bot makes of the user's cards, against the same opponents."""
    game, bot, others = deal.game(0), Player(YARDSTICK, deal.seed), Player(deal.strength, deal.seed)
    while not game.finished:
        (bot if game.turn == USER else others).take_turn(game)
    return game.accounts[USER]
