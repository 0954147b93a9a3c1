"""A stored deal for the page: the position, and once it is over, all that was hidden."""

from baopen.game.auction import USER
from baopen_reports.wording.phrases import Voice, option_settings
from baopen_reports.wording.play import seat_label
from baopen_reports.wording.replay import scoring_lines
from baopen_web.deals.stored import Ending, StoredDeal
from baopen_web.replies import Json
from baopen_web.shown.summary import shown_pile
from baopen_web.shown.table import shown_position


def shown_deal(deal: StoredDeal, say: Voice) -> Json:
    progress, accounts = deal.progress, deal.accounts
    return shown_position(progress.view(), say) | {
        "id": deal.id,
        "revision": deal.revision,
        "title": say("web.deal_number", number=deal.number),
        "accounts": [gain(account) if any(accounts) else "" for account in accounts],
        "canUndo": progress.auction and USER in progress.auction.callers,
        "ending": deal.ending and _ending(deal, deal.ending, say),
    }


def gain(account: int) -> str:
    return f"{account:+}" if account else "0"


def contract_in_words(ending: Ending, say: Voice) -> str:
    if ending.declarer is None or ending.trump is None:
        return say("web.passed_out")
    seat = seat_label(ending.declarer, False, say)
    return say("web.contract", seat=seat, bid=ending.bid, suit=say.suit(ending.trump))


def _ending(deal: StoredDeal, ending: Ending, say: Voice) -> Json:
    record, replay, bot = deal.record(), deal.progress.replay, ending.bot_account
    piles = [(say("answers.kitty"), record.kitty), (say("answers.bury"), record.bury)]
    hands = [(seat_label(seat, seat == record.declarer, say), hand) for seat, hand in enumerate(record.hands)]
    return {
        "headline": say("web.your_result", account=gain(ending.account)),
        "remarks": [
            contract_in_words(ending, say),
            say("web.not_counted") if bot is None else say("web.bot_result", account=gain(bot)),
        ],
        "piles": [shown_pile(label, cards, record.trump, say) for label, cards in piles if cards],
        "hands": [shown_pile(label, cards, record.trump, say) for label, cards in hands if cards],
        "scoring": scoring_lines(replay.deal, record, say) if replay and replay.deal else (),
        "decisions": [
            {"value": str(moves), "label": say(f"review.at_{view.stage}", trick=view.trick)}
            for moves, view in deal.progress.turns_of(USER)
        ],
        "share": {
            "seed": str(deal.seed),
            "first": str(deal.first_bidder),
            "strength": deal.strength,
            "rules": " ".join(option_settings(deal.rules)),
        },
    }
