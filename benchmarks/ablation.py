"""What `default` would lose, and how much time it would save, without some tables or kinds of candidate.

tables      Each table in turn is replaced by its mean row, and the net's own values price the choices that
            change. The cheapest for their work are then dropped together, with no further training.
candidates  Each optional kind of candidate is left out.

Losses are in score a deal, from a duplicate match on other deals. Times are of whole deals on one core.
"""

import time

import numpy as np

import baopen
from baopen.cards import SEATS
from baopen.compiler.jit import kernel
from baopen.engine.dealing import deal_cards, deal_keys
from baopen.engine.planes import Ints
from baopen.players.game_arrays import GameArrays
from baopen.players.learned.candidates import CANDIDATE_SETS, LATEST_CANDIDATE_SET
from baopen.players.learned.decide import evaluate, new_decision_batch, turn_in
from baopen.players.learned.layout import NetLayout, play_net
from baopen.players.learned.network import MOST_ROWS, POINTS_A_NAT, WEIGHT_UNIT, RowLists2D, table_name
from baopen.players.queues import new_turns, next_turns, start_turns
from baopen.players.side_by_side import make_plays, next_batch, offer_plays
from baopen.simulation.playout import begin, play_out
from baopen.training.card_play import list_rows
from baopen.training.learner import carried_over
from benchmarks.common import sizes

MOST_CANDIDATES_A_DEAL = 500
TIMED_DEALS = 4000


@kernel
def _list_candidates(games: GameArrays, weights: int, rows: RowLists2D, places: Ints) -> int:
    turns, decisions, size = new_turns(), new_decision_batch(), 0
    start_turns(turns, 0)
    while next_turns(games, turns):
        offer_plays(games, turns)
        while next_batch(turns, decisions):
            evaluate(decisions)
            for lane in range(decisions.size):
                for place in range(turn_in(decisions, lane).offered):
                    list_rows(rows[size], decisions, lane, place, weights)
                    places[size] = place
                    size += 1
        make_plays(games, turns, True)
    return size


def dealt(player: baopen.Player, deals: int, seed: int) -> tuple[Ints, Ints, Ints]:
    cards = deal_cards(keys := deal_keys(seed, "ablation", 0, deals))
    return cards, keys, player.bidder.worth(cards[:, :SEATS]).argmax(axis=1)


def priced_tables(player: baopen.Player, size) -> list[tuple[float, float, str, str, np.ndarray]]:
    """Each table's loss for a row that it adds, its loss a deal, its net, its name, and its mean row."""
    cards, keys, declarers = dealt(player, size.sample, size.seed)
    games, _ = begin(cards, keys, [player.policies] * SEATS, None, declarers)
    listed = np.zeros((size.sample * MOST_CANDIDATES_A_DEAL, MOST_ROWS), np.int32)
    places = np.zeros(len(listed), np.int64)
    count = _list_candidates(games.games, player.fast.number, listed, places)
    weights, layout, priced = player.weights.rows / np.float32(WEIGHT_UNIT), player.weights.layout, []
    for name, net in layout.play_nets.items():
        head = layout.net_rows[name].start
        own = np.flatnonzero(listed[:count, 0] == head)
        starts, columns = np.flatnonzero(places[own] == 0), listed[own, 1 : 1 + sum(net.group_sizes)].T
        sums = sum(weights[column] for column in columns)
        values, turns = np.maximum(sums, 0) @ weights[head], np.cumsum(places[own] == 0)
        tables = [(group, table) for group, some in enumerate(net.groups) for table in some]
        for (group, table), column in zip(tables, columns, strict=True):
            mean = weights[column].mean(axis=0)
            without = np.maximum(sums - weights[column] + mean, 0) @ weights[head]
            chosen = np.lexsort((-without, turns))[starts]
            loss = POINTS_A_NAT * (np.maximum.reduceat(values, starts) - values[chosen]).sum()
            rows_added = (len(starts), SEATS * len(starts), len(own))[group]
            priced.append(
                (loss / rows_added, loss / size.sample, name, table_name(table), WEIGHT_UNIT * mean)
            )
    return sorted(priced, key=lambda each: each[0])


def changed(player: baopen.Player, dropped=(), candidate_set: int = LATEST_CANDIDATE_SET) -> baopen.Player:
    """The mean of each `dropped` table is added to its net's first table."""
    weights, gone = player.weights, {(net, table) for _, _, net, table, _ in dropped}
    layout = NetLayout(
        {
            name: play_net(
                net.leads, tuple(t for t in net.names if (name, t) not in gone), candidate_set, False
            )
            for name, net in weights.layout.play_nets.items()
        }
    )
    rows = carried_over(weights.rows, weights.layout, layout)
    for _, _, net, _, mean in dropped:
        rows[layout.table_rows[f"{net}/{layout.play_nets[net].names[0]}"]] += np.rint(mean).astype(np.int16)
    return baopen.Player(weights=weights.with_rows(rows, layout).made_quantized(layout.play_nets))


def print_trade(label: str, pruned: baopen.Player, player: baopen.Player, size) -> None:
    def seconds(each: baopen.Player) -> float:
        start = time.thread_time()
        play_out(cards, keys, [each] * SEATS, None, declarers)
        return time.thread_time() - start

    cards, keys, declarers = dealt(player, TIMED_DEALS, size.seed + 1)
    loss = baopen.compare(player, pruned, deals=size.deals, seed=size.seed + 1).edge
    ratio = np.median([seconds(pruned) / seconds(player) for _ in range(size.rounds)])
    print(f"Without {label}: loses {loss.mean:.2f} ± {loss.margin:.2f}, and takes {ratio:.3f} of the time")


def tables(player: baopen.Player, size) -> None:
    priced = priced_tables(player, size)
    losses = [loss for _, loss, *_ in priced]
    print(f"{len(priced)} tables; one costs {min(losses):.2f} at least, median {np.median(losses):.2f}")
    for count in map(int, size.drop.split(",")):
        print_trade(f"{count} tables", changed(player, priced[:count]), player, size)


def candidates(player: baopen.Player, size) -> None:
    latest = CANDIDATE_SETS[LATEST_CANDIDATE_SET]
    for kind in (kind for kind, is_offered in latest._asdict().items() if is_offered):
        CANDIDATE_SETS[number := max(CANDIDATE_SETS) + 1] = latest._replace(**{kind: 0})
        print_trade(kind, changed(player, candidate_set=number), player, size)


def main() -> None:
    parts = {"tables": tables, "candidates": candidates}
    size = sizes(__doc__, list(parts), sample=2000, drop="3,8,20", deals=1_500_000, rounds=40)
    for name in size.only:
        parts[name](baopen.Player(), size)


if __name__ == "__main__":
    main()
