"""Texts of deals that the user pastes or uploads. They are kept, to be found again in the history."""

import time
from base64 import b64decode
from dataclasses import replace

from baopen.errors import InputError
from baopen.files.decoding import decode
from baopen.game.replay import DealError, Replay
from baopen.quoting import quoted
from baopen_reports.wording.phrases import Voice
from baopen_web.deals.pasted import PastedText
from baopen_web.deals.store import id_from
from baopen_web.fields import Fields
from baopen_web.replies import Json, report_error
from baopen_web.shown.summary import contract_in_words
from baopen_web.site import Site


def read_upload(_site: Site, fields: Fields) -> Json:
    """The text of a file in any encoding that the commands read."""
    try:
        content = b64decode(fields.text("base64"), validate=True)
    except ValueError:
        raise InputError("web.bad_request") from None
    return {"text": decode(content, quoted(fields.text("name")))}


def text_sent(site: Site, fields: Fields) -> PastedText:
    """The same text has the same id, so it is listed once."""
    text, name, rules = fields.text("text"), quoted(fields.text("name")), site.rules.changes()
    return PastedText(id=id_from(f"{rules} {text}"), started=time.time(), name=name, text=text, rules=rules)


def keep(site: Site, fields: Fields) -> Json:
    """A text with no deal that can be reviewed is refused with its first fault."""
    pasted = text_sent(site, fields)
    deals = [_reviewable(deal) for deal in pasted.deals()]
    if isinstance(deals[0], DealError) and not any(isinstance(deal, Replay) for deal in deals):
        raise deals[0]
    if not site.store.has(PastedText, pasted.id):
        site.store.save(replace(pasted, count=len(deals)))
    return {"id": pasted.id, "count": len(deals)}


def show(site: Site, fields: Fields) -> Json:
    pasted = site.store.load(PastedText, fields.text("id"))
    deals = [_listed(_reviewable(deal), fields.say) for deal in pasted.deals()]
    return {"name": pasted.name, "text": pasted.text, "deals": deals}


def _reviewable(deal: Replay | DealError) -> Replay | DealError:
    try:
        return deal.up_to_revoke() if isinstance(deal, DealError) else deal
    except DealError as error:
        return error


def _listed(deal: Replay | DealError, say: Voice) -> Json:
    if isinstance(deal, DealError):
        return report_error(deal, say.lang)
    return {"words": contract_in_words(deal.record, say)}
