"""Ask: following a deal at a real table. Each entry is stored before it is answered."""

import time
from dataclasses import replace

from baopen.cards import Cards
from baopen.errors import InputError
from baopen.game.progress import DealInProgress
from baopen.messages import Message, message
from baopen_web.api.ask import advising, deal_asked
from baopen_web.api.revisions import check_revision
from baopen_web.deals.entering import Entered, after_entry, is_next_hand
from baopen_web.deals.followed import FollowedDeal
from baopen_web.deals.questions import is_out_of_the_auction, view_asked
from baopen_web.deals.store import id_from, new_id
from baopen_web.fields import Fields
from baopen_web.replies import JobFunction, Json, report_error
from baopen_web.shown.followed import shown_followed
from baopen_web.site import Site


def latest(site: Site, fields: Fields) -> Json:
    """The deal that was changed last. The very first is stored only with its first entry."""
    stored = max(site.store.all(FollowedDeal), key=lambda deal: deal.changed, default=None)
    return shown_followed(stored or blank_deal(site, new_id()), fields.say)


def show(site: Site, fields: Fields) -> Json:
    return shown_followed(site.store.load(FollowedDeal, fields.text("id")), fields.say)


def open_link(site: Site, fields: Fields) -> Json:
    """The deal that a link describes. If it is stored already, it is not stored again."""
    asked, remarks = deal_asked(fields, fields.rules(site.rules)), []
    if asked.kitty and is_out_of_the_auction(asked):
        asked, remarks = replace(asked, kitty=Cards()), [message("web.kitty_dropped")]
    # A link that names no first bidder means the user, unless the auction has yet to be entered.
    is_open = "first" in fields.values or asked.kitty or asked.wanted == "hand"
    if is_open and not (fields.text("first") or asked.moves):
        asked = replace(asked, first_bidder=None)
    asked = asked.after(*filter(None, fields.text("moves").split(",")))
    if asked.wanted == "bury":
        raise InputError("web.bad_request")
    same = (deal for deal in site.store.all(FollowedDeal) if deal.state == asked.to_dict())
    deal = replace(next(same, None) or FollowedDeal.entered_whole(new_id(), asked), changed=time.time())
    site.store.save(deal)
    return shown_followed(deal, fields.say, remarks)


def enter(site: Site, fields: Fields) -> Json:
    """Takes the entries in order, up to the first that is refused."""
    deal_id, request, entries = fields.text("id"), fields.text("request"), fields.each("entries")
    with site.store.locked(deal_id):
        is_first = fields.count("revision") == 0 and not site.store.has(FollowedDeal, deal_id)
        deal = blank_deal(site, deal_id) if is_first else site.store.load(FollowedDeal, deal_id)
        if request and request == deal.last_request:
            return shown_followed(deal, fields.say)
        check_revision(deal, fields)
        remarks: list[Message] = []
        refused = None
        for number, entry in enumerate(entries):
            try:
                deal, said = _after(site, deal, entry.text("kind"), entry.text("text"), f"{request} {number}")
            except InputError as error:
                refused = report_error(error, fields.say.lang) | {"entry": number}
                break
            remarks += said
        deal = replace(deal, revision=deal.revision + 1, changed=time.time(), last_request=request)
        site.store.save(deal)
    return shown_followed(deal, fields.say, remarks) | {"refused": refused}


def advice(site: Site, fields: Fields) -> JobFunction:
    view = view_asked(site.store.load(FollowedDeal, fields.text("id")).progress)
    if view is None:
        raise InputError("web.not_your_turn")
    return advising(site, fields, view)


def blank_deal(site: Site, deal_id: str) -> FollowedDeal:
    return FollowedDeal.beginning(deal_id, DealInProgress(rules=site.rules))


def _after(site: Site, deal: FollowedDeal, kind: str, text: str, entry_name: str) -> Entered:
    """An entry may also lead on to the next deal, or back to the one before."""
    if kind == "undo" and deal.previous and not (deal.undo_steps or deal.picked):
        previous = site.store.load(FollowedDeal, deal.previous)
        site.store.remove(deal)
        return Entered(previous)
    if not (kind == "new" or (kind == "text" and is_next_hand(deal, text))):
        return after_entry(deal, kind, text)
    if deal.is_blank and kind == "new":
        return Entered(deal)
    # Its id follows from the entry, so a request that is sent again leads to the same deal.
    following_id = id_from(f"{deal.id} {deal.revision} {entry_name}")
    following = FollowedDeal.beginning(following_id, DealInProgress(rules=deal.progress.rules), deal.id)
    entered = Entered(following)
    if kind == "text":
        with_hand, remarks = after_entry(following, kind, text)
        entered = Entered(replace(with_hand, undo_steps=[]), (message("web.next_hand"), *remarks))
    site.store.save(deal)
    return entered
