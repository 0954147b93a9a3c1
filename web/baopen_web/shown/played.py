"""A deal against the bots, for the page: the position, and once it is over, all that was hidden."""

from baopen.game.auction import USER
from baopen_reports.wording.phrases import Voice, option_settings
from baopen_web.deals.dealing import is_from_its_seed
from baopen_web.deals.formats import Ending
from baopen_web.deals.moving import only_play
from baopen_web.deals.numbers import DealNumber
from baopen_web.deals.played import PlayedDeal
from baopen_web.replies import Json
from baopen_web.shown.ending import shown_ending
from baopen_web.shown.summary import gain
from baopen_web.shown.table import shown_position


def shown_played(deal: PlayedDeal, say: Voice) -> Json:
    progress, accounts = deal.progress, deal.accounts
    forced = only_play(progress.view())
    return shown_position(progress.view(), say) | {
        "id": deal.id,
        "revision": deal.revision,
        "title": say("web.deal_number", number=deal.number),
        "bots": say("web.bots", level=say.player(deal.strength)),
        "accounts": [gain(account) if any(accounts) else "" for account in accounts],
        "forced": forced and str(forced),
        "canUndo": progress.auction and USER in progress.auction.callers,
        "ending": deal.ending and _ending(deal, deal.ending, say),
    }


def _ending(deal: PlayedDeal, ending: Ending, say: Voice) -> Json:
    bot = ending.bot_account
    versus = say("web.not_counted") if bot is None else say("web.bot_result", account=gain(bot))
    number = DealNumber(deal.seed, deal.first_bidder, deal.strength, deal.progress.rules)
    return shown_ending(deal.progress, ending, say, versus) | {
        "decisions": [
            {"value": str(moves), "label": say(f"review.at_{view.stage}", trick=view.trick)}
            for moves, view in deal.progress.turns_of(USER)
        ],
        "number": str(number) if is_from_its_seed(deal) else None,
        "share": {
            "seed": str(deal.seed),
            "first": str(deal.first_bidder),
            "strength": deal.strength,
            "rules": " ".join(option_settings(deal.rules)),
        },
    }
