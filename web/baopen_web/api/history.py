"""The deals so far: a list, where the user loses most, and how the user does against the bot."""

from collections.abc import Sequence
from dataclasses import replace

from baopen.advice.review.level import LevelFit
from baopen.advice.review.totals import SeatTotals
from baopen.game.auction import USER
from baopen.messages import Message
from baopen.simulation.intervals import FEWEST_DEALS, mean_interval
from baopen_reports.wording.phrases import Voice
from baopen_reports.wording.review import totals_tables
from baopen_web.deals.followed import FollowedDeal
from baopen_web.deals.pasted import PastedText
from baopen_web.deals.played import PlayedDeal
from baopen_web.fields import Fields
from baopen_web.replies import Document, Json
from baopen_web.shown.rows import followed_row, pasted_row, played_row
from baopen_web.shown.summary import shown_table
from baopen_web.site import Site


def history(site: Site, fields: Fields) -> Json:
    say, totals = fields.say, SeatTotals()
    problems: list[Message] = []
    played = site.store.all(PlayedDeal, problems.append)
    followed = site.store.all(FollowedDeal, problems.append)
    counted = _in_totals(played, followed)
    for deal in counted:
        if deal.losses is not None:
            totals.add_losses(deal.losses, deal.gap)
    # The level has a box of its own, in place of the first table's note.
    phases, *habits = totals_tables(USER, totals, say)
    tables = replace(phases, note=""), *habits
    return {
        "deals": [played_row(deal, say) for deal in reversed(played)],
        "followed": [followed_row(deal, say) for deal in reversed(followed) if not deal.is_blank],
        "pasted": [pasted_row(text, say) for text in reversed(site.store.all(PastedText, problems.append))],
        "versus": _versus(played, say),
        "tables": [shown_table(table, None, say) for table in tables if table.rows],
        "level": _shown_level(totals.level, say),
        "inTotals": len(counted),
        "unreviewed": _unreviewed(played),
        "unreviewedFollowed": _unreviewed(followed),
        "lackingGap": [deal.id for deal in _in_totals(played) if deal.lacks_gap],
        "problems": [problem.render(say.lang) for problem in problems],
    }


def records(site: Site, _fields: Fields) -> Document:
    """The very deals of the totals, so that `baopen review` gives the same ones."""
    counted = _in_totals(site.store.all(PlayedDeal), site.store.all(FollowedDeal))
    lines = "".join(f"{deal.record().to_json()}\n" for deal in counted)
    return Document(lines, "application/x-ndjson", "baopen-deals.jsonl")


def _in_totals(*lists: Sequence[PlayedDeal | FollowedDeal]) -> list[PlayedDeal | FollowedDeal]:
    counted = (deal for deals in lists for deal in deals if deal.is_in_totals)
    return sorted(counted, key=lambda deal: deal.started)


def _unreviewed(deals: Sequence[PlayedDeal | FollowedDeal]) -> list[str]:
    return [deal.id for deal in _in_totals(deals) if deal.losses is None]


def _shown_level(fit: LevelFit | None, say: Voice) -> Json:
    if fit is None:
        return {"value": None, "words": say("web.level_unknown", deals=FEWEST_DEALS)}
    player, weakest, strongest = map(say.player, (fit.player, fit.weakest, fit.strongest))
    key = "review.sure_level" if weakest == strongest else "review.level"
    return {"value": fit.player, "words": say(key, player=player, weakest=weakest, strongest=strongest)}


def _versus(deals: Sequence[PlayedDeal], say: Voice) -> str:
    endings = [deal.ending for deal in deals if deal.ending]
    gaps = [ending.account - ending.bot_account for ending in endings if ending.bot_account is not None]
    if not gaps:
        return say("web.versus_none")
    mean = mean_interval(len(gaps), sum(gaps), sum(gap * gap for gap in gaps))
    return say("web.versus", gap=say.signed(mean), deals=len(gaps))
