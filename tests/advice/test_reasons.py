"""Every reason is true of its position. The conditions here use the oracle's rules, and not the product's."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import pytest

import baopen
from baopen import Cards, Deal, Player, advise_play
from baopen.advice.play.purposes import CATCH_ALL, PURPOSES
from baopen.advice.results import PlayChoice
from baopen.game.record_files import read_records
from baopen.messages import load_area
from baopen.players.search.plays import as_planes, false_cards_among
from tests.oracle.game import TRUMPS, USUAL_OPTIONS, Game, points, without
from tests.oracle.shapes import pairs_in
from tests.oracle.tricks import Lead, winner
from tests.positions import deal_under_way

POSITIONS = 2000
CASES = [replay.record for replay in read_records(Path(__file__).parents[1] / "cases" / "reasons.jsonl")]


@dataclass
class Played:
    """A measured choice, in the oracle's terms."""

    view: baopen.View
    choice: PlayChoice
    holdings: tuple

    def __post_init__(self):
        self.game = Game(self.view.trump, USUAL_OPTIONS)
        self.cards = list(self.choice.cards)
        self.kept = without(list(self.view.hand), self.cards)
        self.table = [list(turn.stood) for turn in self.view.on_table]
        self.leads = not self.table
        self.points, self.pairs = points(self.cards), len(pairs_in(self.cards))
        self.trumps = self.game.of_suit(self.cards, TRUMPS)
        self.all_trumps = self.trumps == self.cards
        self.side_wins = round(self.choice.wins_trick.mean, 12)  # 4 of 5 can come out as 0.7999…

    def winning(self, plays):
        return winner(self.game, Lead(self.game, plays[0]), plays[1:])

    @cached_property
    def takes(self):
        return not self.leads and self.winning([*self.table, self.cards]) == len(self.table)

    @cached_property
    def partner_is_winning(self):
        seats = [turn.seat for turn in self.view.on_table]
        return bool(seats) and self.view.declarer not in (self.view.seat, seats[self.winning(self.table)])

    @property
    def beats_opponent(self):
        return self.takes and not self.partner_is_winning

    @property
    def ruffs(self):
        return self.takes and self.all_trumps and self.game.suit[self.table[0][0]] != TRUMPS

    @property
    def overruffs(self):
        return self.ruffs and self.game.suit[self.table[self.winning(self.table)][0]] == TRUMPS

    @cached_property
    def opponents_may_have_trumps(self):
        void = {
            turn.seat
            for start in range(0, len(self.view.history), 4)
            for turn in self.view.history[start : start + 4]
            if self.game.of_suit(list(self.view.history[start].stood), TRUMPS)
            and len(self.game.of_suit(list(turn.stood), TRUMPS)) < len(turn.stood)
        }
        opponents = set(range(4)) - {self.view.seat} if self.view.declares else {self.view.declarer}
        return bool(opponents - void and self.game.of_suit(list(self.view.unseen), TRUMPS))

    @property
    def leads_trumps(self):
        return self.leads and self.all_trumps and self.opponents_may_have_trumps

    def voids(self, of_partners):
        """How many partners, or opponents, lack the side suit that it leads, on average."""
        declarer = (self.view.declarer - self.view.seat) % 4
        return sum(
            at.void.mean
            for at in self.holdings
            if self.leads and at.suit == self.cards[0][0] and not self.trumps
            if (declarer not in (0, at.seat)) == of_partners
        )

    def keeps(self, cards):
        return not Counter(cards) - Counter(self.kept)

    def kept_like(self, card):
        return self.game.of_suit(self.kept, self.game.suit[card])

    def top(self, cards):
        return max((self.game.suit[card] == TRUMPS, self.game.rank[card]) for card in cards)

    def is_master(self, card):
        return self.top([card]) >= self.top(self.game.of_suit(list(self.view.unseen), self.game.suit[card]))


# What must be true of a play with this purpose.
IS_FOR = {
    "draw_trumps": lambda play: play.leads_trumps and play.view.declares,
    "lead_trumps": lambda play: play.leads_trumps,
    "cash": lambda play: play.leads and play.side_wins >= 0.8,
    "partner_ruff": lambda play: play.voids(of_partners=True) >= 0.499 and play.side_wins >= 0.5,
    "reach_partner": lambda play: play.leads and not play.view.declares and play.side_wins >= 0.5,
    "force_ruff": lambda play: (
        play.voids(of_partners=False) >= 0.499 and not play.points and play.side_wins <= 0.5
    ),
    "try_to_win": lambda play: play.leads and play.side_wins >= 0.5,
    "exit": lambda play: (
        play.leads and not play.points and play.side_wins < 0.5 and all(card[1] != "A" for card in play.cards)
    ),
    "overruff": lambda play: play.beats_opponent and play.overruffs,
    "ruff": lambda play: play.beats_opponent and play.ruffs,
    "win": lambda play: play.beats_opponent and play.side_wins >= 0.5,
    "force": lambda play: play.takes and play.side_wins < 0.5,
    "feed": lambda play: play.points > 0 and not play.view.declares and play.side_wins >= 0.5,
    "overtake": lambda play: play.takes and play.partner_is_winning and play.side_wins >= 0.5,
    "leave_to_partner": lambda play: not play.takes and not play.view.declares and play.side_wins >= 0.5,
    "give_nothing": lambda play: not play.takes and not play.points and play.side_wins < 0.5,
    "lose_least": lambda play: not play.takes and play.points > 0 and not has_pointless_play(play),
    "void": lambda play: (
        any(not play.kept_like(card) for card in without(play.cards, play.trumps))
        and bool(play.game.of_suit(play.kept, TRUMPS))
    ),
    "lead_pair": lambda play: play.leads and play.pairs > 0,
    "shed_points": lambda play: play.points > 0,
}


def has_pointless_play(play):
    """Enough for singles, where any card of the suit led will do, or any card at all without one."""
    hand = list(play.view.hand)
    allowed = play.game.of_suit(hand, play.game.suit[play.table[0][0]]) or hand
    return len(play.cards) == 1 and any(not points([card]) for card in allowed)


def only(purpose, differs):
    return lambda better, other, _: IS_FOR[purpose](better) and differs(better, other)


def only_it_takes(purpose):
    return only(purpose, lambda _, other: not other.takes)


def saves(also=lambda better, other, about: True):
    """The better play keeps the cards that the reason names, and the other does not."""
    return lambda better, other, about: (
        bool(about)
        and better.keeps(about)
        and not other.keeps(better.kept)
        and also(better, other, about)
        and bool(set(about) & set(other.cards))
    )


def spends_points(also):
    return lambda better, other, about: (
        better.points > other.points
        and set(about) <= set(better.cards)
        and points(about) > 0
        and also(better)
    )


def saves_points(also):
    return saves(lambda better, other, about: better.points < other.points and points(about) and also(other))


def ruffed(play):
    return play.choice.ruffed.mean


def wins_oftener(better, other):
    return better.side_wins > other.side_wins


# What must be true of the better play and false of the other, with the cards that the reason names.
DIFFERS_BY = {
    "draw_trumps": only("draw_trumps", lambda _, other: not other.all_trumps),
    "lead_trumps": only("lead_trumps", lambda _, other: not other.all_trumps),
    "cash": only("cash", lambda _, other: other.side_wins < 0.8 or not other.view.declares),
    "partner_ruff": only("partner_ruff", lambda _, other: other.choice.partner_ruffs.mean < 0.5),
    "reach_partner": only("reach_partner", wins_oftener),
    "force_ruff": only("force_ruff", lambda better, other: ruffed(other) < ruffed(better)),
    **{purpose: only_it_takes(purpose) for purpose in ("overruff", "ruff", "win", "force", "overtake")},
    "ruff_in_shape": lambda better, other, about: (
        better.ruffs and other.all_trumps and not other.takes and bool(pairs_in(about))
    ),
    "force_more": only("force_ruff", lambda better, other: len(other.cards) < len(better.cards)),
    "no_throw": lambda better, other, _: other.choice.stands.mean < 0.5 < better.choice.stands.mean,
    "avoid_ruff": lambda better, other, _: (
        other.voids(of_partners=False) >= 0.299 and ruffed(other) > ruffed(better)
    ),
    "throw": lambda better, other, _: better.leads and len(better.cards) > len(other.cards),
    "lead_pair": only("lead_pair", lambda _, other: not other.pairs),
    "win_oftener": lambda better, other, _: better.leads and wins_oftener(better, other),
    "win_higher": lambda better, other, _: (
        other.takes and better.top(better.cards) > better.top(other.cards) and wins_oftener(better, other)
    ),
    "win_with_points": spends_points(lambda better: better.takes and better.side_wins >= 0.5),
    "feed_more": spends_points(IS_FOR["feed"]),
    "shed_points": spends_points(lambda _: True),
    "hold_points": saves_points(lambda other: other.side_wins < 0.8),
    "give_less": saves_points(lambda other: other.side_wins < 0.5),
    "save_points": saves_points(lambda _: True),
    "leave_to_partner": saves(
        lambda better, other, _: (
            IS_FOR["leave_to_partner"](better) and other.takes and other.partner_is_winning
        )
    ),
    "keep_for_last": saves(
        lambda better, other, about: not other.kept or better.top(about) > better.top(other.kept)
    ),
    "keep_master": saves(lambda better, _, about: all(map(better.is_master, about))),
    "keep_pair": saves(lambda _, other, about: all(other.kept.count(card) == 1 for card in about)),
    "save_pair": saves(lambda _, other, about: not other.keeps(about) and len(about) == 2 * len(set(about))),
    "keep_trumps": saves(lambda better, other, _: len(better.trumps) < len(other.trumps)),
    "keep_higher": saves(
        lambda better, other, about: (
            better.top(about) > better.top(list(Counter(better.cards) - Counter(other.cards)) or ["S3"])
        )
    ),
    "keep_suit": saves(
        lambda better, other, about: len(better.kept_like(about[0])) > len(other.kept_like(about[0]))
    ),
    "void": lambda better, other, about: (
        IS_FOR["void"](better) and not better.kept_like(about[0]) and bool(other.kept_like(about[0]))
    ),
    "keep_guard": lambda better, other, about: (
        other.kept_like(about[0]) == about
        and all(points([card]) for card in about)
        and len(better.kept_like(about[0])) > len(about)
    ),
}


@pytest.fixture(scope="module")
def advised():
    """Advice at each turn of some deals, with what the basic and the random player would do."""
    found, seed = [], 0
    while len(found) < POSITIONS:
        deal, seed = deal_under_way(seed, 0), seed + 1
        players = Player(seed=seed), Player("basic"), Player("random", seed)
        while not deal.finished:
            own, *tries = (player.play(view := deal.view()) for player in players)
            if set(tries) != {own}:
                found.append((view, advise_play(view, tries=tries, top=2, deals=400, threads=1)))
            deal.play(own)
    return found


def errors_in(advised):
    for view, advice in advised:
        for choice in {str(choice.cards): choice for choice in (*advice.choices, *advice.tried)}.values():
            if choice.kind:
                yield Played(view, advice.best, advice.holdings), Played(view, choice, advice.holdings)


@pytest.mark.slow
def test_each_purpose_is_true_of_the_advice(advised):
    purposes = Counter()
    for view, advice in advised:
        purpose = advice.purpose.key.removeprefix("playing.to_")
        purposes[purpose] += 1
        if purpose not in (CATCH_ALL, "claim", "obey", "pick_any"):
            assert IS_FOR[purpose](Played(view, advice.best, advice.holdings)), (purpose, view)
    assert set(IS_FOR) == set(PURPOSES) <= set(purposes)
    assert purposes[CATCH_ALL] < 0.05 * len(advised)


def test_each_contrast_is_true_of_the_better_play_and_false_of_the_other(advised):
    kinds = Counter()
    for better, other in errors_in(advised):
        kind, contrast = other.choice.kind, other.choice.why_not[0]
        kinds[kind] += 1
        if kind != CATCH_ALL:
            about = contrast.arguments["about"].split()
            assert DIFFERS_BY[kind](better, other, about), (contrast.render(), better.view)
    assert kinds.total() > POSITIONS / 4
    assert kinds[CATCH_ALL] < 0.1 * kinds.total()
    assert len(kinds) > 0.8 * len(DIFFERS_BY)


def test_every_contrast_has_a_name_as_a_habit():
    assert {f"to_{kind}" for kind in DIFFERS_BY} <= set(load_area("playing"))


def test_the_advice_is_never_clearly_behind_a_play_in_its_table(advised):
    """A false card may seem to gain, as it is advised only when it gains against every style."""
    for view, advice in advised:
        shown = *advice.choices, *advice.tried, advice.builtin
        ahead = [choice.cards for choice in shown if choice.behind.clearly_negative]
        assert all(false_cards_among(view, as_planes(view, cards))[0] for cards in ahead)


def test_a_throw_that_is_advised_has_some_chance(advised):
    assert all(advice.best.stands.mean > 0 for _, advice in advised)


def advice_at(number, trick, seat=None, **options):
    """The advice in one of the cases, at a seat's turn in a trick, or at its lead."""
    record = CASES[number - 1]
    kitty = record.kitty or Cards.of(baopen.cards.DECK) - sum(record.hands, Cards())
    deal = Deal(record.hands, kitty, record.declarer, record.bid, record.trump, record.bury)
    for play in record.plays:
        if deal.view().trick == trick and seat in (None, deal.turn):
            break
        deal.play(getattr(play, "attempted", play))
    return advise_play(deal.view(), deals=8000, **options)


def test_a_hopeless_throw_gives_way_to_the_lead_that_it_forces():
    advice = advice_at(2, 8, tries=["HJ H8 H5"])
    assert advice.best.stands.mean == 1
    assert "肯定甩不成" in advice.tried[0].reasons[0].render("zh")


@pytest.mark.parametrize(
    ("case", "untrue"), [((5, 8, 3), "draw_trumps"), ((5, 12, 2), "exit"), ((3, 7), "lose_least")]
)
def test_words_that_are_untrue_of_a_position_are_not_said(case, untrue):
    advice = advice_at(*case)
    assert untrue not in (advice.purpose.key.removeprefix("playing.to_"), *(at.kind for at in advice.choices))


# What must be true of the better bury's hand and bury, and false of the other's.
BURY_DIFFERS_BY = {
    "bury_no_points": lambda better, other: not better.buried_points and other.buried_points,
    "bury_more_points": lambda better, other: better.buried_points > other.buried_points,
    "bury_fewer_points": lambda better, other: better.buried_points < other.buried_points,
    "bury_no_trumps": lambda better, other: trumps_in(better.bury, better) < trumps_in(other.bury, other),
    "bury_a_suit": lambda better, other: set(better.voids) - set(other.voids),
    "bury_no_aces": lambda better, other: any(card[1] == "A" for card in better.kept - other.kept),
    "bury_no_pairs": lambda better, other: set(pairs_in(list(better.kept))) - set(pairs_in(list(other.kept))),
    "bury_shorter": lambda better, other: any(
        len(better.kept.in_suit(suit, better.trump)) < len(other.kept.in_suit(suit, other.trump))
        for suit in "SHCD"
    ),
    "trump": lambda better, other: better.trump != other.trump,
}


def trumps_in(cards, choice):
    return len(Game(choice.trump, USUAL_OPTIONS).of_suit(list(cards), TRUMPS))


def test_each_reason_against_a_bury_or_a_trump_is_true():
    kinds = Counter()
    for seed in range(12):
        view = deal_under_way(seed, 0).view()
        cards, trump = view.hand + view.bury, view.trump
        tries = [Player(name, seed).declare(cards, trump=trump) for name in ("basic", "random")]
        advice = baopen.advise_bury(cards, tries=[*tries, Player("random", seed).declare(cards)], deals=6000)
        for choice in (choice for choice in (*advice.choices, *advice.tried) if choice.kind):
            kinds[choice.kind] += 1
            assert choice.kind == "bury" or BURY_DIFFERS_BY[choice.kind](advice.best, choice)
            if "trump_longer" in (contrast := choice.why_not[0]).key:
                counts = contrast.arguments["count"], contrast.arguments["instead"]
                assert counts == (trumps_in(cards, advice.best), trumps_in(cards, choice))
    assert len(kinds) >= 4
    assert kinds["bury"] < 0.1 * kinds.total()
    assert {f"kind_{kind}" for kind in BURY_DIFFERS_BY} <= set(load_area("review"))
