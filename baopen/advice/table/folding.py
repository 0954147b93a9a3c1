"""Joining the rarest kinds of hand at the top of a feature, such as 19 trumps and more, for a chart."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from baopen.advice.table.result import THIN_BELOW, BidSuccess, HandKind, break_even_of
from baopen.rules import BIDS
from baopen.simulation.intervals import pooled_mean, rate_interval


def fold_top(kinds: Sequence[HandKind], feature: str) -> tuple[list[HandKind], int | None]:
    """The kinds with the thin top values of `feature` made one, and that value; None if none were joined.

    A joined kind has its deals, its figures at each bid and its break-even pooled, and the rest as in its
    commonest part.
    """
    values = sorted({kind.features[feature] for kind in kinds}, reverse=True)
    for lowest in values[:-1]:
        groups: defaultdict[tuple[tuple[str, int], ...], list[HandKind]] = defaultdict(list)
        for kind in kinds:
            if kind.features[feature] >= lowest:
                groups[tuple({**kind.features, feature: lowest}.items())].append(kind)
        if any(sum(kind.declaring.deals for kind in group) >= THIN_BELOW for group in groups.values()):
            if lowest == values[0]:
                break
            joined = [_joined(dict(features), group) for features, group in sorted(groups.items())]
            return [kind for kind in kinds if kind.features[feature] < lowest] + joined, lowest
    return list(kinds), None


def _joined(features: dict[str, int], kinds: Sequence[HandKind]) -> HandKind:
    # A table plays rare kinds more than their share, so each counts by how often it is dealt.
    shares, sizes = [kind.share.mean for kind in kinds], [kind.declaring.deals for kind in kinds]
    bids = []
    for place, bid in enumerate(BIDS):
        at = [kind.declaring.bids[place] for kind in kinds]
        made = sum(share * each.make.mean for share, each in zip(shares, at, strict=True)) / sum(shares)
        score = pooled_mean([each.score for each in at], sizes, shares)
        bids.append(BidSuccess(bid, rate_interval(made * sum(sizes), sum(sizes)), score))
    commonest = max(kinds, key=lambda kind: kind.share.mean)
    declaring = replace(
        commonest.declaring,
        deals=sum(sizes),
        thin=sum(sizes) < THIN_BELOW,
        bids=tuple(bids),
        break_even=break_even_of(bids),
    )
    return replace(commonest, features=features, declaring=declaring)
