"""The standard playbook, which the page frames."""

from baopen_web.fields import Fields
from baopen_web.replies import Document
from baopen_web.site import Site


def page(_site: Site, fields: Fields) -> Document:
    from baopen.advice.playbook.standard import standard_playbook
    from baopen_reports.pages.playbook import playbook_page

    return Document(playbook_page(standard_playbook(), fields.say), "text/html")
