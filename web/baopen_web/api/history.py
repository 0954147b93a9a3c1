"""The user's deals so far: their list, where the user loses most, and moving them between devices."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from baopen.advice.review.totals import LevelFit, SeatTotals
from baopen.errors import BaopenError, InputError
from baopen.game.auction import USER
from baopen.messages import Message, message
from baopen.players.styles import VARIED
from baopen.quoting import quoted
from baopen.simulation.intervals import FEWEST_DEALS, mean_interval
from baopen.store.deals import FollowedDeal, Kept, OwnDeal, PastedText, PlayedDeal
from baopen.store.folder import Merged, merge
from baopen_reports.wording.phrases import Voice
from baopen_reports.wording.review import totals_tables
from baopen_web.replies import Document, Fields, Json
from baopen_web.shown.summary import contract_in_words, gain, shown_table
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
    return {
        "value": VARIED if fit.player == "default" else fit.player,
        "words": say(key, player=player, weakest=weakest, strongest=strongest),
    }


def _versus(deals: Sequence[PlayedDeal], say: Voice) -> str:
    endings = [deal.ending for deal in deals if deal.ending]
    gaps = [ending.account - ending.bot_account for ending in endings if ending.bot_account is not None]
    if not gaps:
        return say("web.versus_none")
    mean = mean_interval(len(gaps), sum(gaps), sum(gap * gap for gap in gaps))
    return say("web.versus", gap=say.signed(mean), deals=len(gaps))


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


KINDS: tuple[type[Kept], ...] = (PlayedDeal, FollowedDeal, PastedText)
MOST_PROBLEMS = 5  # that are named; the rest are counted


def export_history(site: Site, _fields: Fields) -> Document:
    """A file that this version cannot read goes along too."""
    lines = "".join(f"{line}\n" for kind in KINDS for line in site.store.as_stored(kind))
    return Document(lines, "application/x-ndjson", "baopen-history.jsonl")


def import_history(site: Site, fields: Fields) -> Json:
    name, say = quoted(fields.text("name")), fields.say
    lines = [(number, line) for number, line in enumerate(fields.text("text").split("\n"), 1) if line.strip()]
    if not any(_format_of(line).startswith("baopen-page-") for _, line in lines):
        raise InputError("web.not_a_history", name=name)
    merged: Counter[Merged] = Counter()
    problems: list[Message] = []
    for number, line in lines:
        kind = next(
            (kind for kind in KINDS if _format_of(line) in kind.FORMAT.names), KINDS[0]
        )  # which then refuses it
        try:
            kept = kind.from_json(line, message("web.line_of", name=name, number=number))
            merged[merge(site.store, kept)] += 1
        except BaopenError as error:
            problems.append(error.message)
    if len(problems) > MOST_PROBLEMS:
        problems[MOST_PROBLEMS:] = [message("web.more_left_out", count=len(problems) - MOST_PROBLEMS)]
    words = say("web.imported", added=merged["added"], updated=merged["updated"], known=merged["known"])
    return {"words": words, "problems": [problem.render(say.lang) for problem in problems]}


def _format_of(line: str) -> str:
    try:
        return str(json.loads(line)["format"])
    except (ValueError, LookupError, TypeError, RecursionError):
        return ""
