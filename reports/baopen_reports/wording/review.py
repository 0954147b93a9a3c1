"""A review in words: the verdict, the costliest decisions, every decision, and the totals of many deals."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from baopen.advice.answering import explanation
from baopen.advice.playbook.habits import HABITS
from baopen.advice.review.result import Decision, Review
from baopen.advice.review.totals import LevelFit, SeatTotals, TableReview
from baopen.cards import SEATS, Cards
from baopen.game.auction import Auction, seat_in_prose, seat_name
from baopen.messages import load_area
from baopen.simulation.intervals import FEWEST_DEALS
from baopen_reports.wording.phrases import NO_FIGURE, TextTable, Voice, exact_score
from baopen_reports.wording.play import seat_label

COSTLIEST = 3
HABITS_SHOWN = 5
Labelled = tuple[str, str | Cards]  # a label, and its text or cards


class ExplainedError:
    """An error in words. `position` lists what the seat saw, what it chose, and the better choice."""

    def __init__(self, made: Decision, review: Review, say: Voice) -> None:
        self.title, self.reason = _moment(made, say), reason_of(made, say)
        self.position = (
            (say("answers.hand"), made.hand),
            *_before(made, review, say),
            labelled_choice(say("review.chosen"), made.chosen, made.chosen_trump, say),
            labelled_choice(say("review.better"), made.best, made.best_trump, say),
        )


@dataclass(frozen=True)
class ReviewSummary:
    """A review in words, in the order shown."""

    title: str
    headline: str
    remarks: tuple[str, ...]
    costliest: tuple[ExplainedError, ...]
    decisions: TextTable
    trump: str | None


def verdict_of(review: Review, say: Voice) -> ReviewSummary:
    errors = say("review.one_error" if len(review.errors) == 1 else "review.errors", count=len(review.errors))
    return ReviewSummary(
        title=_title(review, say),
        headline=say(f"review.{review.verdict}", errors=errors),
        remarks=tuple(_remarks(review, say)),
        costliest=tuple(ExplainedError(error, review, say) for error in review.errors[:COSTLIEST]),
        decisions=_decisions(review, say),
        trump=review.replay.record.trump,
    )


def _title(review: Review, say: Voice) -> str:
    record, place = review.replay.record, {"number": review.deal, "seat": seat_name(review.seat)}
    if review.declarer is None or record.trump is None:
        return say("review.title_passed", **place)
    key = "review.title_declaring" if review.seat == review.declarer else "review.title_defending"
    return say(key, bid=record.bid, suit=say.suit(record.trump), **place)


def _remarks(review: Review, say: Voice) -> Iterator[str]:
    yield from _account(review, say)
    if standing := review.standing:
        key = "review.standing_declaring" if review.seat == review.declarer else "review.standing_defending"
        shares = {"lower": say.percent(standing.lower), "higher": say.percent(standing.higher)}
        yield say(key, score=exact_score(review.score), mean=say.signed(standing.score), **shares)
    yield from open_cards_in_words(review, say)
    yield from map(say, review.notes)
    yield from say.assumed(review.assumed, review.replay.record.trump)
    if any(made.depends_on_x for made in review.decisions):
        yield say("review.some_depend_on_x")


def _account(review: Review, say: Voice) -> Iterator[str]:
    if review.par is None:
        return
    if review.seat == review.declarer:
        yield say("review.three_times")
    key = "review.worth_and_cost" if review.loss.mean > 0 else "review.worth_and_no_cost"
    yield say(key, par=say.signed(review.par), loss=say.amount(review.loss))
    if (luck := review.shown_luck) is None:
        if not review.replay.revoke:
            yield say("review.unfinished")
    else:
        key = "review.luck_and_play" if review.standing else "review.luck"
        yield say(key, luck=f"{luck:+z.1f}", account=exact_score(review.account))


def open_cards_in_words(review: Review, say: Voice) -> Iterator[str]:
    if not (found := review.open_cards):
        return
    if not (change := found.last_change):
        if found.fixed_from <= len(review.replay.tricks):
            yield say("endings.fixed_at_the_latest", trick=found.fixed_from)
        return
    trump = review.replay.record.trump
    yield say(
        "endings.last_change",
        trick=change.trick,
        seat=seat_in_prose((change.seat - review.seat) % SEATS),
        played=say.cards(change.played, trump),
        better=say.cards(change.better, trump),
        score=exact_score(change.score),
    )


def grade_in_words(made: Decision, say: Voice) -> str:
    if made.depends_on_x:
        return say("review.grade_depends")
    is_any = made.grade == "forced" and not made.only_choice
    return say("review.grade_any" if is_any else f"review.grade_{made.grade}")


def _when(made: Decision, say: Voice) -> str:
    return say(f"review.at_{made.stage}", trick=made.trick)


def choice_in_words(choice: str | int | Cards, named: str | None, trump: str | None, say: Voice) -> str:
    """Describes a call, a play under `trump`, or a bury with the trump `named` for it."""
    if not isinstance(choice, Cards):
        return say.ceiling(choice if isinstance(choice, int) else None)
    cards = say.cards(choice, named or trump)
    return say("review.trump_and_bury", suit=say.suit(named), bury=cards) if named else cards


def labelled_choice(label: str, choice: str | int | Cards, trump: str | None, say: Voice) -> Labelled:
    """Labels a choice. Cards are left for the caller to draw, so a bury's `trump` goes into the label."""
    label = say("review.with_trump", label=label, suit=say.suit(trump)) if trump else label
    return label, choice if isinstance(choice, Cards) else choice_in_words(choice, None, None, say)


def reason_of(error: Decision, say: Voice) -> str:
    habit = say("playbook.broken", maxim=HABITS[error.habit].maxim) if error.habit else ""
    return say.sentences(say(explanation(error.reasons)), habit)


def _moment(error: Decision, say: Voice) -> str:
    grade = say(f"review.grade_{error.grade}")
    return say("review.moment", when=_when(error, say), grade=grade, loss=say.amount(error.loss))


def _chosen_and_best(made: Decision, trump: str | None, say: Voice) -> tuple[str, str]:
    chosen = choice_in_words(made.chosen, made.chosen_trump, trump, say)
    return chosen, choice_in_words(made.best, made.best_trump, trump, say)


def error_in_brief(error: Decision, trump: str | None, say: Voice) -> tuple[str, str]:
    """A title and one line, for an error that is shown before the review is complete."""
    chosen, best = _chosen_and_best(error, trump, say)
    return _moment(error, say), say("review.better_than", chosen=chosen, best=best)


def _before(made: Decision, review: Review, say: Voice) -> Iterator[Labelled]:
    """Yields the calls, or this trick's plays, that the seat had seen."""
    auction = review.replay.auction
    if made.stage == "call" and auction and made.move:
        so_far = Auction(auction.calls[: made.move], auction.first_bidder).seen_from(review.seat)
        yield say("review.calls"), say.calls(so_far)
    if made.stage == "play":
        for seat, _, stood in review.replay.history[made.move // SEATS * SEATS : made.move]:
            yield seat_label((seat - review.seat) % SEATS, seat == review.declarer, say), stood


def _decisions(review: Review, say: Voice) -> TextTable:
    columns = say.each("review.when", "review.chosen", "review.grade", "answers.cost")
    table = TextTable(say("review.decisions"), columns, note=say("review.decisions_note"))
    for made in review.decisions:
        chosen, best = _chosen_and_best(made, review.replay.record.trump, say)
        loss = NO_FIGURE if made.grade in ("forced", "best") else say.loss(made.loss)
        note = say("review.better_was", choice=best) if made.is_error else ""
        table.add(_when(made, say), chosen, grade_in_words(made, say), loss, best=made.is_error, note=note)
    return table


def other_errors(review: Review, say: Voice) -> TextTable:
    """All errors but the costliest, in order of cost."""
    columns = say.each("review.when", "review.chosen", "review.better", "review.grade", "answers.cost")
    table = TextTable(say("review.other_errors"), columns)
    for made in review.errors[1:]:
        chosen, best = _chosen_and_best(made, review.replay.record.trump, say)
        table.add(_when(made, say), chosen, best, grade_in_words(made, say), say.loss(made.loss))
    return table


def totals_tables(seat: int, totals: SeatTotals, say: Voice) -> list[TextTable]:
    key = "review.totals_of_one" if totals.deals == 1 else "review.totals"
    title = say(key, seat=seat_name(seat), deals=totals.deals)
    columns = say.each("review.phase", "review.deals", "review.loss_a_deal")
    phases = TextTable(title, columns, note=level_in_words(totals.level, say))
    for phase, (deals, mean) in totals.phases.items():
        phases.add(say(f"review.phase_{phase}"), str(deals), say.loss(mean))
    habits = TextTable(say("review.habits"), say.each("review.habit", "review.times", "review.loss_in_all"))
    for kind, times, loss in totals.habits[:HABITS_SHOWN]:
        habits.add(_habit(kind, say), str(times), say.amount(loss))
    return [phases, habits] if habits.rows else [phases]


def level_in_words(fit: LevelFit | None, say: Voice, name: Callable[[str], str] = str) -> str:
    if fit is None:
        return say("review.no_level", deals=FEWEST_DEALS)
    key = "review.sure_level" if fit.weakest == fit.strongest else "review.level"
    return say(key, player=name(fit.player), weakest=name(fit.weakest), strongest=name(fit.strongest))


def _habit(kind: str, say: Voice) -> str:
    if f"kind_{kind}" in load_area("review"):
        return say(f"review.kind_{kind}")
    return say("review.missed", purpose=say(f"playing.to_{kind}"))


def who_lost(table: TableReview, say: Voice) -> TextTable:
    """Sums up the reviews of all four seats, in points of the declarer's score."""
    culprit = seat_name(table.most_at_fault.seat) if table.most_at_fault else ""
    title = say("review.who_lost", number=table.deal, answer=say(f"review.{table.verdict}", seat=culprit))
    columns = say.each("review.cause", "answers.score", "review.error_count")
    causes = TextTable(title, columns, note=say("review.who_lost_note"))
    causes.add(say("review.the_cards", bid=table.bid), say.signed(table.expected), "")
    for share in table.shares:
        declares = share.seat == table.declarer
        effect = share.score.times(-1 if declares else 1)
        figure = say.signed(effect) if share.score.mean > 0 else say("review.no_loss")
        calls = say("review.calls_cost", loss=say.amount(share.calls)) if share.calls.clearly_positive else ""
        name = say("review.decisions_of", seat=seat_label(share.seat, declares, say))
        causes.add(name, figure, str(share.errors), best=share == table.most_at_fault, note=calls)
    causes.add(say("review.the_luck"), f"{table.luck:+z.1f}", "")
    causes.add(say("review.the_result"), exact_score(table.score), "")
    return causes
