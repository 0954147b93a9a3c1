"""Habits in the play of the cards: the declarer's, and then a defender's."""

from baopen.advice.playbook.habits.habit import (
    Fork,
    PlayFork,
    cheapest,
    declarer_follow_habit,
    declarer_lead_habit,
    defender_follow_habit,
    defender_lead_habit,
    highest,
    highest_pair,
    lowest,
    richest,
    whole,
)
from baopen.advice.playbook.habits.sights import TurnSight, highest_bits
from baopen.cards import HAND_SIZE
from baopen.engine.planes import ACES, JOKERS, POINT_CARDS, SIDES, TRUMPS, TWOS
from baopen.players.picks import PLAIN


@declarer_lead_habit(
    "Open with a side ace, before you lead a small trump.",
    "第一轮先出副牌的 A，再吊小主。",
    "第一輪先出副牌的 A，再吊小主。",
    by="trumps",
)
def aces_first(seat: TurnSight) -> PlayFork:
    aces = seat.sides & ACES & seat.sides.longest_suit(among=ACES)
    return Fork(whole(aces), cheapest(seat.trumps), seat.cards_left == HAND_SIZE, by=seat.trumps.size)


@declarer_lead_habit(
    "Open with a side ace, even before your best trump pair.",
    "第一轮先出副牌的 A，最大的主对也放在后面。",
    "第一輪先出副牌的 A，最大的主對也放在後面。",
    by="trumps",
)
def aces_before_trump_pairs(seat: TurnSight) -> PlayFork:
    aces = seat.sides & ACES & seat.sides.longest_suit(among=ACES)
    return Fork(whole(aces), highest_pair(seat.trumps), seat.cards_left == HAND_SIZE, by=seat.trumps.size)


@declarer_lead_habit(
    "While trumps are out, lead your best trump pair before a small single trump.",
    "外面还有主的时候，先出最大的主对，再吊单张小主。",
    "外面還有主的時候，先出最大的主對，再吊單張小主。",
    by="trumps",
)
def trump_pair_first(seat: TurnSight) -> PlayFork:
    single = cheapest(seat.trumps.unpaired)
    return Fork(highest_pair(seat.trumps), single, seat.trumps_are_out, by=seat.trumps.size)


@declarer_lead_habit(
    "Draw trumps with a small one, and save an unpaired top joker.",
    "吊主用小主，把最大的那张单王留着。",
    "吊主用小主，把最大的那張單王留著。",
    by="trumps",
)
def draw_with_a_small_trump(seat: TurnSight) -> PlayFork:
    top = highest(seat.masters.unpaired & JOKERS)
    return Fork(cheapest(seat.trumps.unpaired), top, seat.trumps_are_out, by=seat.trumps.size)


@declarer_lead_habit(
    "Lead a tractor whole, and not one pair at a time.",
    "拖拉机要整个出，不要一对一对地出。",
    "拖拉機要整個出，不要一對一對地出。",
)
def lead_a_tractor_whole(seat: TurnSight) -> PlayFork:
    pairs = seat.hand.twice & ~(TWOS | JOKERS)
    top = highest_bits(pairs & pairs << 1)
    tractor = seat.hand & (top | top >> 1)
    return Fork(whole(tractor), highest_pair(tractor), pairs & top >> 2 == 0)


@declarer_lead_habit(
    "Throw all the sure winners of a side suit at once, and not the top one alone.",
    "一门副牌里最大的几张一起甩，不要只出顶上那张。",
    "一門副牌裡最大的幾張一起甩，不要只出頂上那張。",
)
def throw_your_winners(seat: TurnSight) -> PlayFork:
    sure = seat.masters & seat.masters.longest_suit()
    return Fork(whole(sure), whole(sure & highest_bits(sure.once)))


@declarer_lead_habit(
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


@declarer_lead_habit(
    "In the last four cards, with points buried, keep your one top trump for the last trick.",
    "埋了分，又只剩四张牌以内，就把唯一最大的主留到最后一轮。",
    "埋了分，又只剩四張牌以內，就把唯一最大的主留到最後一輪。",
    by="buried_points",
)
def guard_the_kitty(seat: TurnSight) -> PlayFork:
    top = seat.masters & TRUMPS
    when = (seat.cards_left <= 4) & (top.size == 1) & (seat.bury.points > 0) & seat.trumps_are_out
    return Fork(lowest(seat.hand - top), highest(top), when, by=seat.bury.points)


@declarer_lead_habit(
    "With no side winner left, lead a small trump, and not a small side card.",
    "副牌没有大的了，就吊小主，不要出小副牌。",
    "副牌沒有大的了，就吊小主，不要出小副牌。",
    by="trumps",
)
def exit_in_trumps(seat: TurnSight) -> PlayFork:
    when = ~(seat.masters & SIDES).some & seat.trumps_are_out
    return Fork(cheapest(seat.trumps.unpaired), cheapest(seat.sides.unpaired), when, by=seat.trumps.size)


@declarer_follow_habit(
    "Ruff a single card with an unpaired trump 5, 10 or king, and not with a small trump.",
    "毙单张用不成对的主 5、10 或 K，不用小主。",
    "斃單張用不成對的主 5、10 或 K，不用小主。",
)
def ruff_with_points(seat: TurnSight) -> PlayFork:
    return Fork(richest(seat.winners.unpaired & POINT_CARDS), cheapest(seat.winners), seat.is_void)


@declarer_follow_habit(
    "When a single card is led and the trick has no points, discard a small loser, and do not ruff.",
    "别人出单张，这一轮又没有分，就垫一张没用的小牌，不要毙。",
    "別人出單張，這一輪又沒有分，就墊一張沒用的小牌，不要斃。",
    by="trumps",
)
def discard_a_loser(seat: TurnSight) -> PlayFork:
    loser = cheapest((seat.sides - seat.masters).unpaired)
    return Fork(loser, cheapest(seat.winners), seat.is_void & (seat.trick_points == 0), by=seat.trumps.size)


@declarer_follow_habit(
    "As last to a trump trick without points, play low, and do not win it with a 2 or a joker.",
    "最后一个跟主，这一轮又没有分，就出小的，不要用 2 或王去收。",
    "最後一個跟主，這一輪又沒有分，就出小的，不要用 2 或王去收。",
    by="cards_left",
)
def duck_an_empty_trick(seat: TurnSight) -> PlayFork:
    only_top = ~(seat.winners & ~(TWOS | JOKERS)).some
    when = seat.is_trump_trick & seat.is_last & (seat.trick_points == 0) & only_top
    return Fork(cheapest(seat.losers), lowest(seat.winners), when, by=seat.cards_left)


@defender_lead_habit(
    "Lead a small trump, and not a small side card.",
    "闲家出牌，吊小主，不出小副牌。",
    "閒家出牌，吊小主，不出小副牌。",
    by="trumps",
)
def lead_trumps(seat: TurnSight) -> PlayFork:
    return Fork(cheapest(seat.trumps), cheapest(seat.sides - seat.masters), by=seat.trumps.size)


@defender_lead_habit(
    "Lead a small card into the declarer's void, and not one of another side suit.",
    "出小牌就出庄家绝了的那门，不出别的副牌。",
    "出小牌就出莊家絕了的那門，不出別的副牌。",
    by="cards_left",
)
def lead_into_the_void(seat: TurnSight) -> PlayFork:
    small, voids = seat.sides - seat.masters, seat.declarers_voids
    return Fork(cheapest(small & voids), cheapest(small & ~voids), by=seat.cards_left)


@defender_lead_habit(
    "Cash an ace in a suit that the declarer may still hold, before you lead a small side card.",
    "庄家可能还有的那门，先把 A 出了，再出小副牌。",
    "莊家可能還有的那門，先把 A 出了，再出小副牌。",
    by="suit_length",
)
def cash_an_ace(seat: TurnSight) -> PlayFork:
    suit = seat.sides & seat.sides.shortest_suit(among=ACES & ~seat.declarers_voids)
    return Fork(whole(suit & ACES), cheapest(seat.sides - seat.masters), by=suit.size)


@defender_lead_habit(
    "Lead a side pair without points, before a small single card.",
    "先出不带分的副牌对子，再出单张小牌。",
    "先出不帶分的副牌對子，再出單張小牌。",
    by="cards_left",
)
def lead_a_pair(seat: TurnSight) -> PlayFork:
    return Fork(highest_pair(seat.sides & PLAIN), cheapest(seat.sides.unpaired), by=seat.cards_left)


@defender_lead_habit(
    "Throw all your sure winners of a suit that the declarer is out of, and not a small card of it.",
    "庄家绝了的那门，把最大的几张一起甩，不要出一张小的。",
    "莊家絕了的那門，把最大的幾張一起甩，不要出一張小的。",
    by="cards_left",
)
def throw_into_the_void(seat: TurnSight) -> PlayFork:
    sure = seat.hand & (seat.masters.once | seat.master_pairs.once)
    suit = sure.longest_suit(among=seat.declarers_voids)
    return Fork(
        whole(sure & suit), cheapest((seat.hand - sure) & suit), (sure & suit).size > 1, by=seat.cards_left
    )


@defender_follow_habit(
    "When a partner is beating the declarer's single card, feed the trick points, and not a small card.",
    "单张这一轮，同伴已经压住庄家，就加分，不要出小牌。",
    "單張這一輪，同伴已經壓住莊家，就加分，不要出小牌。",
)
def feed_a_partner(seat: TurnSight) -> PlayFork:
    cards = seat.playable & (seat.led | SIDES)
    return Fork(richest(cards & POINT_CARDS), cheapest(cards), seat.declarer_has_played & ~seat.declarer_wins)


@defender_follow_habit(
    "Feed points to a partner's top side card even before the declarer plays, unless it has shown a void.",
    "同伴出了这门最大的单张，庄家还没出，也没见他绝门，就先加分。",
    "同伴出了這門最大的單張，莊家還沒出，也沒見他絕門，就先加分。",
    by="cards_left",
)
def feed_before_the_declarer(seat: TurnSight) -> PlayFork:
    cards = seat.hand & seat.led & SIDES & ~seat.declarers_voids
    when = ~seat.declarer_has_played & seat.winner_is_master
    return Fork(richest(cards & POINT_CARDS), cheapest(cards), when, by=seat.cards_left)


@defender_follow_habit(
    "As last to the declarer's trump trick, give up a 2 or an ace, and not trump points.",
    "最后一个跟主，又压不住庄家，宁可出 2 或 A，也不给王分。",
    "最後一個跟主，又壓不住莊家，寧可出 2 或 A，也不給王分。",
)
def withhold_trump_points(seat: TurnSight) -> PlayFork:
    cards = seat.hand & seat.led & TRUMPS
    when = seat.is_last & seat.declarer_wins & ~seat.winners.some & ~(cards & PLAIN).some
    return Fork(lowest(cards & (ACES | TWOS)), lowest(cards & POINT_CARDS), when)


@defender_follow_habit(
    "Ruff the declarer's single card with a trump 5, 10 or king, and not with a small trump.",
    "毙庄家的单张，用主 5、10 或 K，不用小主。",
    "斃莊家的單張，用主 5、10 或 K，不用小主。",
)
def ruff_home_points(seat: TurnSight) -> PlayFork:
    return Fork(
        richest(seat.winners & POINT_CARDS), cheapest(seat.winners), seat.is_void & seat.declarer_wins
    )


@defender_follow_habit(
    "When the declarer is winning a trump trick and a partner plays after you, play your joker, and not low.",
    "庄家吊主正大，你后面还有同伴，就上王，不要出小的。",
    "莊家吊主正大，你後面還有同伴，就上王，不要出小的。",
    by="trick_points",
)
def go_up_with_a_joker(seat: TurnSight) -> PlayFork:
    when = seat.is_trump_trick & seat.declarer_wins & ~seat.is_last
    return Fork(highest(seat.winners.unpaired & JOKERS), cheapest(seat.playable), when, by=seat.trick_points)


@defender_follow_habit(
    "As last to the declarer's single trump, win it as cheaply as you can, even with no points in the trick.",
    "最后一个跟庄家的单张主，能压就用最小的牌压住，没有分也压。",
    "最後一個跟莊家的單張主，能壓就用最小的牌壓住，沒有分也壓。",
    by="cards_left",
)
def take_the_lead(seat: TurnSight) -> PlayFork:
    when = seat.is_trump_trick & seat.declarer_wins & seat.is_last & (seat.trick_points == 0)
    return Fork(lowest(seat.winners), cheapest(seat.losers), when, by=seat.cards_left)


@defender_follow_habit(
    "In the last six cards, keep the top trump for the last trick, and let the declarer win an empty one.",
    "只剩六张牌以内，最大的主留着抠底，没有分的一轮让给庄家。",
    "只剩六張牌以內，最大的主留著摳底，沒有分的一輪讓給莊家。",
    by="cards_left",
)
def keep_a_joker_for_last(seat: TurnSight) -> PlayFork:
    top = seat.masters & TRUMPS
    when = (seat.cards_left <= 6) & (top.size == 1) & seat.declarer_wins & (seat.trick_points == 0)
    return Fork(lowest(seat.losers - top), highest(seat.winners & top.once), when, by=seat.cards_left)


@defender_follow_habit(
    "Discard from your shortest side suit, and not from your longest.",
    "垫牌垫最短的一门，不垫最长的。",
    "墊牌墊最短的一門，不墊最長的。",
    by="trumps",
)
def discard_toward_a_void(seat: TurnSight) -> PlayFork:
    short, long = (seat.sides & suit for suit in (seat.sides.shortest_suit(), seat.sides.longest_suit()))
    when = seat.is_void & seat.declarer_wins & ~seat.winners.some & (short.size < long.size)
    return Fork(cheapest(short.unpaired), cheapest(long.unpaired), when, by=seat.trumps.size)


@defender_follow_habit(
    "Follow a single trump with an unpaired card, even a higher one, and do not split a small pair.",
    "跟单张主，出不成对的牌，大一点也行，不要拆小对。",
    "跟單張主，出不成對的牌，大一點也行，不要拆小對。",
)
def keep_a_trump_pair(seat: TurnSight) -> PlayFork:
    small = seat.losers & seat.led & TRUMPS & PLAIN
    single, split = lowest(small.unpaired), lowest(small.pairs)
    return Fork(single, split, single.cards.once > split.cards.once)
