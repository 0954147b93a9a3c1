"""How often a note's one slip is named at its own trick or line, and how long that takes.

Each note is a whole simulated deal with the user's hand. The four kinds of slip take turns. A wrong card has
the right suit half the time, the right rank a quarter of the time, and is otherwise any. A slip that leaves a
legal deal cannot be noticed, so another of its kind is drawn.
`--keys` sets what each note gives, and `--plays` cuts it short.
`--forget 1` writes the others' small cards as x.
"""

import time
from collections import Counter
from random import Random

import numpy as np

from baopen.cards import HELD_ORDER, SEATS, SUITS
from baopen.game.record_files import parse_records
from baopen.game.replay import DealError
from benchmarks.common import games_played, sizes
from benchmarks.written_notes import Sheet

TRIES = 20


def swap(sheet: Sheet, chance: Random) -> int:
    trick = chance.randrange(len(sheet.plays) // SEATS)
    one, other = chance.sample(sheet.plays[SEATS * trick : SEATS * (trick + 1)], 2)
    one[1:], other[1:] = other[1:], one[1:]
    return trick + 1


def card(sheet: Sheet, chance: Random) -> int:
    at, old = chance.choice([(at, card) for at, play in enumerate(sheet.plays) for card in play[2]])
    alike = chance.choice([slice(0, 1), slice(0, 1), slice(1, 2), slice(0, 0)])
    others = [card for card in HELD_ORDER if card != old]
    new = chance.choice([card for card in others if card[alike] == old[alike]] or others)
    for cards in sheet.plays[at][1:]:
        cards[cards.index(old)] = new
    return at // SEATS + 1


def trump(sheet: Sheet, chance: Random) -> str:
    sheet.values["trump"] = chance.choice([suit for suit in SUITS if suit != sheet.values["trump"]])
    return "trump"


def declarer(sheet: Sheet, chance: Random) -> str:
    sheet.values["declarer"] = (sheet.values["declarer"] + chance.randrange(1, SEATS)) % SEATS
    return "declarer"


SLIPS = swap, card, trump, declarer


def main() -> None:
    size = sizes(__doc__, notes=500, keys="hand", plays=100, forget=0)
    chance, planted, named, seconds, unseen = Random(size.seed), Counter(), Counter(), [], 0
    for number, game in enumerate(games_played(size.notes, size.seed)):
        slip = SLIPS[number % len(SLIPS)]
        keys = [*size.keys.split(), *["bury"] * (game.declarer == 0 and size.plays < len(game.plays))]
        for _ in range(TRIES):
            sheet = Sheet.of(game, keys, size.plays)
            place = slip(sheet, chance)
            sheet = sheet.forget() if size.forget else sheet
            text = sheet.plain()
            if not seconds:
                list(parse_records(text, "note"))  # loads the kernels
            start = time.process_time()
            [read] = parse_records(text, "note")
            if isinstance(read, DealError):
                seconds.append(time.process_time() - start)
                planted[slip.__name__] += 1
                named[slip.__name__] += read.arguments["line"] == sheet.lines[place]
                break
            unseen += 1
    for kind, count in planted.items():
        print(f"{kind}: named first in {named[kind]} of {count}")
    print(f"In all: {named.total()} of {planted.total()}; {unseen} more slips left a legal deal")
    print(f"Process time: median {np.median(seconds):.2f} s, longest {max(seconds):.2f} s")


if __name__ == "__main__":
    main()
