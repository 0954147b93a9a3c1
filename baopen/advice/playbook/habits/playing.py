"""Habits in the play of the cards: the declarer's, and then a defender's."""

import numpy as np

from baopen.advice.playbook.habits.habit import (
    Fork,
    PlayFork,
    a_pair_of,
    all_of,
    any_of,
    declarer_follow_habit,
    declarer_lead_habit,
    defender_follow_habit,
    defender_lead_habit,
    only,
)
from baopen.advice.playbook.habits.sights import TurnSight, highest_bits, lowest_bits
from baopen.cards import HAND_SIZE
from baopen.engine.planes import ACES, JOKERS, POINT_CARDS, SIDES, TRUMPS, TWOS
from baopen.players.picks import PLAIN


@declarer_lead_habit(
    en="Open with a side ace.",
    zh="第一轮先出副牌的 A。",
    zh_tw="第一輪先出副牌的 A。",
    not_en="Do not hurry to open with a side ace.",
    not_zh="第一轮不必急着出副牌的 A。",
    not_zh_tw="第一輪不必急著出副牌的 A。",
    by="trumps",
)
def aces_first(seat: TurnSight) -> PlayFork:
    return Fork(any_of(seat.sides & ACES), when=seat.cards_left == HAND_SIZE, by=seat.trumps.size)


@declarer_lead_habit(
    en="Cash your side aces before you lead any trump.",
    zh="副牌的 A 没出完，不要吊主。",
    zh_tw="副牌的 A 沒出完，不要吊主。",
    not_en="Draw trumps first, and keep your side aces.",
    not_zh="先吊主，副牌的 A 留到后面。",
    not_zh_tw="先吊主，副牌的 A 留到後面。",
    by="trumps",
)
def aces_before_trump_pairs(seat: TurnSight) -> PlayFork:
    return Fork(any_of(seat.sides & ACES), only(seat.trumps), seat.trumps_are_out, by=seat.trumps.size)


@declarer_lead_habit(
    en="When you draw trumps, lead a pair if you have one.",
    zh="吊主的时候，有对子就先出对子。",
    zh_tw="吊主的時候，有對子就先出對子。",
    not_en="Draw trumps with single cards, and keep your pairs.",
    not_zh="吊主出单张，对子留着。",
    not_zh_tw="吊主出單張，對子留著。",
    by="trumps",
)
def trump_pair_first(seat: TurnSight) -> PlayFork:
    return Fork(a_pair_of(seat.trumps), only(seat.trumps), seat.trumps_are_out, by=seat.trumps.size)


@declarer_lead_habit(
    en="When you lead a single trump, lead a small one, and save your top joker.",
    zh="吊单张主用小的，最大的那张王留着。",
    zh_tw="吊單張主用小的，最大的那張王留著。",
    not_en="When you lead a single trump, lead a high one.",
    not_zh="吊单张主就用大的，不要用小主。",
    not_zh_tw="吊單張主就用大的，不要用小主。",
    by="trumps",
)
def draw_with_a_small_trump(seat: TurnSight) -> PlayFork:
    singles = seat.trumps.unpaired
    when = (seat.masters.unpaired & JOKERS).some & seat.trumps_are_out
    return Fork(only(singles & PLAIN), only(singles), when, by=seat.trumps.size)


@declarer_lead_habit(
    en="Lead a tractor whole, and not a piece at a time.",
    zh="拖拉机要整个出，不要拆开。",
    zh_tw="拖拉機要整個出，不要拆開。",
    not_en="Lead a tractor one pair at a time.",
    not_zh="拖拉机拆开，一对一对地出。",
    not_zh_tw="拖拉機拆開，一對一對地出。",
)
def lead_a_tractor_whole(seat: TurnSight) -> PlayFork:
    pairs = seat.hand.twice & ~(TWOS | JOKERS)
    top = highest_bits(pairs & pairs << 1)
    tractor = seat.hand & (top | top >> 1)
    return Fork(all_of(tractor), only(tractor), pairs & top >> 2 == 0)


@declarer_lead_habit(
    en="When you lead a side suit, throw all its sure winners at once.",
    zh="一门副牌里稳大的几张，一起甩出去。",
    zh_tw="一門副牌裡穩大的幾張，一起甩出去。",
    not_en="Cash the winners of a side suit one by one, and do not throw them.",
    not_zh="副牌里稳大的几张分开出，不要甩。",
    not_zh_tw="副牌裡穩大的幾張分開出，不要甩。",
)
def throw_your_winners(seat: TurnSight) -> PlayFork:
    suit = seat.hand & seat.masters.longest_suit()
    sure = suit & seat.masters.once
    return Fork(all_of(sure), only(suit), np.bitwise_count(sure.once) > 1)


@declarer_lead_habit(
    en="Throw a pair along with your winners, if at most two unseen pairs could beat it.",
    zh="外面能压你这对的对子不超过两种，就把它和大牌一起甩。",
    zh_tw="外面能壓你這對的對子不超過兩種，就把它和大牌一起甩。",
    not_en="Leave a pair out of your throw if any unseen pair could beat it.",
    not_zh="外面还可能有更大的对子，就不要把这对带着甩。",
    not_zh_tw="外面還可能有更大的對子，就不要把這對帶著甩。",
)
def risk_a_throw(seat: TurnSight) -> PlayFork:
    suit = seat.masters.longest_suit()
    sure = (seat.masters.once | seat.master_pairs.once) & suit
    pair = highest_bits(seat.hand.twice & suit & ~sure)
    threats = (seat.unseen.pairs & suit & -pair).size // 2
    return Fork(all_of(seat.hand & (sure | pair)), only(seat.hand & suit), (pair != 0) & (threats <= 2))


@declarer_lead_habit(
    en="In the last four cards, with points buried, keep your one top trump for the last trick.",
    zh="底里有分，手里只剩四张以内，唯一最大的主留到最后保底。",
    zh_tw="底裡有分，手裡只剩四張以內，唯一最大的主留到最後保底。",
    not_en="In the last four cards, lead your one top trump even with points buried.",
    not_zh="只剩四张以内，底里有分也先把最大的主打出去。",
    not_zh_tw="只剩四張以內，底裡有分也先把最大的主打出去。",
    by="buried_points",
)
def guard_the_kitty(seat: TurnSight) -> PlayFork:
    top = seat.masters & TRUMPS
    when = (seat.cards_left <= 4) & (top.size == 1) & (seat.bury.points > 0) & seat.trumps_are_out
    return Fork(only(seat.hand - top), when=when, by=seat.bury.points)


@declarer_lead_habit(
    en="With no side winner left, lead trumps.",
    zh="副牌没有大的了，就吊主。",
    zh_tw="副牌沒有大的了，就吊主。",
    not_en="With no side winner left, still lead a side suit, and keep your trumps.",
    not_zh="副牌没有大的了也出副牌，主留在手里。",
    not_zh_tw="副牌沒有大的了也出副牌，主留在手裡。",
    by="trumps",
)
def exit_in_trumps(seat: TurnSight) -> PlayFork:
    when = ~(seat.masters & SIDES).some & seat.trumps_are_out
    return Fork(only(seat.trumps), only(seat.sides), when, by=seat.trumps.size)


@declarer_follow_habit(
    en="When you ruff a single card, use an unpaired trump 5, 10 or king.",
    zh="毙单张，用不成对的主 5、10、K，顺手把王分收回来。",
    zh_tw="斃單張，用不成對的主 5、10、K，順手把王分收回來。",
    not_en="When you ruff a single card, keep your trump points, and use another trump.",
    not_zh="毙单张用别的主，主 5、10、K 先留着。",
    not_zh_tw="斃單張用別的主，主 5、10、K 先留著。",
)
def ruff_with_points(seat: TurnSight) -> PlayFork:
    return Fork(only(seat.winners.unpaired & POINT_CARDS), only(seat.winners), seat.is_void)


@declarer_follow_habit(
    en="When a single card is led and the trick has no points, discard a loser, and do not ruff.",
    zh="别人出单张，这一轮又没有分，就垫一张废牌，不要毙。",
    zh_tw="別人出單張，這一輪又沒有分，就墊一張廢牌，不要斃。",
    not_en="Ruff a single card even when the trick has no points.",
    not_zh="别人出单张，这一轮没有分也要毙。",
    not_zh_tw="別人出單張，這一輪沒有分也要斃。",
    by="trumps",
)
def discard_a_loser(seat: TurnSight) -> PlayFork:
    losers = (seat.sides - seat.masters).unpaired & PLAIN
    return Fork(
        only(losers), only(seat.winners), seat.is_void & (seat.trick_points == 0), by=seat.trumps.size
    )


@declarer_follow_habit(
    en="As last to a trump trick without points, play low if only a 2 or a joker would win.",
    zh="末家跟主，这一轮没有分，要用 2 或王才能收，就放掉。",
    zh_tw="末家跟主，這一輪沒有分，要用 2 或王才能收，就放掉。",
    not_en="As last to a trump trick, win it with a 2 or a joker even without points.",
    not_zh="末家跟主，没有分也用 2 或王收下来。",
    not_zh_tw="末家跟主，沒有分也用 2 或王收下來。",
    by="cards_left",
)
def duck_an_empty_trick(seat: TurnSight) -> PlayFork:
    only_top = ~(seat.winners & ~(TWOS | JOKERS)).some
    when = seat.is_trump_trick & seat.is_last & (seat.trick_points == 0) & only_top
    return Fork(only(seat.losers), only(seat.winners), when, by=seat.cards_left)


@defender_lead_habit(
    en="When you are on lead, lead trumps.",
    zh="闲家上手就吊主。",
    zh_tw="閒家上手就吊主。",
    not_en="When you are on lead, lead a side suit, and leave the trumps alone.",
    not_zh="闲家上手出副牌，不要吊主。",
    not_zh_tw="閒家上手出副牌，不要吊主。",
    by="trumps",
)
def lead_trumps(seat: TurnSight) -> PlayFork:
    return Fork(only(seat.trumps), only(seat.sides), by=seat.trumps.size)


@defender_lead_habit(
    en="With no side winner to cash, lead the suit that the declarer is out of.",
    zh="副牌没有大的了，就出庄家绝了的那门。",
    zh_tw="副牌沒有大的了，就出莊家絕了的那門。",
    not_en="With no side winner to cash, avoid the suit that the declarer is out of.",
    not_zh="副牌没有大的了，也不要出庄家绝了的那门。",
    not_zh_tw="副牌沒有大的了，也不要出莊家絕了的那門。",
    by="cards_left",
)
def lead_into_the_void(seat: TurnSight) -> PlayFork:
    voids = seat.declarers_voids
    when = ~(seat.masters & SIDES & ~voids).some & (seat.sides & ~voids).some
    return Fork(only(seat.sides & voids), when=when, by=seat.cards_left)


@defender_lead_habit(
    en="Cash an ace at once in a suit that the declarer may still hold.",
    zh="庄家可能还有的那门，有 A 就先出 A。",
    zh_tw="莊家可能還有的那門，有 A 就先出 A。",
    not_en="Hold back an ace, even in a suit that the declarer may still hold.",
    not_zh="庄家可能还有的那门，A 也不必急着出。",
    not_zh_tw="莊家可能還有的那門，A 也不必急著出。",
    by="suit_length",
)
def cash_an_ace(seat: TurnSight) -> PlayFork:
    aces = seat.sides & ACES & ~seat.declarers_voids
    return Fork(any_of(aces), by=(seat.sides & seat.sides.shortest_suit(among=aces.once)).size)


@defender_lead_habit(
    en="With no side winner to cash, lead a side pair without points.",
    zh="副牌没有大的了，就出不带分的副牌对子。",
    zh_tw="副牌沒有大的了，就出不帶分的副牌對子。",
    not_en="With no side winner to cash, do not lead a small side pair just because you have one.",
    not_zh="副牌没有大的了，也不要见对就出。",
    not_zh_tw="副牌沒有大的了，也不要見對就出。",
    by="cards_left",
)
def lead_a_pair(seat: TurnSight) -> PlayFork:
    return Fork(a_pair_of(seat.sides & PLAIN), when=~(seat.masters & SIDES).some, by=seat.cards_left)


@defender_lead_habit(
    en="When you lead a suit that the declarer is out of, throw all your sure winners of it.",
    zh="出庄家绝了的那门，就把稳大的几张一起甩。",
    zh_tw="出莊家絕了的那門，就把穩大的幾張一起甩。",
    not_en="When you lead a suit that the declarer is out of, do not throw all your winners of it.",
    not_zh="出庄家绝了的那门，不要把大牌一起甩掉。",
    not_zh_tw="出莊家絕了的那門，不要把大牌一起甩掉。",
    by="cards_left",
)
def throw_into_the_void(seat: TurnSight) -> PlayFork:
    sure = seat.hand & (seat.masters.once | seat.master_pairs.once)
    suit = sure.longest_suit(among=seat.declarers_voids)
    return Fork(all_of(sure & suit), only(seat.hand & suit), (sure & suit).size > 1, by=seat.cards_left)


@defender_follow_habit(
    en="When a partner is beating the declarer's single card, feed the trick points.",
    zh="同伴已经压住庄家的单张，有分就加分。",
    zh_tw="同伴已經壓住莊家的單張，有分就加分。",
    not_en="Keep your points even when a partner is beating the declarer's single card.",
    not_zh="同伴压住庄家的单张，也不急着加分。",
    not_zh_tw="同伴壓住莊家的單張，也不急著加分。",
)
def feed_a_partner(seat: TurnSight) -> PlayFork:
    points = seat.playable & (seat.led | SIDES) & POINT_CARDS
    return Fork(only(points), when=seat.declarer_has_played & ~seat.declarer_wins)


@defender_follow_habit(
    en="Feed points to a partner's top side card before the declarer plays, unless it has shown a void.",
    zh="同伴出了这门最大的单张，庄家在你后面，只要没见庄家绝门，就加分。",
    zh_tw="同伴出了這門最大的單張，莊家在你後面，只要沒見莊家絕門，就加分。",
    not_en="Do not feed points to a partner's top side card while the declarer has yet to play.",
    not_zh="庄家还在你后面，同伴出了最大的单张也先别加分。",
    not_zh_tw="莊家還在你後面，同伴出了最大的單張也先別加分。",
    by="cards_left",
)
def feed_before_the_declarer(seat: TurnSight) -> PlayFork:
    points = seat.hand & seat.led & SIDES & ~seat.declarers_voids & POINT_CARDS
    return Fork(only(points), when=~seat.declarer_has_played & seat.winner_is_master, by=seat.cards_left)


@defender_follow_habit(
    en="As last to the declarer's trump trick, give up a 2 or an ace rather than trump points.",
    zh="末家跟主，压不住庄家，宁可出 2 或 A，也不给王分。",
    zh_tw="末家跟主，壓不住莊家，寧可出 2 或 A，也不給王分。",
    not_en="As last to the declarer's trump trick, keep your 2s and aces, even if that costs trump points.",
    not_zh="末家跟主，压不住庄家，宁可给王分，也要留住 2 和 A。",
    not_zh_tw="末家跟主，壓不住莊家，寧可給王分，也要留住 2 和 A。",
)
def withhold_trump_points(seat: TurnSight) -> PlayFork:
    cards = seat.hand & seat.led & TRUMPS
    when = seat.is_last & seat.declarer_wins & ~seat.winners.some & ~(cards & PLAIN).some
    return Fork(only(cards & (ACES | TWOS)), only(cards & POINT_CARDS), when)


@defender_follow_habit(
    en="When you ruff the declarer's single card, use a trump 5, 10 or king.",
    zh="毙庄家的单张，用主 5、10、K，把王分带走。",
    zh_tw="斃莊家的單張，用主 5、10、K，把王分帶走。",
    not_en="When you ruff the declarer's single card, keep your trump points, and use another trump.",
    not_zh="毙庄家的单张用别的主，主 5、10、K 先留着。",
    not_zh_tw="斃莊家的單張用別的主，主 5、10、K 先留著。",
)
def ruff_home_points(seat: TurnSight) -> PlayFork:
    return Fork(only(seat.winners & POINT_CARDS), only(seat.winners), seat.is_void & seat.declarer_wins)


@defender_follow_habit(
    en="When the declarer is winning a trump trick and a partner plays after you, play your joker.",
    zh="庄家的主正大，你后面还有同伴，就上王。",
    zh_tw="莊家的主正大，你後面還有同伴，就上王。",
    not_en="When the declarer is winning a trump trick and a partner plays after you, save your joker.",
    not_zh="庄家的主正大，你后面还有同伴，王先留着。",
    not_zh_tw="莊家的主正大，你後面還有同伴，王先留著。",
    by="trick_points",
)
def go_up_with_a_joker(seat: TurnSight) -> PlayFork:
    when = seat.is_trump_trick & seat.declarer_wins & ~seat.is_last
    return Fork(only(seat.winners.unpaired & JOKERS), when=when, by=seat.trick_points)


@defender_follow_habit(
    en="As last to the declarer's single trump, win the trick even if it has no points.",
    zh="末家跟庄家的单张主，能压就压，没有分也压。",
    zh_tw="末家跟莊家的單張主，能壓就壓，沒有分也壓。",
    not_en="As last to the declarer's single trump, let a trick without points go.",
    not_zh="末家跟庄家的单张主，这一轮没有分就放掉。",
    not_zh_tw="末家跟莊家的單張主，這一輪沒有分就放掉。",
    by="cards_left",
)
def take_the_lead(seat: TurnSight) -> PlayFork:
    when = seat.is_trump_trick & seat.declarer_wins & seat.is_last & (seat.trick_points == 0)
    return Fork(only(seat.winners), only(seat.losers), when, by=seat.cards_left)


@defender_follow_habit(
    en="In the last six cards, keep the top trump for the last trick, and not for one without points.",
    zh="只剩六张以内，最大的主留着抠底，不要用在没有分的一轮上。",
    zh_tw="只剩六張以內，最大的主留著摳底，不要用在沒有分的一輪上。",
    not_en="In the last six cards, use the top trump to win even a trick without points.",
    not_zh="只剩六张以内，没有分的一轮也用最大的主抢下来。",
    not_zh_tw="只剩六張以內，沒有分的一輪也用最大的主搶下來。",
    by="cards_left",
)
def keep_a_joker_for_last(seat: TurnSight) -> PlayFork:
    top = seat.masters & TRUMPS
    when = (seat.cards_left <= 6) & (top.size == 1) & seat.declarer_wins & (seat.trick_points == 0)
    return Fork(only(seat.playable - top), only(seat.winners & top.once), when, by=seat.cards_left)


@defender_follow_habit(
    en="Discard from your shortest side suit.",
    zh="垫牌先垫最短的一门。",
    zh_tw="墊牌先墊最短的一門。",
    not_en="Discard from a longer side suit, and not from your shortest.",
    not_zh="垫牌垫长的那门，不要专垫短门。",
    not_zh_tw="墊牌墊長的那門，不要專墊短門。",
    by="trumps",
)
def discard_toward_a_void(seat: TurnSight) -> PlayFork:
    short, long = (seat.sides & suit for suit in (seat.sides.shortest_suit(), seat.sides.longest_suit()))
    when = seat.is_void & seat.declarer_wins & ~seat.winners.some & (short.size < long.size)
    return Fork(only(short.unpaired & PLAIN), only(seat.sides - short), when, by=seat.trumps.size)


@defender_follow_habit(
    en="Follow a single trump with an unpaired card, even a higher one, and do not split a small pair.",
    zh="跟单张主，出不成对的，大一点也行，不要拆小对。",
    zh_tw="跟單張主，出不成對的，大一點也行，不要拆小對。",
    not_en="Follow a single trump with your lowest, even if that splits a pair.",
    not_zh="跟单张主就出最小的，拆对也行。",
    not_zh_tw="跟單張主就出最小的，拆對也行。",
)
def keep_a_trump_pair(seat: TurnSight) -> PlayFork:
    small = seat.losers & seat.led & TRUMPS & PLAIN
    return Fork(
        only(small.unpaired), only(small.pairs), lowest_bits(small.unpaired.once) > lowest_bits(small.twice)
    )
