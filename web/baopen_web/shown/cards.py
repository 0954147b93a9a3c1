"""Cards go to the page as their names, in groups. It has the face of each from its setup."""

from baopen.cards import Cards
from baopen_reports.faces import fans
from baopen_reports.wording.phrases import Voice
from baopen_web.replies import Json


def shown_cards(cards: Cards, trump: str | None, say: Voice) -> Json:
    return {
        "groups": [[face.card for face in fan] for fan in fans(cards, say, trump)],
        "trumps": list(cards.in_suit(None, trump)) if trump else [],
    }
