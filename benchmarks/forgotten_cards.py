"""What `play` loses when the other three seats' unpaired small cards are written as x.

Each position is a turn with a real choice and at least one such card, from a different simulated game. `play`
chooses from the full note and from the note with x's. Where they differ, a judge plays both choices on the
same fresh deals, from the full note. Some of that difference is only the search's own noise.
"""

import time
from random import Random

import numpy as np

import baopen
from baopen.advice.play.advise import PLAY_DEALS
from baopen.cards import SEATS
from baopen.game.card_play import played_by
from baopen.game.position import view_after
from baopen.notation import Play
from baopen.players.search.plays import forced_play
from benchmarks.common import game_at, games_played, print_mean, sizes
from benchmarks.written_notes import forgotten


def asked(view: baopen.View, *, forget: bool) -> baopen.View:
    """The position as its seat would type it."""

    def typed(seat: int, attempted: baopen.Cards, stood: baopen.Cards) -> str:
        if seat == view.seat or not forget:
            return str(Play(attempted, stood))
        return " > ".join(" ".join(forgotten(list(cards))) for cards in dict.fromkeys((attempted, stood)))

    told = {"declarer": (view.declarer - view.seat) % SEATS, "auction": view.auction.calls, "bury": view.bury}
    begun = view.hand + played_by(view.seat, view.history)
    return view_after(begun, view.trump, plays=[typed(*turn) for turn in view.history], **told)


def position_of(game: baopen.DealRecord) -> baopen.View:
    turns = len(game.plays)
    views = (game_at(game, turn).view() for turn in Random(game.to_json()).sample(range(turns), turns))
    choices = (view for view in views if not forced_play(view, baopen.Player().fast))
    return next(view for view in choices if asked(view, forget=True).assumed)


def main() -> None:
    size = sizes(__doc__, positions=200, deals=PLAY_DEALS, judge=40_000)
    losses, seconds, small, differing = [], [], 0, 0
    for game in games_played(size.positions, size.seed):
        real = position_of(game)
        start = time.process_time()
        noted = asked(real, forget=True)
        seconds.append(time.process_time() - start)
        full = asked(real, forget=False)
        small += sum(len(assumption.cards) for assumption in noted.assumed)
        options = {"top": 1, "threads": 1, "deals": size.deals, "seed": size.seed}
        choices = [baopen.advise_play(view, **options).best.cards for view in (full, noted)]
        loss = 0.0
        if choices[0] != choices[1]:
            differing += 1
            options |= {"deals": size.judge, "seed": size.seed + 1}
            first, second = baopen.advise_play(full, tries=choices, **options).tried
            loss = second.behind.mean - first.behind.mean
        losses.append(loss)
    print(f"{small / len(losses):.1f} x's a position; the choice differs in {differing} of {len(losses)}")
    print_mean("Loss to the choice from the full note", losses)
    print(f"Process time of a filling: median {np.median(seconds):.2f} s, longest {max(seconds):.2f} s")


if __name__ == "__main__":
    main()
