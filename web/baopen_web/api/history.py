"""The user's deals so far: their list, where the user loses most, and moving them between devices."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import get_args

from baopen.advice.review.totals import LevelFit, Loss, SeatTotals
from baopen.cards import SEATS, Cards
from baopen.coaching.against_bots import as_left
from baopen.errors import BaopenError, InputError
from baopen.game.auction import USER
from baopen.messages import Message, load_area, message
from baopen.players.styles import VARIED
from baopen.quoting import quoted
from baopen.simulation.intervals import FEWEST_DEALS, mean_interval
from baopen.store.deals import FollowedDeal, Kept, OwnDeal, PastedText, PlayedDeal, format_of, read_line
from baopen.store.folder import Merged, counted_and_others, deals_that_count, in_totals, running_among
from baopen_reports.wording.phrases import Voice, exact_score
from baopen_reports.wording.review import level_in_words, totals_tables
from baopen_web.replies import Document, Fields, Json
from baopen_web.shown import contract_in_words, seat_names, shown_table
from baopen_web.site import Site

BEGINNING_SHOWN = 60  # characters of a pasted text
MOST_PROBLEMS = 5  # that an import names; the rest are counted


def history(site: Site, fields: Fields) -> Json:
    say, totals = fields.say, SeatTotals()
    problems: list[Message] = []
    played, other_played = counted_and_others(_with_left_deals_finished(site, problems.append))
    followed, other_followed = counted_and_others(site.store.all(FollowedDeal, problems.append))
    counted = in_totals(played, followed)
    for deal in counted:
        if deal.losses is not None:
            totals.add_losses([*map(_with_a_known_kind, deal.losses)], deal.gap)
    # The level has a box of its own, in place of the first table's note.
    phases, *habits = totals_tables(USER, totals, say)
    tables = replace(phases, note=""), *habits
    another = {"standing": say("web.row_other_version")}
    return {
        "deals": [played_row(deal, say) for deal in reversed(played)]
        + [played_row(deal, say) | another for deal in other_played],
        "followed": [followed_row(deal, say) for deal in reversed(followed) if not deal.is_blank]
        + [followed_row(deal, say) | another for deal in other_followed],
        "pasted": [pasted_row(text, say) for text in reversed(site.store.all(PastedText, problems.append))],
        "versus": _versus([deal.versus for deal in played if deal.versus is not None], say),
        "trend": list(_trend(counted)),
        "tables": [shown_table(table, None, say) for table in tables if table.rows],
        "level": _shown_level(totals.level, say),
        "inTotals": len(counted),
        "unreviewed": [deal.id for deal in in_totals(played) if deal.losses is None],
        "unreviewedFollowed": [deal.id for deal in in_totals(followed) if deal.losses is None],
        "lackingGap": [deal.id for deal in in_totals(played) if deal.lacks_gap],
        "lastDeleted": len(site.store.last_deleted()),
        "problems": [*map(say, problems)],
    }


def _trend(deals: Sequence[OwnDeal]) -> Iterator[Json]:
    """Each reviewed deal's loss, and the mean of the last few, once there are enough for an interval."""
    losses = [sum(loss.amount.mean for loss in deal.losses) for deal in deals if deal.losses is not None]
    for end, loss in enumerate(losses, 1):
        few = losses[max(0, end - FEWEST_DEALS) : end]
        recent = mean_interval(len(few), sum(few), sum(each * each for each in few))
        yield {"loss": loss, "recent": None if recent.rough else recent.to_dict()}


def _with_a_known_kind(loss: Loss) -> Loss:
    """Another release may have named a kind of error for which this one has no words."""
    is_known = f"kind_{loss.kind}" in load_area("review") or f"to_{loss.kind}" in load_area("playing")
    return loss if is_known else loss._replace(kind=None)


def _with_left_deals_finished(site: Site, on_damage: Callable[[Message], object]) -> list[PlayedDeal]:
    """All deals against the bots. The bot finishes any that the user has left, so leaving gains nothing."""
    with site.store.lock:
        deals = site.store.all(PlayedDeal, on_damage)
        running = running_among(deals)
        for place, deal in enumerate(deals):
            if deal.touched and deal is not running and not (deal.ending or deal.aids) and deal.left is None:
                with suppress(BaopenError):  # History can still be read from a folder that is full.
                    deals[place] = as_left(deal)
                    site.store.put(deals[place])
        return deals


def evening(site: Site, fields: Fields) -> Json:
    """Each finished deal of a deal's evening with the four accounts, their totals, and a text to share."""
    say, deal = fields.say, site.store.load(FollowedDeal, fields.text("id"))
    counted, _ = counted_and_others(site.store.all(FollowedDeal))
    ended = [(each.id, each.ending) for each in counted if each.evening == deal.evening and each.ending]
    names, rows, lines = seat_names(deal.names, say), [], []
    for number, (deal_id, ending) in enumerate(ended, 1):
        words = contract_in_words(ending, say, names)
        rows.append({"id": deal_id, "words": words, "accounts": [*map(exact_score, ending.accounts)]})
        lines.append(say("web.evening_deal", number=number, contract=words, score=exact_score(ending.score)))
    totals = [sum(ending.accounts[seat] for _, ending in ended) for seat in range(SEATS)]
    ranked = sorted(range(SEATS), key=lambda seat: -totals[seat])
    standings = (f"{names[seat]} {exact_score(totals[seat])}" for seat in ranked)
    summary = "\n".join([say("web.evening_title", count=len(rows)), say.listed(standings), "", *lines])
    return {"names": names, "rows": rows, "totals": [*map(exact_score, totals)], "summary": summary}


def records(site: Site, _fields: Fields) -> Document:
    """The very deals of the totals, so that `baopen review` gives the same ones."""
    lines = "".join(f"{deal.record().to_json()}\n" for deal in deals_that_count(site.store))
    return Document(lines, "application/x-ndjson", "baopen-deals.jsonl")


def delete(site: Site, fields: Fields) -> Json:
    """Deletes the deal with this `identity`, or with `all`, every deal."""
    site.store.delete(None if fields.text("all") else [fields.text("identity")])
    return {}


def undo_deletion(site: Site, _fields: Fields) -> Json:
    site.store.undo_deletion()
    return {}


def _shown_level(fit: LevelFit | None, say: Voice) -> Json:
    if fit is None:
        return {"value": None, "words": say("web.level_unknown", deals=FEWEST_DEALS)}
    value = VARIED if fit.player == "default" else fit.player
    return {"value": value, "words": level_in_words(fit, say, say.player)}


def _versus(gaps: Sequence[int], say: Voice) -> str:
    if not gaps:
        return say("web.versus_none")
    mean = mean_interval(len(gaps), sum(gaps), sum(gap * gap for gap in gaps))
    return say("web.versus", gap=say.signed(mean), deals=len(gaps))


def played_row(deal: PlayedDeal, say: Voice) -> Json:
    aids = say.listed(say(f"web.aid_{aid}") for aid in deal.aids)
    if deal.is_aside:
        standing = say("web.row_replay")
    elif deal.ending is None:
        standing = say("web.row_unfinished" if deal.left is None else "web.row_left")
    else:
        standing = say("web.row_aided", aids=aids) if aids else say("web.row_counts")
    title = [say("web.a_replay") if deal.is_aside else say("web.deal_number", number=deal.number)]
    title.append(say("web.bots", level=say.player(deal.strength)))
    return _own_row(deal, " · ".join(title), deal.hands[USER], (), standing, say)


def followed_row(deal: FollowedDeal, say: Voice) -> Json:
    was_played = bool(deal.ending and deal.ending.trump) and not deal.is_closed
    if deal.is_guest:
        standing = "web.row_guest"
    elif deal.ending is None or deal.is_closed:
        standing = "web.row_closed" if deal.is_closed else "web.row_unfinished"
    else:
        standing = "web.row_followed" if was_played else "web.row_no_play"
    row = _own_row(deal, say("web.real_deal"), deal.state["hands"][USER], deal.names, say(standing), say)
    return row | {"canReview": was_played, "canClaim": was_played and deal.is_guest}


def pasted_row(pasted: PastedText, say: Voice) -> Json:
    words = say("web.pasted_deals", name=pasted.name or say("web.pasted"), count=pasted.count)
    is_record = pasted.text.lstrip().startswith("{")
    beginning = "" if is_record else " ".join(pasted.text[:BEGINNING_SHOWN].split())
    return _row(pasted, words, say("web.row_pasted")) | {"count": pasted.count, "cards": beginning}


def _own_row(
    deal: OwnDeal, title: str, hand: str | None, names: Sequence[str], standing: str, say: Voice
) -> Json:
    ending, cards = deal.ending, Cards()
    with suppress(InputError):  # A deal with damaged cards is still listed, so that it can be deleted.
        cards = Cards.of((hand or "").split())
    return _row(deal, title, standing) | {
        "contract": contract_in_words(ending, say, names) if ending else "",
        "cards": say.cards(cards, ending.trump if ending else None),
        "account": ending and exact_score(ending.account),
    }


def _row(kept: Kept, words: str, standing: str) -> Json:
    stored = {"id": kept.id, "identity": kept.identity, "started": kept.started}
    return stored | {"words": words, "standing": standing}


def export_history(site: Site, _fields: Fields) -> Document:
    """The file shows all four hands of a running deal, which from then on counts as aided."""
    with site.store.lock:
        for deal in _with_left_deals_finished(site, lambda _: None):
            if not (deal.ending or deal.aids):
                site.store.save(deal.aided("export"))
        lines = "".join(f"{line}\n" for line in site.store.exported())
    return Document(lines, "application/x-ndjson", "baopen-history.jsonl")


def import_history(site: Site, fields: Fields) -> Json:
    """A long file comes in parts. Each has its first `line`, and the counts of the parts before."""
    name, say, first = quoted(fields.text("name")), fields.say, fields.count("line", 1) or 1
    numbered = enumerate(fields.text("text").split("\n"), first)
    lines = {number: line for number, line in numbered if line.strip()}
    if first == 1 and not any(format_of(line).startswith("baopen-page-") for line in lines.values()):
        raise InputError("web.not_a_history", name=name)
    problems: list[Message] = []
    incoming = []
    for number, line in lines.items():
        try:
            incoming.append(_read_deal(line, message("web.line_of", name=name, number=number)))
        except BaopenError as error:
            problems.append(error.message)
    merged = site.store.merge(incoming, restore=bool(fields.text("restore")))
    counts = {outcome: merged[outcome] + (fields.count(outcome) or 0) for outcome in get_args(Merged)}
    if len(problems) > MOST_PROBLEMS:
        problems[MOST_PROBLEMS:] = [message("web.more_left_out", count=len(problems) - MOST_PROBLEMS)]
    words = say.sentences(
        say("web.imported", added=counts["added"], updated=counts["updated"], known=counts["known"]),
        *(say(f"web.imported_{each}", count=counts[each]) for each in ("removed", "deleted") if counts[each]),
    )
    return {"words": words, "counts": counts, "problems": [*map(say, problems)]}


def _read_deal(line: str, place: Message) -> Kept:
    """A deal against the bots must be legal, and have an ending exactly when its moves are complete."""
    kept = read_line(line, place)
    with suppress(InputError):
        if not isinstance(kept, PlayedDeal) or (kept.progress.wanted is None) == (kept.ending is not None):
            return kept
    raise BaopenError("web.damaged", file=place)
