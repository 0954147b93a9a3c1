"""How a deal against the bots moves on. Each function returns the changed deal, for the caller to store."""

from dataclasses import replace

from baopen.cards import Cards
from baopen.errors import InputError
from baopen.game.auction import USER
from baopen.game.game import Game
from baopen.game.position import check_play
from baopen.game.progress import DealInProgress
from baopen.game.view import View
from baopen.notation import parse_bury, parse_cards
from baopen.players.player import Player
from baopen.players.search.plays import is_only_play
from baopen.rules import Rules
from baopen_web.deals.formats import Ending
from baopen_web.deals.played import Aid, PlayedDeal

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
            return _moved(aided(deal, "undo"), deal.progress.until(moves))
    raise InputError("web.nothing_to_undo")


def only_play(view: View) -> Cards | None:
    """The seat's play, if it is on turn and no other cards are legal."""
    if view.stage != "play" or view.turn != view.seat:
        return None
    play = Player().fast.play(view)
    return play if is_only_play(view, play) else None


def aided(deal: PlayedDeal, aid: Aid) -> PlayedDeal:
    return replace(deal, aids=sorted({*deal.aids, aid}))


def _moved(deal: PlayedDeal, progress: DealInProgress) -> PlayedDeal:
    ending = (
        None
        if progress.wanted
        else Ending.of(progress, None if deal.aids else _bot_account(deal, progress.rules))
    )
    return replace(deal, moves=progress.to_dict()["moves"], revision=deal.revision + 1, ending=ending)


def _bot_account(deal: PlayedDeal, rules: Rules) -> int:
    """What the bot makes of the user's cards, against the same opponents."""
    game = Game(rules=rules, first_bidder=deal.first_bidder, hands=deal.hands, kitty=deal.kitty)
    bot, others = Player(YARDSTICK, deal.seed), Player(deal.strength, deal.seed)
    while not game.finished:
        (bot if game.turn == USER else others).take_turn(game)
    return game.accounts[USER]
