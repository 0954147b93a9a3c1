"""What all results in words are made of: a voice, a summary, small tables, and estimates as text."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial, reduce
from itertools import groupby
from typing import TypeAlias, TypeVar

import baopen
from baopen.advice.results import BidAdvice, BuryAdvice, Evaluation, PlayAdvice, SeatCall, seat_calls
from baopen.cards import SEATS, Cards
from baopen.game.auction import Auction, call_name, seat_name
from baopen.game.view import Assumption, assumed_in_words
from baopen.messages import Message
from baopen.players.player import NAMES
from baopen.quoting import printable
from baopen.rules import LOWEST_BID, Rules, setting_of
from baopen.simulation.intervals import Estimate
from baopen.simulation.settings import RunInfo
from baopen.simulation.summaries import Chances
from baopen_reports.wording.cards import JOKERS, NO_BREAK, PIPS, TWOS, group_of

Result: TypeAlias = "Evaluation | BidAdvice | BuryAdvice | PlayAdvice | baopen.Simulation | baopen.BidTable"
NamedResult: TypeAlias = tuple[str, Result]


@dataclass(frozen=True)
class TextRow:
    """A row of a table for people. `best` marks the advice, and `note` goes beneath the row."""

    cells: tuple[str | Cards, ...]
    best: bool = False
    note: str = ""


@dataclass
class TextTable:
    """A table for people. `rows` are the few that matter; if there are more, `all_rows` has every one."""

    title: str
    columns: tuple[str, ...]
    rows: tuple[TextRow, ...] = ()
    note: str = ""
    all_rows: tuple[TextRow, ...] = ()

    def add(self, *cells: str | Cards, best: bool = False, note: str = "") -> None:
        self.rows += (TextRow(cells, best, note),)

    def showing(self, rows: Iterable[TextRow]) -> "TextTable":
        """Returns the table cut down to a few of its `rows`."""
        return replace(self, rows=tuple(rows), all_rows=self.rows)

    def without_notes(self) -> "TextTable":
        return replace(self, rows=tuple(replace(row, note="") for row in self.rows), note="")


@dataclass(frozen=True, kw_only=True)
class Summary:
    """A result in words, in the order shown. `pick` is the cards that complete the headline.

    A short answer leaves out the `details`, all tables but the first, and the notes of that one.
    """

    headline: str
    pick: Cards | None = None
    remarks: tuple[str, ...]
    details: tuple[str, ...] = ()
    assumed: tuple[str, ...] = ()  # the remarks about assumed cards, which even a chart must show
    hands: tuple[tuple[str, Cards], ...] = ()
    trump: str | None = None  # Cards are shown with this suit first.
    tables: tuple[TextTable, ...]
    footer: tuple[str, ...] = ()
    partial: bool = False


NO_FIGURE = "–"
THIN_MARK = "?"
TIED_MARK = "~"


def exact_score(score: int | None) -> str:
    return f"{score:+}" if score else "0"


def _margin(estimate: Estimate, decimals: int) -> str:
    """Returns the longer side of the interval, never rounded to nothing."""
    margin = max(estimate.high - estimate.mean, estimate.mean - estimate.low, 10**-decimals)
    return f"{margin:.0f}" if margin >= 10 and decimals == 1 else f"{margin:.{decimals}f}"


Item = TypeVar("Item")


@dataclass(frozen=True)
class Voice:
    """Speaks one language: `say("answers.hand")`. `can_show` says whether the screen has a symbol.

    It shows no interval that is empty, impossible, or from too few deals. A few words follow the mean
    instead or, if the voice `is_terse`, at most a mark.
    """

    lang: str
    can_show: Callable[[str], bool] = field(default=lambda _: True, compare=False)
    is_terse: bool = False

    def __call__(self, key: str | Message, /, **arguments: object) -> str:
        return (key if isinstance(key, Message) else Message(key, arguments)).render(self.lang)

    @property
    def is_english(self) -> bool:
        return self.lang == "en"

    def each(self, *keys: str | Message) -> tuple[str, ...]:
        return tuple(map(self, keys))

    def listed(self, items: Iterable[str | Message], separator: str = "answers.comma") -> str:
        words = (self(item) if isinstance(item, Message) else item for item in items)
        return self(separator).join(words)

    def sentences(self, *sentences: str) -> str:
        """Joins sentences. A Chinese full stop brings its own space."""
        return (" " if self.is_english else "").join(filter(None, sentences))

    def percent(self, rate: Estimate) -> str:
        """Writes a rate as `62.3% ±0.5`, or as `99.9% (99.5–100)` where a margin would pass 0 or 100."""
        if rate.rough:
            return self._from_too_few(f"{rate.mean:.0%}")
        decimals = 2 if rate.mean < 0.01 and rate.margin < 0.001 else 1
        scaled, step = rate.times(100), 10**-decimals
        mean, margin = f"{scaled.mean:.{decimals}f}", _margin(scaled, decimals)
        if float(margin) <= min(float(mean), round(100 - float(mean), decimals)):
            return f"{mean}% ±{margin}"
        low, high = round(min(scaled.low, 100 - step), decimals), round(max(scaled.high, step), decimals)
        return f"{mean}% ({low:g}–{high:g})"

    def signed(self, estimate: Estimate) -> str:
        """Writes an estimate with its sign, as in `+12.3 ±0.7`."""
        return self.amount(estimate, sign="+")

    def amount(self, estimate: Estimate, sign: str = "-") -> str:
        """Writes an estimate as `112.3 ±0.7`, or as `0.14 ±0.03` if it is both small and precise."""
        decimals = 2 if abs(estimate.mean) < 1 and estimate.margin < 0.1 else 1
        mean = f"{estimate.mean:{sign}z.1f}"
        if estimate.rough:
            return self._from_too_few(mean)
        if estimate.never_varied:
            return mean + ("" if self.is_terse else self("answers.always")) if float(mean) else "0"
        return f"{estimate.mean:{sign}z.{decimals}f} ±{_margin(estimate, decimals)}"

    def _from_too_few(self, mean: str) -> str:
        return f"{mean} {THIN_MARK}" if self.is_terse else mean + self("answers.too_few")

    def loss(self, estimate: Estimate) -> str:
        """Writes a loss. Noise can make a tiny loss negative, and that must not read as a gain."""
        return self.amount(estimate) if estimate.mean >= 0 else self("review.no_loss")

    def suit(self, suit: str) -> str:
        return self(f"answers.suit_{suit}")

    def cards(self, cards: Cards, trump: str | None = None, *, gap: str = " ") -> str:
        """Spells cards as in `BJ ♠2 ♥2 ♠A A K ♥10 9`, with any trump suit first and `gap` between groups."""

        def spell(group: str, members: Iterable[str]) -> str:
            if group == JOKERS:
                return " ".join(self(f"cli.joker_{card}") for card in members)
            if group == TWOS:
                return " ".join(self._pip(card[0]) + "2" for card in members)
            return self._pip(group) + NO_BREAK.join(card[1].replace("T", "10") for card in members)

        order = [JOKERS, TWOS, trump, *PIPS]
        held = sorted(cards, key=lambda card: order.index(group_of(card)))
        return gap.join(spell(group, members) for group, members in groupby(held, group_of))

    def _pip(self, suit: str) -> str:
        """A suit is named where its symbol cannot be shown, as on a GBK console."""
        if self.can_show(PIPS[suit]):
            return PIPS[suit]
        name = self.suit(suit)
        return name + NO_BREAK if name.isascii() else name

    def assumed(
        self, cards: Iterable[Assumption], trump: str | None, name: Callable[[int], Message | str] = seat_name
    ) -> tuple[str, ...]:
        """Says which cards were assumed for a note's x's: one sentence, or none if there are no x's."""
        return self.each(*assumed_in_words(cards, partial(self.cards, trump=trump, gap=NO_BREAK), name))

    def calls(self, auction: Auction | Sequence[SeatCall]) -> str:
        calls = seat_calls(auction) if isinstance(auction, Auction) else auction
        made = (self("answers.call", seat=seat_name(one.seat), call=call_name(one.call)) for one in calls)
        return self.listed(made, "answers.clause")

    def auction(self, auction: Auction | Sequence[SeatCall]) -> str:
        return self("answers.auction", calls=self.calls(auction))

    def seat(self, seat: int, declarer: int | None = None) -> str:
        """Names a seat: by number in English; in Chinese, relative to the declarer or else to the user."""
        if self.is_english:
            return str(seat)
        if seat == declarer:
            return self("answers.declarer")
        return self(seat_name((seat - (declarer or 0)) % SEATS))

    def player(self, name: str) -> str:
        return self(f"answers.player_{name}") if name in NAMES else printable(name)

    def house_rule(self, key: str, value: bool | str) -> str:
        return self(f"answers.rule_{key}_{str(value).lower()}")

    def ceiling(self, bid: int | None) -> str:
        return self("auction.pass") if bid is None else str(bid)

    def break_even(self, bid: int | None) -> str:
        return f"<{LOWEST_BID}" if bid is None else str(bid)

    def holding(self, features: Mapping[str, int]) -> str:
        """Describes a kind of hand, as in `12 trumps, 1 joker`."""
        parts = (
            self(f"findings.one_{name}") if n == 1 else self(f"findings.many_{name}", n=n)
            for name, n in features.items()
        )
        return self.listed(parts)

    def holding_in_prose(self, features: Mapping[str, int]) -> str:
        """Describes a kind of hand, as in `12 trumps, 1 joker and 3 pairs`."""
        *first, last = features.items()
        groups = [group for group in (first, [last]) if group]
        return self.listed((self.holding(dict(group)) for group in groups), "answers.and")


def around(items: Sequence[Item], centre: int, size: int) -> tuple[Item, ...]:
    """Picks `size` neighbouring items, with the one at `centre` as near the middle as may be."""
    first = max(0, min(centre - size // 2, len(items) - size))
    return tuple(items[first : first + size])


def chances_table(chances: Chances, say: Voice) -> TextTable:
    columns = say.each("answers.outcome", "answers.how_often")
    table = TextTable(say("answers.chances"), columns, note=say("answers.chances_note"))
    for name, rate in vars(chances).items():
        table.add(say(f"answers.{name}"), say.percent(rate))
    return table


def shared_run(answers: Sequence[NamedResult]) -> RunInfo:
    """Returns the settings that several answers have in common, with all their deals."""
    return reduce(joined_run, (result.run for _, result in answers))


def joined_run(first: RunInfo, second: RunInfo) -> RunInfo:
    """Returns the settings of the first, with the deals of both."""
    return replace(first, deals=first.deals + second.deals, partial=first.partial or second.partial)


def run_line(run: RunInfo, say: Voice, *, in_words: bool = False) -> str:
    """Lists a run's deals, seed, players and rules. English uses the typed names, unless `in_words`."""
    name = say.player if in_words or not say.is_english else printable
    parts = [
        say("answers.run_deals", deals=run.deals),
        say("answers.run_seed", seed=run.seed),
        say("answers.run_player", player=name(run.player)),
    ]
    if run.opponents != run.player:
        parts.append(say("answers.run_opponents", opponents=name(run.opponents)))
    if run.boldness:
        parts.append(say("answers.run_boldness", boldness=run.boldness))
    return say.listed([*parts, rules_in_brief(run.rules, say, in_words=in_words)], "answers.clause")


def rules_in_brief(rules: Rules, say: Voice, *, in_words: bool = False) -> str:
    changes = rules.changes()
    if not changes:
        return say("answers.run_usual_rules")
    if in_words or not say.is_english:
        return say("answers.house_rules", rules=say.listed(say.house_rule(*rule) for rule in changes.items()))
    return say("answers.run_rules", rules=", ".join(option_settings(changes)))


def rules_in_full(rules: Rules, say: Voice) -> dict[str, str]:
    """Returns a sentence for each rule option, by its setting."""
    settings = option_settings(rules.to_dict())
    return {setting: say(f"rulebook.{setting.replace('=', '_')}") for setting in settings}


def option_settings(options: Mapping[str, bool | str]) -> list[str]:
    """Spells rule options as `--rule` takes them."""
    return [setting_of(key, value) for key, value in options.items()]


def warnings_in_words(run: RunInfo, say: Voice) -> list[str]:
    """Returns a run's warnings for a page, whose reader may never have seen an option's name."""
    return [
        say("pages.other_rules", name=say.player(str(warning.arguments["name"])))
        if warning.key == "players.other_rules"
        else say(warning)
        for warning in run.warnings
    ]


def footer(run: RunInfo, say: Voice, *, in_words: bool = False) -> tuple[str, ...]:
    return say("answers.sampling_only"), run_line(run, say, in_words=in_words)


def short_footer(run: RunInfo, say: Voice) -> tuple[str, ...]:
    return say("answers.short_footer", mark=TIED_MARK), run_line(run, say)
