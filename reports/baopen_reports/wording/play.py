"""The answers of `play` and `bury` in words."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TypeVar

from baopen.advice.answering import explanation
from baopen.advice.play.reasons import TRUMPS
from baopen.advice.results import BuryAdvice, BuryChoice, Holding, PlayAdvice, PlayChoice, UnseenSuit
from baopen.cards import SEATS, Cards
from baopen.game.auction import USER, seat_name
from baopen_reports.wording.phrases import NO_FIGURE, TIED_MARK, Summary, TextRow, TextTable, Voice

Choice = TypeVar("Choice", BuryChoice, PlayChoice)

MAY_BE_VOID = 0.2


def summarize_play(advice: PlayAdvice, say: Voice) -> Summary:
    seats = [seat_label(seat, seat == advice.declarer, say) for seat in range(SEATS)]
    on_the_table = zip(seats[SEATS - len(advice.table) :], advice.table, strict=True)
    cards = say.cards(advice.best.cards, advice.trump)
    title = say("playing.choices", trick=advice.trick)
    note = say.sentences(say("playing.choices_note"), say("playing.builtin_note"))
    plays = _plays_table(title, labelled_plays(advice, say), note, say)
    assumed = say.assumed(advice.assumed, advice.trump)
    return Summary(
        headline=say("playing.play_these", play=cards, purpose=advice.purpose),
        remarks=(*_remarks(advice, say), *assumed),
        assumed=assumed,
        hands=((say("answers.hand"), advice.hand), *on_the_table),
        trump=advice.trump,
        tables=(plays, _points(advice, say), _suits(advice, seats[1:], say)),
    )


def labelled_plays(advice: PlayAdvice, say: Voice) -> list[tuple[str, PlayChoice]]:
    """Labels the advised plays, the user's own, and the bot's unsearched play if it is not among them."""
    listed = []
    for place, choice in enumerate(advice.choices, 1):
        is_builtin = choice == advice.builtin and place > 1
        listed.append((f"{place} {say('answers.builtin')}" if is_builtin else str(place), choice))
    tried = [(say("answers.yours") + number, choice) for number, choice in _numbered_tries(advice.tried)]
    builtin = [] if advice.builtin in advice.choices else [(say("answers.builtin"), advice.builtin)]
    return [*listed, *tried, *builtin]


def _numbered_tries(tried: Sequence[Choice]) -> list[tuple[str, Choice]]:
    """Pairs each of the user's own choices with its number as a suffix, which is empty for a lone choice."""
    return [(f" {number}" if len(tried) > 1 else "", choice) for number, choice in enumerate(tried, 1)]


def _choice_row(
    labels: tuple[str | Cards, ...], choice: BuryChoice | PlayChoice, place: int, is_best: bool, say: Voice
) -> TextRow:
    """Makes the row of a bury or a play, with its figures after `labels` and its reasons beneath."""
    gap = NO_FIGURE if is_best else say.amount(choice.cost) + f" {TIED_MARK}" * choice.tied
    doubt = [say("answers.ahead" if choice.behind.clearly_negative else "answers.too_close")] * choice.tied
    reasons = say.listed([*doubt, *choice.reasons], "answers.semicolon")
    note = say("answers.same_as_first") if place and is_best else reasons
    return TextRow((*labels, say.signed(choice.score), say.percent(choice.make), gap), not place, note)


def _plays_table(title: str, labelled: Sequence[tuple[str, PlayChoice]], note: str, say: Voice) -> TextTable:
    rows: list[TextRow] = []
    for place, (label, choice) in enumerate(labelled):
        row = _choice_row((label, choice.cards), choice, place, _is_first(choice), say)
        is_repeat = any(above.cells[1] == choice.cards for above in rows) and not _is_first(choice)
        rows.append(replace(row, note="") if is_repeat else row)
    columns = say.each("playing.play", "answers.score", "answers.make", "answers.cost")
    return TextTable(title, ("#", *columns), tuple(rows), note)


def _is_first(choice: PlayChoice) -> bool:
    """Says whether this is the first choice, or a play equivalent to it."""
    return not choice.tied and choice.behind.high == 0


def seat_label(seat: int, declares: bool, say: Voice) -> str:
    """Names a seat, given relative to the user's, and marks it if it `declares`."""
    name = say(f"playing.seat_{seat}")
    return say("playing.declaring_seat", seat=name) if declares else name


def _remarks(advice: PlayAdvice, say: Voice) -> Iterator[str]:
    best = advice.best
    outlook = {"bid": advice.bid, "make": say.percent(best.make), "score": say.signed(best.score)}
    key = "playing.your_outlook" if advice.declarer == USER else "playing.their_outlook"
    yield say(key, suit=say.suit(advice.trump), seat=seat_name(advice.declarer), **outlook)
    if not advice.tried and (rival := next((choice for choice in advice.choices if choice.why_not), None)):
        yield say(explanation(rival.why_not))
    for number, choice in _numbered_tries(advice.tried):
        if _is_first(choice):
            yield say("playing.tried_best", number=number)
        elif choice.tied:
            yield say("playing.tried_tied", number=number)
        else:
            behind = say("playing.tried_behind", number=number, cost=say.amount(choice.cost))
            yield say.sentences(behind, say(explanation(choice.why_not)))
    if advice.auction:
        yield say.auction(advice.auction)


def _points(advice: PlayAdvice, say: Voice) -> TextTable:
    count, trump = advice.counter, advice.trump
    table_trump_points = sum(play.in_suit(None, trump).points for play in advice.table)
    unseen = "playing.unseen" if advice.declarer == USER else "playing.unseen_or_buried"
    columns = say.each("playing.where", "playing.all_points", "playing.trump_points")
    table = TextTable(say("playing.points"), columns)
    for key, points, of_trumps in (
        ("playing.with_declarer", count.declarer_points, count.declarer_trump_points),
        ("playing.with_defenders", count.defender_points, count.defender_trump_points),
        ("playing.on_the_table", count.table_points, table_trump_points),
        ("playing.in_your_hand", count.held_points, advice.hand.in_suit(None, trump).points),
        ("playing.buried", count.buried_points, count.buried_trump_points),
        (unseen, count.unseen_points, count.suits[0].points),
    ):
        if points is not None:
            table.add(say(key), str(points), str(of_trumps))
    return table


def suit_label(suit: str, say: Voice) -> str:
    return say("playing.trumps") if suit == TRUMPS else say.suit(suit)


def _suits(advice: PlayAdvice, seats: Sequence[str], say: Voice) -> TextTable:
    columns = *say.each("playing.suit", "playing.unseen_cards"), *seats
    key = "playing.suits_note" if advice.declarer == USER else "playing.suits_note_buried"
    table = TextTable(say("playing.suits"), columns, note=say(key))
    for suit in advice.counter.suits:
        holdings = [holding for holding in advice.holdings if holding.suit == suit.suit]
        lengths = (say("playing.void") if at.known_void else say.amount(at.length) for at in holdings)
        note = _suit_note(suit, holdings, advice.trump, say)
        table.add(suit_label(suit.suit, say), str(suit.cards), *lengths, note=note)
    return table


def _suit_note(suit: UnseenSuit, holdings: Sequence[Holding], trump: str, say: Voice) -> str:
    if not suit.cards:
        return ""
    parts = [say("playing.top_unseen", play=say.cards(suit.top, trump))]
    parts += [
        say("playing.may_be_void", seat=seat_name(at.seat), chance=say.percent(at.void))
        for at in holdings
        if at.void.mean >= MAY_BE_VOID and not at.known_void
    ]
    return say.listed(parts, "answers.semicolon")


def summarize_bury(advice: BuryAdvice, say: Voice) -> Summary:
    best = advice.best
    lead = advice.leads[0].cards if advice.leads else advice.opening_lead
    hands = [(say("answers.kept"), best.kept), (say("answers.opening_lead"), lead)]
    if advice.kitty:
        hands.append((say("answers.kitty"), advice.kitty))
    tables = [_choices(advice, say)]
    if advice.leads:
        numbered = [(str(place), choice) for place, choice in enumerate(advice.leads, 1)]
        tables.append(_plays_table(say("playing.leads"), numbered, "", say))
    return Summary(
        headline=say("answers.bury_these", suit=say.suit(best.trump)),
        pick=best.bury,
        remarks=tuple(_bury_remarks(advice, say)),
        hands=tuple(hands),
        trump=best.trump,
        tables=tuple(tables),
    )


def labelled_choices(advice: BuryAdvice, say: Voice) -> list[tuple[str, BuryChoice]]:
    """Labels the advised buries by number, then the user's own, then the bot's unsearched bury."""
    labelled = [(str(place), choice) for place, choice in enumerate(advice.choices, 1)]
    labelled += [(say("answers.yours") + number, choice) for number, choice in _numbered_tries(advice.tried)]
    return [*labelled, (say("answers.builtin"), advice.builtin)]


def _bury_remarks(advice: BuryAdvice, say: Voice) -> Iterator[str]:
    best = advice.best
    yield say("answers.bury_worth", bid=advice.bid, make=say.percent(best.make), score=say.signed(best.score))
    if best.reasons:
        yield say("answers.because", reasons=say.listed(best.reasons, "answers.semicolon"))
    if (safer := advice.safer) and (gain := advice.safer_by):
        label = next(label for label, choice in labelled_choices(advice, say) if _same(choice, safer))
        figures = {"gain": say.amount(gain.times(100)), "score": say.signed(safer.score)}
        yield say("advice.safer", label=label, **figures)
    yield from verdicts_on_tries(advice, say)
    if advice.auction:
        yield say.auction(advice.auction)


def verdicts_on_tries(advice: BuryAdvice, say: Voice) -> Iterator[str]:
    """A sentence for each of the user's own buries."""
    for number, choice in _numbered_tries(advice.tried):
        if _same(choice, advice.best):
            yield say("answers.tried_best", number=number)
        elif choice.behind.clearly_negative:
            yield say("answers.tried_ahead", number=number)
        elif choice.tied:
            yield say("answers.tried_tied", number=number)
        else:
            figures = {"rank": choice.rank, "cost": say.amount(choice.cost)}
            behind = say("answers.tried_behind", number=number, **figures)
            yield say.sentences(behind, say(explanation(choice.why_not)))


def _choices(advice: BuryAdvice, say: Voice) -> TextTable:
    rows = (
        _choice_row((label, say.suit(at.trump), at.bury), at, place, _same(at, advice.best), say)
        for place, (label, at) in enumerate(labelled_choices(advice, say))
    )
    columns = say.each("answers.trump", "answers.bury", "answers.score", "answers.make", "answers.cost")
    note = say("answers.buries_note", searched=advice.searched)
    return TextTable(say("answers.buries", bid=advice.bid), ("#", *columns), tuple(rows), note)


def _same(one: BuryChoice, other: BuryChoice) -> bool:
    return (one.trump, one.bury) == (other.trump, other.bury)
