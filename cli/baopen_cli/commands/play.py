"""`baopen play`: which cards now?"""

from dataclasses import replace
from functools import partial
from typing import Any

import baopen
from baopen.notation import card_warnings
from baopen.rules import Rules
from baopen_cli.answering import HandResult, answer_one
from baopen_cli.options import ADVICE_OPTIONS, BID, Options, command, hand_argument, one_position, option
from baopen_cli.process import Status

TYPED = ("trump", "declarer", "bury", "bid", "auction", "plays")


@command(*ADVICE_OPTIONS, given="given.option_play")
@hand_argument()
@option("--trump", "SUIT", "playing.option_trump")
@option("--declarer", "SEAT", "playing.option_declarer")
@option("--bury", "CARDS", "playing.option_bury")
@option("--bid", "N", "playing.option_bid", BID)
@option("--auction", "CALLS", "playing.option_auction")
@option("--plays", "PLAYS", "playing.option_plays")
@option("--from", "FILE", "playing.option_from")
@option("--deal", "K", "playing.option_deal")
@option("--trick", "T", "playing.option_trick")
@option("--seat", "SEAT", "playing.option_seat")
@option("--try", "CARDS", "playing.option_try", multiple=True)
@option("--top", "N", "playing.option_top")
def play(options: Options, hand: str, tries: tuple[str, ...], top: int | None, **position: Any) -> Status:
    typed, in_file = one_position(position, TYPED, bool(hand.strip()), options.file, "playing.no_position")

    def ask(rules: Rules, **settings: Any) -> HandResult:
        from baopen.game.position import check_users_turn, view_after, view_from_file
        from baopen.game.view import assumed_in_words

        read_typed = partial(view_after, hand, own_turn=True, **typed)
        read = partial(view_from_file, options.file, **in_file) if options.file else read_typed
        check_users_turn(view := read(rules=rules))
        advice = baopen.advise_play(view, tries=tries, top=top, given=options.given, **settings)
        warnings = [*card_warnings(hand), *card_warnings(typed.get("bury", ""))]
        if options.format == "csv":  # CSV has no column for the assumptions.
            warnings += assumed_in_words(advice.assumed)
        warnings += options.own_rules_warning(view.rules, rules, in_file.get("deal", 1))
        return replace(advice, run=replace(advice.run, warnings=(*warnings, *advice.run.warnings)))

    return answer_one(ask, options)
