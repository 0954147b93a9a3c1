"""A deal in the form that players type, which `read_records` reads back."""

from collections.abc import Callable, Iterator

from baopen.advice.results import seat_calls
from baopen.cards import SEATS, Cards
from baopen.errors import InputError
from baopen.game.auction import USER, seat_name
from baopen.game.play import Turn
from baopen.game.replay import Replay
from baopen.notation.deal_notes import key_name
from baopen_reports.wording.cards import NO_BREAK
from baopen_reports.wording.phrases import Voice, calls_in_words, option_settings


def typed_deal_lines(replay: Replay, say: Voice, spell: Callable[[Cards], str]) -> list[str]:
    """Types out a deal, with `spell` for its cards. Of an unfinished one, it holds only the user's hand."""
    lines = [
        say("typed_deal.entry", name=key_name(key), value=value)
        for key, value in _values(replay, say, spell).items()
        if value
    ]
    return [line.replace(NO_BREAK, " ") for line in (*lines, "", *_tricks(replay.history, say, spell))]


def _values(replay: Replay, say: Voice, spell: Callable[[Cards], str]) -> dict[str, object]:
    record = replay.record
    if record.declarer is None:
        raise InputError("typed_deal.passed_out")
    settings = option_settings(record.rules.changes())
    return {
        "declarer": seat_name(record.declarer),
        "bid": record.bid,
        "trump": say.suit(str(record.trump)),
        "auction": replay.auction and calls_in_words(seat_calls(replay.auction), say),
        "hand": spell(replay.view(USER, 0).hand),
        "kitty": record.kitty and spell(record.kitty),
        "bury": record.bury and spell(record.bury),
        # Even the standard rules are named, or the reader's own would apply.
        "rules": ", ".join(settings) or say("typed_deal.standard_rules"),
    }


def _tricks(history: tuple[Turn, ...], say: Voice, spell: Callable[[Cards], str]) -> Iterator[str]:
    plays = [
        spell(stood) if stood == attempted else f"{spell(attempted)} > {spell(stood)}"
        for _, attempted, stood in history
    ]
    for number, start in enumerate(range(0, len(plays), SEATS), 1):
        yield f"{number}. {say.listed(plays[start : start + SEATS], 'answers.clause')}"
