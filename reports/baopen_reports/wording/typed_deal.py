"""A deal in the form that players type, which `read_records` reads back."""

from collections.abc import Callable, Iterator, Sequence

from baopen.advice.results import seat_calls
from baopen.cards import SEATS, Cards
from baopen.errors import InputError
from baopen.game.auction import USER, seat_name
from baopen.game.record import NotedDeal, PartialRecord
from baopen.game.replay import Replay
from baopen.notation import Play
from baopen.notation.deal_notes import key_name
from baopen.notation.names import FIXED_NAMES
from baopen.notation.noted_cards import NotedCards
from baopen.notation.noted_plays import NotedPlay
from baopen.quoting import printable
from baopen_reports.wording.cards import NO_BREAK
from baopen_reports.wording.phrases import Voice, calls_in_words, option_settings

Spell = Callable[[Cards | NotedCards], str]


def typed_deal_lines(replay: Replay, say: Voice, spell: Spell) -> list[str]:
    """Types out a deal, with `spell` for its cards. Of an unfinished one, it holds only the user's hand.

    A note with x's is typed out as it was written.
    """
    noted = replay.record.noted if isinstance(replay.record, PartialRecord) else None
    plays = noted.plays if noted else [NotedPlay.of(Play(*turn[1:])) for turn in replay.history]
    lines = [
        say("typed_deal.entry", name=key_name(key), value=value)
        for key, value in _values(replay, noted, say, spell).items()
        if value
    ]
    return [line.replace(NO_BREAK, " ") for line in (*lines, "", *_tricks(plays, say, spell))]


def _values(replay: Replay, noted: NotedDeal | None, say: Voice, spell: Spell) -> dict[str, object]:
    record = noted or replay.record
    if record.declarer is None:
        raise InputError("typed_deal.passed_out")
    hand = noted.hands[USER] if noted else replay.view(USER, 0).hand
    settings = option_settings(record.rules.changes())
    return {
        "declarer": seat_name(record.declarer),
        "bid": record.bid,
        "trump": say.suit(str(record.trump)),
        "auction": replay.auction and calls_in_words(seat_calls(replay.auction), say),
        "hand": hand and spell(hand),
        "kitty": record.kitty and spell(record.kitty),
        "bury": record.bury and spell(record.bury),
        "score": noted and noted.score is not None and str(noted.score),
        # Even the standard rules are named, or the reader's own would apply.
        "rules": ", ".join(settings) or say("typed_deal.standard_rules"),
    }


def _tricks(plays: Sequence[NotedPlay], say: Voice, spell: Spell) -> Iterator[str]:
    def typed(play: NotedPlay) -> str:
        cards = " > ".join(map(spell, dict.fromkeys((play.attempted, play.stood))))
        name = say(f"history.name_{play.name}") if play.name in FIXED_NAMES else printable(play.name)
        return say("typed_deal.entry", name=name, value=cards) if name else cards

    for number, start in enumerate(range(0, len(plays), SEATS), 1):
        yield f"{number}. {say.listed(map(typed, plays[start : start + SEATS]), 'answers.clause')}"
