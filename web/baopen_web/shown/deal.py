"""A stored deal for the page: the position, and once it is over, all that was hidden."""

from baopen.cards import SEATS
from baopen.game.auction import USER
from baopen.game.game import Game
from baopen_reports.wording.phrases import Voice, option_settings
from baopen_reports.wording.play import seat_label
from baopen_reports.wording.replay import scoring_lines
from baopen_web.deals.dealing import running_accounts
from baopen_web.deals.moving import decisions_of
from baopen_web.deals.stored import Ending, StoredDeal
from baopen_web.replies import Json
from baopen_web.shown.summary import shown_pile
from baopen_web.shown.table import shown_position


def shown_deal(deal: StoredDeal, say: Voice) -> Json:
    game = deal.game()
    accounts = running_accounts(deal, game)
    return shown_position(game.view(USER), game.deal.turn if game.deal else USER, say) | {
        "id": deal.id,
        "revision": deal.revision,
        "title": say("web.deal_number", number=deal.number),
        "accounts": [gain(account) if any(accounts) else "" for account in accounts],
        "canUndo": USER in game.auction.callers,
        "ending": deal.ending and _ending(deal, deal.ending, game, say),
    }


def gain(account: int) -> str:
    return f"{account:+}" if account else "0"


def contract_in_words(ending: Ending, say: Voice) -> str:
    if ending.declarer is None or ending.trump is None:
        return say("web.passed_out")
    seat = seat_label(ending.declarer, False, say)
    return say("web.contract", seat=seat, bid=ending.bid, suit=say.suit(ending.trump))


def _ending(deal: StoredDeal, ending: Ending, game: Game, say: Voice) -> Json:
    record, bot = game.record(), ending.bot_account
    piles = [(say("answers.kitty"), record.kitty), (say("answers.bury"), record.bury)]
    hands = [(seat_label(seat, seat == record.declarer, say), hand) for seat, hand in enumerate(record.hands)]
    return {
        "headline": say("web.your_result", account=gain(ending.account)),
        "remarks": [
            contract_in_words(ending, say),
            say("web.not_counted") if bot is None else say("web.bot_result", account=gain(bot)),
        ],
        "piles": [shown_pile(label, cards, record.trump, say) for label, cards in piles if cards],
        "hands": [shown_pile(label, cards, record.trump, say) for label, cards in hands],
        "scoring": scoring_lines(game.deal, record, say) if game.deal else (),
        "decisions": [
            {
                "value": str(moves),
                "label": say(f"review.at_{view.stage}", trick=len(view.history) // SEATS + 1),
            }
            for moves, view in decisions_of(deal)
        ],
        "share": {
            "seed": str(deal.seed),
            "first": str(deal.first_bidder),
            "strength": deal.strength,
            "rules": " ".join(option_settings(deal.rules)),
        },
    }
