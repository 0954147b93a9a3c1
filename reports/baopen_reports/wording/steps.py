"""A reviewed deal in steps, as the reviewed seat saw it: its calls, the bury, each trick and the score."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from baopen.advice.review.result import Decision, Review
from baopen.cards import SEATS, Cards
from baopen.game.auction import call_name, seat_in_prose
from baopen_reports.wording.phrases import Voice
from baopen_reports.wording.play import seat_label
from baopen_reports.wording.replay import failed_throw, scoring_lines, shown_tricks
from baopen_reports.wording.review import Labelled, grade_in_words, labelled_choice, reason_of


@dataclass(frozen=True)
class ShownSeat:
    """A seat at the table, and its calls or its play."""

    name: str
    shown: str | Cards
    opening: str = ""  # for the seat that called first or led
    won: bool = False


class Judgement:
    """A decision's grade. `loss` and `best` are empty for the best choice; only an error has a `reason`."""

    def __init__(self, made: Decision, say: Voice) -> None:
        is_best = made.grade in ("forced", "best")
        label = say("review.better" if made.is_error else "steps.perhaps_better")
        self.decision, self.grade = made, grade_in_words(made, say)
        self.loss = "" if is_best else say.loss(made.loss)
        self.best = None if is_best else labelled_choice(label, made.best, made.best_trump, say)
        self.reason = reason_of(made, say) if made.is_error else ""


@dataclass(frozen=True, kw_only=True)
class ReviewStep:
    """One step of a review. `places` run from the reviewed seat in the order of play."""

    title: str
    status: str = ""
    places: tuple[ShownSeat, ...] = ()
    facts: tuple[Labelled, ...] = ()
    note: str = ""
    hand: Cards | None = None
    trump: str | None = None  # once it has been named
    judgement: Judgement | None = None


def steps_of(review: Review, say: Voice) -> list[ReviewStep]:
    """Lists the steps. Each of the seat's decisions is judged in exactly one, in the order they were made."""
    steps = list(_calls(review, say))
    if review.declarer is not None:
        steps += [_bury(review, review.declarer, say), *_tricks(review, say)]
    if deal := review.replay.deal:
        record = review.replay.record
        facts: tuple[Labelled, ...] = ((say("answers.bury"), deal.bury), *scoring_lines(deal, record, say))
        steps.append(ReviewStep(title=say("replay.scoring"), facts=facts, trump=record.trump))
    return steps


def _calls(review: Review, say: Voice) -> Iterator[ReviewStep]:
    """Yields a step for the auction up to each judged call, and a last step if more calls followed."""
    auction = review.replay.auction
    if auction is None:
        return
    calls = list(zip(auction.callers, auction.calls, strict=True))
    judged = {made.move + 1: Judgement(made, say) for made in review.decisions if made.stage == "call"}
    hand = review.decisions[0].hand if judged else None
    for end in sorted({*judged, len(calls)}):
        is_over = end == len(calls)
        declarer = review.declarer if is_over else None
        so_far = {seat: [call for caller, call in calls[:end] if caller == seat] for seat in range(SEATS)}
        shown = {seat: say.listed(map(call_name, its)) for seat, its in so_far.items()}
        opening = {auction.first_bidder: say("steps.called_first")}
        yield ReviewStep(
            title=say("review.at_call"),
            status=say("steps.auction_over") if is_over else "",
            places=_places(_seats(review, declarer, say), shown, opening, declarer),
            hand=hand,
            judgement=judged.get(end),
        )


def _bury(review: Review, declarer: int, say: Voice) -> ReviewStep:
    """Makes the step of the bury, in which a defender sees only the contract."""
    record = review.replay.record
    made = next((made for made in review.decisions if made.stage == "bury"), None)
    facts: list[tuple[str, str | Cards | None]] = [
        (say("answers.bid"), str(record.bid)),
        (say("answers.trump"), say.suit(str(record.trump))),
    ]
    if made:
        facts += [(say("answers.kitty"), record.kitty), (say("answers.bury"), record.bury)]
    return ReviewStep(
        title=say("review.at_bury"),
        status=_seats(review, declarer, say)[declarer],
        facts=tuple((label, what) for label, what in facts if what),
        hand=made.hand if made else review.replay.view(review.seat, 0).hand,
        trump=record.trump,
        judgement=Judgement(made, say) if made else None,
    )


def _tricks(review: Review, say: Voice) -> Iterator[ReviewStep]:
    replay, trump = review.replay, review.replay.record.trump
    judged = {made.trick: Judgement(made, say) for made in review.decisions if made.stage == "play"}
    names = _seats(review, review.declarer, say)
    hand, taken = replay.view(review.seat, 0).hand, 0
    for number, trick in enumerate(shown_tricks(replay), 1):
        if trick.winner == review.declarer:
            taken += trick.points or 0
        status = "steps.under_way" if trick.points is None else "steps.points"
        leader = seat_in_prose((trick.leader - review.seat) % SEATS)
        yield ReviewStep(
            title=say("review.at_play", trick=number),
            status=say(status, points=trick.points, taken=taken),
            places=_places(names, trick.plays, {trick.leader: say("replay.led")}, trick.winner),
            note=failed_throw(leader, trick.attempted, trick.plays[trick.leader], say, trump),
            hand=hand,
            trump=trump,
            judgement=judged.get(number),
        )
        hand -= trick.plays.get(review.seat, Cards())


def _seats(review: Review, declarer: int | None, say: Voice) -> dict[int, str]:
    """Names the seats, from the reviewed one on."""
    order = ((review.seat + turn) % SEATS for turn in range(SEATS))
    return {seat: seat_label(turn, seat == declarer, say) for turn, seat in enumerate(order)}


def _places(
    names: dict[int, str], shown: Mapping[int, str | Cards], opening: dict[int, str], winner: int | None
) -> tuple[ShownSeat, ...]:
    return tuple(ShownSeat(names[at], shown.get(at, ""), opening.get(at, ""), at == winner) for at in names)
