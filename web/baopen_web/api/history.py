"""The deals played so far: a list, where the user loses most, and how the user does against the bot."""

from collections.abc import Sequence

from starlette.responses import Response

from baopen.advice.review.totals import SeatTotals
from baopen.game.auction import USER
from baopen.messages import Message
from baopen.simulation.intervals import mean_interval
from baopen_reports.wording.phrases import Voice
from baopen_reports.wording.review import totals_tables
from baopen_web.deals.stored import StoredDeal
from baopen_web.fields import Fields
from baopen_web.replies import Json
from baopen_web.shown.deal import contract_in_words, gain
from baopen_web.shown.summary import shown_table
from baopen_web.site import Site


def history(site: Site, fields: Fields) -> Json:
    say, totals = fields.say, SeatTotals()
    problems: list[Message] = []
    deals = site.store.deals(problems.append)
    # A replay repeats the decisions of its original.
    originals = [deal for deal in deals if deal.ending and "replay" not in deal.aids]
    for deal in originals:
        if deal.losses is not None:
            totals.add_losses(deal.losses)
    return {
        "deals": [_entry(deal, say) for deal in reversed(deals)],
        "versus": _versus(deals, say),
        "tables": [shown_table(table, None, say) for table in totals_tables(USER, totals, say) if table.rows],
        "unreviewed": [deal.id for deal in originals if deal.losses is None],
        "problems": [problem.render(say.lang) for problem in problems],
    }


def records(site: Site, _fields: Fields) -> Response:
    lines = "".join(f"{deal.record().to_json()}\n" for deal in site.store.deals() if deal.ending)
    headers = {"content-disposition": 'attachment; filename="baopen-deals.jsonl"'}
    return Response(lines, headers=headers, media_type="application/x-ndjson")


def _entry(deal: StoredDeal, say: Voice) -> Json:
    ending = deal.ending
    return {
        "id": deal.id,
        "started": deal.started,
        "words": contract_in_words(ending, say) if ending else say("web.deal_number", number=deal.number),
        "account": ending and gain(ending.account),
    }


def _versus(deals: Sequence[StoredDeal], say: Voice) -> str:
    endings = [deal.ending for deal in deals if deal.ending]
    gaps = [ending.account - ending.bot_account for ending in endings if ending.bot_account is not None]
    if not gaps:
        return say("web.versus_none")
    mean = mean_interval(len(gaps), sum(gaps), sum(gap * gap for gap in gaps))
    return say("web.versus", gap=say.signed(mean), deals=len(gaps))
