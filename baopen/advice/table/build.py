"""`bid_table`: how each kind of hand fares at each bid.

A plan fixes the kinds of hand, and the *top-up*: extra deals for the rare kinds. Every chunk then samples
every part of the table, so an interrupted run still has all the parts.
"""

import os
import re
import unicodedata
from collections.abc import Iterable, Iterator
from math import prod
from typing import Unpack

import numpy as np

from baopen.advice.table.result import BidTable, HandKind
from baopen.advice.table.tallies import DeclaringTally, TableTally, WinnersTally
from baopen.cards import SEATS
from baopen.engine.dealing import deal_cards, deal_keys, uniforms
from baopen.engine.planes import Ints
from baopen.errors import InputError
from baopen.limits import MAX_TABLE_KINDS
from baopen.notation.facts import Given, parse_facts
from baopen.players.counts import MOST_OF_FEATURE
from baopen.quoting import quoted
from baopen.rules import USUAL_BID
from baopen.simulation.contracts import AuctionTally, Dealt, Played, score_shares
from baopen.simulation.count import Count, surveyed_hands
from baopen.simulation.intervals import rate_interval
from baopen.simulation.playout import play_out
from baopen.simulation.runner import CHUNK_DEALS, Chunk, Interrupted, cut
from baopen.simulation.settings import RunInfo, RunOptions, Settings, start_run
from baopen.simulation.shuffles import FittingShuffles, under_facts
from baopen.simulation.tallies import Groups
from baopen.store.checkpoints import Checkpoint
from baopen.store.formats import TABLE_CHECKPOINT

FEATURES = tuple(MOST_OF_FEATURE)
DEFAULT_FEATURES = ("trumps", "jokers")

# The top-up plays this share of the hands that it looks through.
TOP_UP_YIELD = 1 / 30

# Deals for each playout of the budget. Random hands get the playouts left, which are more than half.
AUCTIONS = 1 / 6
TOP_UP_HANDS = 3  # Looked through; the plan keeps about one in thirty.
MOST_TOP_UP = 1 / 5

DEFAULT_DEALS = 1_000_000
CHECKPOINT_NAME = "checkpoint.jsonl"


def parse_features(by: str | Iterable[str]) -> tuple[str, ...]:
    """Feature names from a list, or from text such as "trumps, big-jokers"."""
    text = unicodedata.normalize("NFKC", by if isinstance(by, str) else ",".join(by))
    names: list[str] = []
    for word in re.findall(r"[^\s,;、]+", text):
        name = word.lower().replace("-", "_")
        if name not in FEATURES:
            raise InputError("table.unknown_feature", name=quoted(word), known=", ".join(FEATURES))
        if name in names:
            raise InputError("table.repeated_feature", name=name)
        names.append(name)
    if prod(MOST_OF_FEATURE[name] + 1 for name in names) >= 2**62:
        raise InputError("table.too_many_features", count=len(names))
    if not names:
        raise InputError("table.no_feature", known=", ".join(FEATURES))
    return tuple(names)


def bid_table(
    by: str | Iterable[str] = DEFAULT_FEATURES,
    *,
    given: Given = None,
    checkpoint: str | os.PathLike[str] | None = None,
    **options: Unpack[RunOptions],
) -> BidTable:
    """Make rate and mean score at each bid, by the features `by`, from `deals` playouts in all.

    `given` are facts about every deal, in which `me` is the hand that is tabled.

    With a `checkpoint`, progress is saved to that file and a run with the same settings resumes from it. The
    file is left for the caller to remove once the table is safely stored. If the file comes from a release
    that played differently, the result is a partial table of only its deals, with a warning.
    """
    features, facts = parse_features(by), parse_facts(given)
    with start_run(options, DEFAULT_DEALS) as (settings, runner):
        settings, fitting = under_facts(settings, facts)
        own = {"by": ",".join(features)} | ({"given": "; ".join(map(str, facts))} if facts else {})
        store = Checkpoint(checkpoint, TABLE_CHECKPOINT, TableTally, settings, **own)
        plan = TablePlan(settings, features, store.count, fitting)
        if not store.is_outdated:
            done = store.progress.deals if store.progress else 0
            runner.expect(settings.deals, done)
            size = fitting.chunk_size if fitting else CHUNK_DEALS
            parts = runner.map(plan.sample, cut(settings.deals - done, first=done, size=size))
            store.follow(store.progress + part if store.progress else part for part in parts)
        if (tally := store.progress) is None:
            raise Interrupted
        return BidTable(
            by=features,
            kinds=tuple(plan.hand_kinds(tally)),
            overall=tally.overall.figures(0),
            scores=score_shares(tally.scores),
            auctions=tally.auctions.summary(),
            count=store.count,
            run=store.noted_in(RunInfo.of(settings, runner, tally.deals)),
            given=facts,
            occurs=fitting.occurs if fitting else None,
        )


class TablePlan:
    """Numbers the kinds of hand, in the order of their features, and surveys how rare each is."""

    def __init__(
        self, settings: Settings, by: tuple[str, ...], count: Count, fitting: FittingShuffles | None = None
    ) -> None:
        self._settings, self._by, self._count = settings, by, count
        self._bounds = tuple(MOST_OF_FEATURE[name] + 1 for name in by)
        if fitting:
            hands = fitting(deal_keys(0, "table survey", 0, 8 * fitting.chunk_size))[:, 0]
        else:
            hands = surveyed_hands()
        self._surveyed, sizes = np.unique(self._kinds_of(hands), return_counts=True)
        if min(len(sizes), settings.deals) > MAX_TABLE_KINDS:
            raise InputError(
                "table.too_many_kinds", by=", ".join(by), kinds=len(sizes), limit=MAX_TABLE_KINDS
            )
        # The chance that the top-up plays a hand of each surveyed kind. For other kinds it is 1.
        self._chances = np.minimum(1.0, _even_share(sizes) / sizes)

    def _kinds_of(self, hands: Ints) -> Ints:
        features = self._count.with_features(hands, self._settings.rules)
        return np.asarray(np.ravel_multi_index([features[name] for name in self._by], self._bounds), np.int64)

    def hand_kinds(self, tally: TableTally) -> Iterator[HandKind]:
        (seen,) = tally.seen.totals()
        for kind in tally.by_kind.sums.keys.tolist():
            features = dict(zip(self._by, map(int, np.unravel_index(kind, self._bounds)), strict=True))
            share = rate_interval(tally.seen[kind][0], seen)
            yield HandKind(features, share, tally.by_kind.figures(kind), tally.winners.figures(kind))

    def sample(self, chunk: Chunk) -> TableTally:
        """Spend exactly `chunk.count` playouts."""
        settings = self._settings
        seated = Dealt.under(settings, "table auctions", chunk.first, int(chunk.count * AUCTIONS))
        games = Played.of(settings, seated, seated.auctions(settings, np.arange(len(seated.keys)) % SEATS))
        seated_kinds = self._kinds_of(seated.cards[:, :SEATS])
        if settings.shuffle is not deal_cards:  # Facts are about seat 0, so other hands have no kind.
            seated_kinds[:, 1:] = -1
        rare, looked_through = self._deal_rare_hands(chunk)

        left = chunk.count - games.playouts - len(rare.keys)
        fair = Dealt.under(settings, "table", chunk.first, left)
        cards = np.concatenate([fair.cards, rare.cards])
        outcomes = play_out(cards, np.concatenate([fair.keys, rare.keys]), settings.seats, settings.rules)
        kinds = self._kinds_of(cards[:, 0])
        ceilings = settings.player.bidder.ceilings(cards[:, 0])
        return TableTally(
            deals=chunk.count,
            seen=Groups(np.concatenate([kinds[:left], looked_through])).sums(),
            by_kind=DeclaringTally.of(kinds, outcomes, ceilings),
            overall=DeclaringTally.of(np.zeros(left, np.int64), outcomes, ceilings),
            scores=Groups(outcomes.score(USUAL_BID)[:left]).sums(),
            auctions=AuctionTally.of(games),
            winners=WinnersTally.of(seated_kinds, games),
        )

    def _deal_rare_hands(self, chunk: Chunk) -> tuple[Dealt, Ints]:
        """The deals to top up with, and the kinds of all that were looked through.

        Whether a deal is kept depends only on its kind, so within a kind those kept are a fair sample.
        """
        first, count = chunk.first * TOP_UP_HANDS, chunk.count * TOP_UP_HANDS
        dealt = Dealt.under(self._settings, "table top-up", first, count)
        kinds = self._kinds_of(dealt.cards[:, 0])
        place = np.searchsorted(self._surveyed[:-1], kinds)
        chances = np.where(self._surveyed[place] == kinds, self._chances[place], 1.0)
        wanted = uniforms(dealt.keys, "top-up", 1)[:, 0] < chances
        kept = np.flatnonzero(wanted)[: int(chunk.count * MOST_TOP_UP)]
        return Dealt(dealt.keys[kept], dealt.cards[kept]), kinds


def _even_share(sizes: Ints) -> float:
    """The surveyed hands that each kind gets in an even top-up. Rarer kinds get all of theirs."""
    rising = np.sort(sizes)
    rarer = rising.cumsum() - rising
    return float(np.max((sizes.sum() * TOP_UP_YIELD - rarer) / np.arange(len(rising), 0, -1)))
