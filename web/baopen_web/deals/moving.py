"""How a deal moves on. Each function returns the changed deal, for the caller to store."""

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
from baopen.players.search.plays import forced_play
from baopen.rules import Rules
from baopen_web.deals.stored import Aid, Ending, StoredDeal

YARDSTICK = "default"  # the player that the user is measured against, whoever the opponents are


def check_users_turn(deal: StoredDeal) -> None:
    if deal.progress.turn != USER:
        raise InputError("web.not_your_turn")


def after_users_move(deal: StoredDeal, move: str) -> StoredDeal:
    check_users_turn(deal)
    if deal.progress.wanted == "play":
        check_play(deal.progress.view(), parse_cards(move))
    elif deal.progress.wanted == "declaration":
        parse_bury(move.partition(" ")[2])  # A trump does not come alone here.
    return _moved(deal, deal.progress.after(move))


def after_bots_move(deal: StoredDeal) -> StoredDeal:
    turn = deal.progress.turn
    if not turn:
        raise InputError("web.bad_request")
    return _moved(deal, deal.progress.after(Player(deal.strength, deal.seed).move(deal.progress.view(turn))))


def after_undo(deal: StoredDeal) -> StoredDeal:
    """Goes back to the user's last real choice: a forced play would only be made again."""
    if deal.ending:
        raise InputError("game.stage_finished")
    for moves, view in reversed(list(deal.progress.turns_of(USER))):
        if not forced_cards(view):
            return _moved(aided(deal, "undo"), deal.progress.until(moves))
    raise InputError("web.nothing_to_undo")


def forced_cards(view: View) -> Cards | None:
    return forced_play(view, Player().fast) if view.stage == "play" and view.turn == view.seat else None


def aided(deal: StoredDeal, aid: Aid) -> StoredDeal:
    return replace(deal, aids=sorted({*deal.aids, aid}))


def _moved(deal: StoredDeal, progress: DealInProgress) -> StoredDeal:
    ending = None if progress.wanted else _ending(deal, progress)
    return replace(deal, moves=progress.to_dict()["moves"], revision=deal.revision + 1, ending=ending)


def _ending(deal: StoredDeal, progress: DealInProgress) -> Ending:
    record = progress.record()
    return Ending(
        declarer=record.declarer,
        bid=record.bid,
        trump=record.trump,
        account=progress.accounts[USER],
        bot_account=None if deal.aids else _bot_account(deal, record.rules),
    )


def _bot_account(deal: StoredDeal, rules: Rules) -> int:
    """What the bot makes of the user's cards, against the same opponents."""
    game = Game(rules=rules, first_bidder=deal.first_bidder, hands=deal.hands, kitty=deal.kitty)
    bot, others = Player(YARDSTICK, deal.seed), Player(deal.strength, deal.seed)
    while not game.finished:
        (bot if game.turn == USER else others).take_turn(game)
    return game.accounts[USER]
