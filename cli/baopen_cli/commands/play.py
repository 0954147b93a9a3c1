"""`baopen play`: which cards now?"""

from dataclasses import replace
from functools import partial
from typing import Any, cast

import click

import baopen
from baopen.cards import SUITS
from baopen.messages import message
from baopen.notation import card_warnings, parse_bid, parse_suit
from baopen.rules import Rules
from baopen_cli.answering import HandResult, answer_one
from baopen_cli.command import command
from baopen_cli.options import (
    RUN_OPTIONS,
    SEAT,
    Options,
    Parsed,
    count,
    given_option,
    joined_cards,
    one_position,
    path,
    shared,
)
from baopen_cli.process import Status


@command
@click.argument("hand", nargs=-1, metavar="HAND", callback=joined_cards)
@click.option("--trump", metavar="SUIT", type=Parsed(parse_suit, SUITS), help="playing.option_trump")
@click.option("--declarer", metavar="SEAT", type=SEAT, help="playing.option_declarer")
@click.option("--bury", metavar="CARDS", help="playing.option_bury")
@click.option("--bid", metavar="N", type=Parsed(parse_bid), help="playing.option_bid")
@click.option("--auction", metavar="CALLS", help="playing.option_auction")
@click.option("--plays", metavar="PLAYS", help="playing.option_plays")
@click.option("--from", "source", metavar="FILE", type=path(), help="playing.option_from")
@click.option("--deal", metavar="K", type=count(), help="playing.option_deal")
@click.option("--trick", metavar="T", type=count(), help="playing.option_trick")
@click.option("--seat", metavar="SEAT", type=SEAT, help="playing.option_seat")
@click.option("--try", "tries", metavar="CARDS", multiple=True, help="playing.option_try")
@click.option("--top", metavar="N", type=count(), help="playing.option_top")
@given_option("given.option_play")
@shared(*RUN_OPTIONS, "format", "details", "chart", "report", "record")
def play(hand: str, source: str | None, **options: Any) -> Status:
    asked = {name: options[name] for name in ("tries", "top", "given")}
    names = "trump", "declarer", "bury", "bid", "auction", "plays"
    typed, in_file = one_position(options, names, bool(hand.strip()), source, "playing.no_position")

    def ask(rules: Rules, **settings: Any) -> HandResult:
        from baopen.game.position import check_users_turn, view_after, view_from_file
        from baopen.game.view import assumed_in_words

        read_typed = partial(view_after, hand, own_turn=True, **typed)
        read = partial(view_from_file, source, **in_file) if source else read_typed
        check_users_turn(view := read(rules=rules))
        advice = baopen.advise_play(view, **asked, **settings)
        warnings = [*card_warnings(hand), *card_warnings(typed.get("bury", ""))]
        if options["format"] == "csv":  # CSV has no column for the assumptions.
            warnings += assumed_in_words(advice.assumed)
        if (options["rules"] or options["rule"]) and view.rules != rules:
            warnings.append(message("replay.own_rules", number=in_file.get("deal", 1)))
        return replace(advice, run=replace(advice.run, warnings=(*warnings, *advice.run.warnings)))

    options["file"] = source  # so that no output overwrites it
    return answer_one(ask, cast(Options, options))
