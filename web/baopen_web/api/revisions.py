"""Telling a request that was made for another position: a double tap, or a tab that is behind."""

from http import HTTPStatus

from baopen_web.deals.formats import OwnDeal
from baopen_web.fields import Fields
from baopen_web.replies import Refusal


def check_revision(deal: OwnDeal, fields: Fields) -> None:
    if fields.count("revision") != deal.revision:
        raise Refusal("web.moved_on", HTTPStatus.CONFLICT)
