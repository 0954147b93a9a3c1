"""The declarer's habits in the play."""

from baopen.advice.playbook.habits.card_arrays import highest_bits
from baopen.advice.playbook.habits.habit import PlayFork, play_habit
from baopen.advice.playbook.habits.sights import TurnSight
from baopen.advice.playbook.habits.ways import Fork, cheapest, highest, highest_pair, lowest, richest, whole
from baopen.cards import HAND_SIZE
from baopen.engine.planes import ACES, JOKERS, POINT_CARDS, SIDES, TRUMPS, TWOS


@play_habit(
    "declarer",
    "lead",
    "Open with a side ace, before you lead a small trump.",
    "第一轮先出副牌的 A，再吊小主。",
    "第一輪先出副牌的 A，再吊小主。",
    by="trumps",
)
def aces_first(seat: TurnSight) -> PlayFork:
    aces = seat.sides & ACES & seat.sides.longest_suit(among=ACES)
    return Fork(whole(aces), cheapest(seat.trumps), seat.cards_left == HAND_SIZE, by=seat.trumps.size)


@play_habit(
    "declarer",
    "lead",
    "Open with a side ace, even before your best trump pair.",
    "第一轮先出副牌的 A，最大的主对也放在后面。",
    "第一輪先出副牌的 A，最大的主對也放在後面。",
    by="trumps",
)
def aces_before_trump_pairs(seat: TurnSight) -> PlayFork:
    aces = seat.sides & ACES & seat.sides.longest_suit(among=ACES)
    return Fork(whole(aces), highest_pair(seat.trumps), seat.cards_left == HAND_SIZE, by=seat.trumps.size)


@play_habit(
    "declarer",
    "lead",
    "While trumps are out, lead your best trump pair before a small single trump.",
    "外面还有主的时候，先出最大的主对，再吊单张小主。",
    "外面還有主的時候，先出最大的主對，再吊單張小主。",
    by="trumps",
)
def trump_pair_first(seat: TurnSight) -> PlayFork:
    single = cheapest(seat.trumps.unpaired)
    return Fork(highest_pair(seat.trumps), single, seat.trumps_are_out, by=seat.trumps.size)


@play_habit(
    "declarer",
    "lead",
    "Draw trumps with a small one, and save an unpaired top joker.",
    "吊主用小主，把最大的那张单王留着。",
    "吊主用小主，把最大的那張單王留著。",
    by="trumps",
)
def draw_with_a_small_trump(seat: TurnSight) -> PlayFork:
    top = highest(seat.masters.unpaired & JOKERS)
    return Fork(cheapest(seat.trumps.unpaired), top, seat.trumps_are_out, by=seat.trumps.size)


@play_habit(
    "declarer",
    "lead",
    "Lead a tractor whole, and not one pair at a time.",
    "拖拉机要整个出，不要一对一对地出。",
    "拖拉機要整個出，不要一對一對地出。",
)
def lead_a_tractor_whole(seat: TurnSight) -> PlayFork:
    pairs = seat.hand.twice & ~(TWOS | JOKERS)
    top = highest_bits(pairs & pairs << 1)
    tractor = seat.hand & (top | top >> 1)
    return Fork(whole(tractor), highest_pair(tractor), pairs & top >> 2 == 0)


@play_habit(
    "declarer",
    "lead",
    "Throw all the sure winners of a side suit at once, and not the top one alone.",
    "一门副牌里最大的几张一起甩，不要只出顶上那张。",
    "一門副牌裡最大的幾張一起甩，不要只出頂上那張。",
)
def throw_your_winners(seat: TurnSight) -> PlayFork:
    sure = seat.masters & seat.masters.longest_suit()
    return Fork(whole(sure), whole(sure & highest_bits(sure.once)))


@play_habit(
    "declarer",
    "lead",
    "Risk a throw of your winners with a pair that only one or two unseen pairs could beat.",
    "对子只怕外面一两种对子，就冒险和最大的牌一起甩。",
    "對子只怕外面一兩種對子，就冒險和最大的牌一起甩。",
)
def risk_a_throw(seat: TurnSight) -> PlayFork:
    suit = seat.masters.longest_suit()
    sure = (seat.masters.once | seat.master_pairs.once) & suit
    pair = highest_bits(seat.hand.twice & suit & ~sure)
    threats = (seat.unseen.pairs & suit & -pair).size // 2
    return Fork(whole(seat.hand & (sure | pair)), whole(seat.hand & sure), threats <= 2)


@play_habit(
    "declarer",
    "lead",
    "In the last four cards, with points buried, keep your one top trump for the last trick.",
    "埋了分，又只剩四张牌以内，就把唯一最大的主留到最后一轮。",
    "埋了分，又只剩四張牌以內，就把唯一最大的主留到最後一輪。",
    by="buried_points",
)
def guard_the_kitty(seat: TurnSight) -> PlayFork:
    top = seat.masters & TRUMPS
    when = (seat.cards_left <= 4) & (top.size == 1) & (seat.bury.points > 0) & seat.trumps_are_out
    return Fork(lowest(seat.hand - top), highest(top), when, by=seat.bury.points)


@play_habit(
    "declarer",
    "lead",
    "With no side winner left, lead a small trump, and not a small side card.",
    "副牌没有大的了，就吊小主，不要出小副牌。",
    "副牌沒有大的了，就吊小主，不要出小副牌。",
    by="trumps",
)
def exit_in_trumps(seat: TurnSight) -> PlayFork:
    when = ~(seat.masters & SIDES).some & seat.trumps_are_out
    return Fork(cheapest(seat.trumps.unpaired), cheapest(seat.sides.unpaired), when, by=seat.trumps.size)


@play_habit(
    "declarer",
    "follow",
    "Ruff a single card with an unpaired trump 5, 10 or king, and not with a small trump.",
    "毙单张用不成对的主 5、10 或 K，不用小主。",
    "斃單張用不成對的主 5、10 或 K，不用小主。",
)
def ruff_with_points(seat: TurnSight) -> PlayFork:
    return Fork(richest(seat.winners.unpaired & POINT_CARDS), cheapest(seat.winners), seat.is_void)


@play_habit(
    "declarer",
    "follow",
    "When a single card is led and the trick has no points, discard a small loser, and do not ruff.",
    "别人出单张，这一轮又没有分，就垫一张没用的小牌，不要毙。",
    "別人出單張，這一輪又沒有分，就墊一張沒用的小牌，不要斃。",
    by="trumps",
)
def discard_a_loser(seat: TurnSight) -> PlayFork:
    loser = cheapest((seat.sides - seat.masters).unpaired)
    return Fork(loser, cheapest(seat.winners), seat.is_void & (seat.trick_points == 0), by=seat.trumps.size)


@play_habit(
    "declarer",
    "follow",
    "As last to a trump trick without points, play low, and do not win it with a 2 or a joker.",
    "最后一个跟主，这一轮又没有分，就出小的，不要用 2 或王去收。",
    "最後一個跟主，這一輪又沒有分，就出小的，不要用 2 或王去收。",
    by="cards_left",
)
def duck_an_empty_trick(seat: TurnSight) -> PlayFork:
    only_top = ~(seat.winners & ~(TWOS | JOKERS)).some
    when = seat.is_trump_trick & seat.is_last & (seat.trick_points == 0) & only_top
    return Fork(cheapest(seat.losers), lowest(seat.winners), when, by=seat.cards_left)
