"""What the page needs before it can show anything, and the pages that never change."""

from collections.abc import Iterable
from dataclasses import asdict
from html import escape

from baopen.cards import DECK, HAND_SIZE, HELD_ORDER, KITTY_SIZE, SEATS, SUITS, Cards
from baopen.coaching.session import blank_deal
from baopen.messages import LANGUAGES, load_area, text
from baopen.notation.grammar import SMALL
from baopen.players.styles import LEVELS
from baopen.rules import BID_STEP, HIGHEST_BID, LOWEST_BID, house_rules, setting_of
from baopen.store.deals import STRENGTHS
from baopen_reports.wording.cards import PIPS, RED_SUITS, fans
from baopen_reports.wording.phrases import Voice, option_settings
from baopen_reports.wording.play import seat_label
from baopen_web.api.follow import PEOPLE, shown_followed
from baopen_web.replies import Document, Fields, Json
from baopen_web.site import MAX_UPLOAD_BYTES, Site

# The areas of the catalogue that the scripts are sent.
AREAS = ("web", "answers", "pages", "replay", "practice", "rulebook", "guide")


def setup(site: Site, fields: Fields) -> Json:
    say = fields.say
    return {
        "lang": say.lang,
        "languages": [{"value": lang, "label": text("web.language_name", lang)} for lang in LANGUAGES],
        "texts": texts_of(AREAS, say.lang),
        "deck": [[asdict(face) for face in fan] for fan in fans(Cards.of(HELD_ORDER), say)],
        "smallCards": [
            {"card": suit + SMALL, "rank": say("web.small_rank"), "pip": PIPS[suit], "red": suit in RED_SUITS}
            for suit in SUITS
        ],
        "bids": list(range(LOWEST_BID, HIGHEST_BID + 1, BID_STEP)),
        "copies": len(DECK) // len(HELD_ORDER),
        "handSize": HAND_SIZE,
        "kittySize": KITTY_SIZE,
        "maxUploadBytes": MAX_UPLOAD_BYTES,
        "suits": [{"value": suit, "pip": PIPS[suit], "label": say.suit(suit)} for suit in SUITS],
        "seats": [{"value": str(seat), "label": seat_label(seat, False, say)} for seat in range(SEATS)],
        "strengths": [_shown_player(name, say) for name in STRENGTHS],
        "levels": [_shown_player(name, say) for name in PEOPLE],
        "hasPhones": bool(site.phone_addresses),
        "houseRules": [
            {"value": setting_of(*rule), "label": say.house_rule(*rule)} for rule in house_rules()
        ],
        "rules": " ".join(option_settings(site.rules.changes())),
        "blankDeal": shown_followed(blank_deal("", site.rules), say),
    }


def _shown_player(name: str, say: Voice) -> Json:
    if name in LEVELS:
        about = say("guide.about_level", gap=round(LEVELS[name].gap / 5) * 5)
    else:
        about = say(f"guide.about_{name}")
    return {"value": name, "label": say.player(name), "about": about}


def texts_of(areas: Iterable[str], lang: str) -> dict[str, str]:
    return {f"{area}.{name}": texts[lang] for area in areas for name, texts in load_area(area).items()}


def status(site: Site, fields: Fields) -> Json:
    return {"wait": fields.say("compiler.compiling") if site.warm_up.is_compiling else ""}


def phones(site: Site, _fields: Fields) -> Json:
    """The addresses of `--lan`, each with its QR code as a picture."""
    import segno

    return {
        "phones": [
            {"address": address, "code": segno.make_qr(address).svg_data_uri(light="#fff", omitsize=True)}
            for address in site.phone_addresses
        ]
    }


def too_old(_site: Site, fields: Fields) -> Document:
    """For a browser that cannot run the page."""
    return Document(f"<!DOCTYPE html><p>{escape(fields.say('web.too_old'))}</p>", "text/html")


def playbook(_site: Site, fields: Fields) -> Document:
    from baopen.advice.playbook.standard import standard_playbook
    from baopen_reports.pages.playbook import playbook_page

    return Document(playbook_page(standard_playbook(), fields.say), "text/html")
