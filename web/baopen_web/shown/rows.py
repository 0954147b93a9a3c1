"""The rows of the history. Each says whether its deal counts, and if not, why."""

from baopen_reports.wording.phrases import Voice
from baopen_web.deals.followed import FollowedDeal
from baopen_web.deals.formats import Kept, OwnDeal
from baopen_web.deals.pasted import PastedText
from baopen_web.deals.played import PlayedDeal
from baopen_web.replies import Json
from baopen_web.shown.summary import contract_in_words, gain


def played_row(deal: PlayedDeal, say: Voice) -> Json:
    aids = say.listed(say(f"web.aid_{aid}") for aid in deal.aids)
    if "replay" in deal.aids:
        standing = say("web.row_replay")
    elif deal.ending is None:
        standing = say("web.row_unfinished")
    else:
        standing = say("web.row_aided", aids=aids) if aids else say("web.row_counts")
    return _own_row(deal, say("web.deal_number", number=deal.number), standing, say)


def followed_row(deal: FollowedDeal, say: Voice) -> Json:
    key = (
        "web.row_followed"
        if deal.is_in_totals
        else "web.row_no_play"
        if deal.ending
        else "web.row_unfinished"
    )
    row = _own_row(deal, say("web.real_deal"), say(key), say)
    return row | {"canReview": deal.is_in_totals}


def pasted_row(pasted: PastedText, say: Voice) -> Json:
    words = say("web.pasted_deals", name=pasted.name or say("web.pasted"), count=pasted.count)
    return _row(pasted, words, say("web.row_pasted")) | {"count": pasted.count}


def _own_row(deal: OwnDeal, title: str, standing: str, say: Voice) -> Json:
    words = contract_in_words(deal.ending, say) if deal.ending else title
    return _row(deal, words, standing) | {"account": deal.ending and gain(deal.ending.account)}


def _row(kept: Kept, words: str, standing: str) -> Json:
    return {"id": kept.id, "started": kept.started, "words": words, "standing": standing}
