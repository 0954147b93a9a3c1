"""Where the player loses points: the kinds of decision at which playouts keep overruling it.

The runners-up of each close decision are played out on the true deal, as in training. A kind of decision is
one row of a feature table. Its signal is how well separate parts of the run agree on which way the row should
move: about 0 if the player has it right, and at most the number of parts less one. A table that the weights
lack is measured too, so a new one can be judged in a minute, before any training.
"""

from functools import partial
from itertools import count

import numpy as np

from baopen import Player, Runner
from baopen.engine.dealing import deal_keys
from baopen.players.learned.layout import PLAYING
from baopen.players.learned.network import WEIGHT_UNIT
from baopen.training.card_play import Lesson, played_gradients
from baopen.training.learner import add_gradient, carried_over
from baopen.training.self_play import LAST_TEMPERATURE, SEATS_OF
from benchmarks.common import sizes

PARTS, DEALS_A_STEP = 12, 240
RARE = 30_000  # about the squared gradient of a hundred lessons: rarer rows count for less


def gradient_of(player: Player, playouts: int, seed: int, part: int) -> np.ndarray:
    weights = (player.weights.rows / WEIGHT_UNIT).astype(np.float32)
    gradient = np.zeros_like(weights)
    lesson = Lesson(
        player.fast, player.policies, player.policies, SEATS_OF["all"], player.weights.rules, LAST_TEMPERATURE
    )
    for first in count(0, DEALS_A_STEP):
        keys = deal_keys(seed, f"missed {part}", first, DEALS_A_STEP)
        (lessons,) = played_gradients(lesson, keys)
        add_gradient(weights, lessons, gradient)
        playouts -= lessons.deals
        if playouts <= 0:
            return gradient


def facts_of(table: str, row: int) -> str:
    names, sizes = zip(*(fact.split(":") for fact in table.split()), strict=True)
    values = np.unravel_index(row, [int(size) for size in sizes])
    return " ".join(f"{name}={value}" for name, value in zip(names, values, strict=True))


def main() -> None:
    size = sizes(__doc__, player="default", deals=8_000_000, top=12, seed=20_000_011)
    weights = Player(size.player).weights
    layout = weights.layout.renewed(PLAYING.nets, trim=False)
    renewed = weights.with_rows(carried_over(weights.rows, weights.layout, layout), layout)
    job = partial(gradient_of, Player(size.player, weights=renewed), size.deals // PARTS, size.seed)
    with Runner() as runner:
        parts = list(runner.map(job, range(PARTS)))
    noise = sum((part**2).sum(axis=1) for part in parts)
    signals = ((sum(parts) ** 2).sum(axis=1) - noise) / (noise + RARE)
    by_table = {name: signals[rows] for name, rows in layout.table_rows.items() if ":" in name}
    for name in sorted(by_table, key=lambda name: -by_table[name].sum())[: size.top]:
        net, table = name.split("/")
        print(f"{by_table[name].sum():5.0f}  {net}: {table}")
        for row in np.argsort(-by_table[name])[:2]:
            print(f"{by_table[name][row]:11.1f}  {facts_of(table, row)}")


if __name__ == "__main__":
    main()
