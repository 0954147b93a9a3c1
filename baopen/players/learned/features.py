"""The tables of each net: which facts are looked up together, and how many values of each are told apart.

A weights file names its tables, so one that is added here starts at zero and changes no stored player.
"""

from baopen.cards import SUITS
from baopen.players.learned.network import MOST_ROWS_A_SUM, Net, Stack

HAND_TABLES = (
    {"cards_left": 26, "point_race": 4},
    {"trumps": 15, "trump_pairs": 4, "top_trumps": 3},
    {"unseen_trumps": 28, "unseen_trump_pairs": 4},
    {"seat": 4, "trump_voids": 16},
    {"jokers": 9, "unseen_jokers": 9},
    {"high_trumps": 6, "unseen_high_trumps": 8, "trumps_over": 4},
    {"side_cards": 14, "side_losers": 7},
    {"side_suits": 4, "side_pairs": 3, "side_points": 7},
    {"trump_point_race": 4, "trump_points": 6, "unseen_trump_points": 7},
    {"declarer_trumps_played": 14, "declarer_voids": 4},
    {"buried_points": 13, "buried_trump_points": 2, "point_race": 4},
)
# A net in which this table is all zeros is from before the newer candidates, and is not offered them.
ENDING_TABLE = {"cards_left": 12, "unseen_trumps": 12, "trumps": 4}
OUTLOOK_TABLES = (
    ENDING_TABLE,
    {"trump_guards": 7, "trump_points": 5, "trump_point_pairs": 2, "trump_point_race": 4},
    {"declarer_sides_played": 14, "declarer_side_room": 10},
)

LEAD = Net()
lead_hand_rows = LEAD.add(
    *HAND_TABLES, {"unseen_side_points": 26}, {"seat": 4, "trump_pairless": 16}, *OUTLOOK_TABLES
)
lead_suit_rows = LEAD.add(
    {"is_trump": 2, "length": 10, "pairs": 3, "suit_masters": 3},
    {"is_trump": 2, "unseen_length": 20, "unseen_pairs": 4},
    {"seat": 4, "ruffers": 16, "is_trump": 2},
    {"seat": 4, "pairless": 16, "is_trump": 2},
    {"is_trump": 2, "unseen_points": 11, "suit_points": 5},
    {"declarer_played": 7, "voids": 16},
    {"is_trump": 2, "own_top": 27, "suit_over": 5},
    {"is_trump": 2, "opponent_room": 8, "declarer_signs": 4, "declarer_played": 5},
    {"seat": 4, "short_signs": 16, "throw_failed": 3},
)
lead_rows = LEAD.add(
    {"is_trump": 2, "shape": 6, "beaters": 8, "ruff_threat": 4},
    {"card": 30, "shape": 6},
    {"is_trump": 2, "points": 5, "point_beaters": 5, "ruff_threat": 4},
    {"is_trump": 2, "left": 6, "masters_left": 3, "breaks_pair": 2, "size": 3},
    {"size": 8, "lead_pairs": 4, "cards_after": 4},
    {"is_trump": 2, "shape": 6, "opponents_with_pairs": 4, "pairs_left": 3, "points_left": 3},
    {"is_trump": 2, "over_left": 6, "guards_left": 4, "points_left": 3, "cards_after": 5},
    {"is_trump": 2, "single_beaters": 4, "size": 6, "lead_pairs": 3, "ruff_threat": 4},
    {"is_trump": 2, "shape": 3, "cards_left": 9, "unseen_trumps": 9, "trumps": 4},
    {"is_trump": 2, "opponent_room": 5, "points": 3, "opponent_beaters": 3, "shape": 3, "seat": 4},
    {"is_trump": 2, "point_race": 4, "shape": 3, "beaters": 3, "side_losers": 5},
    {"is_trump": 2, "shape": 3, "declarer_side_room": 6, "cards_left": 9, "beaters": 2},
    {"is_trump": 2, "shape": 3, "side_cards": 5, "trumps_over": 3, "second_trumps_over": 4, "beaters": 2},
)
LEAD_HAND_TABLES, LEAD_SUIT_TABLES, LEAD_TABLES = LEAD.group_sizes

FOLLOW = Net()
follow_situation_rows = FOLLOW.add(
    *HAND_TABLES,
    {"seat": 4, "position": 3, "winner": 4, "ruffed": 2, "is_trump": 2},
    {"is_trump": 2, "led_shape": 4, "holding": 3, "opponents_to_come": 3},
    {"standing": 3, "table_points": 8, "table_trump_points": 3},
    {"standing": 3, "winner_beaters": 7, "ruff_threat": 4, "is_trump": 2},
    {"is_trump": 2, "unseen_length": 18, "declarer_played": 5},
    {"is_trump": 2, "unseen_points": 9, "suit_masters": 3, "suit_over": 3},
    {"winning_card": 30, "standing": 3},
    {"seat": 4, "voids": 16, "is_trump": 2},
    *OUTLOOK_TABLES,
    {"is_trump": 2, "length": 7, "pairs": 3, "suit_points": 5, "second_over": 3},
    {"is_trump": 2, "opponent_room": 6, "declarer_signs": 4, "standing": 3, "ruff_signs": 4},
)
follow_rows = FOLLOW.add(
    {"takes": 2, "trumping": 2, "beaters": 8, "standing": 3, "opponents_to_come": 3},
    {"takes": 2, "points": 5, "standing": 3, "winner_beaters": 3, "ruff_threat": 2},
    {"card": 30, "takes": 2, "holding": 3},
    {"takes": 2, "stake": 8, "spent_trump_points": 3, "trump_point_race": 4},
    {"trumping": 2, "spent_masters": 3, "spent_pairs": 3, "suits_left": 4},
    {"trumping": 2, "left": 6, "unseen_left": 8, "declarer_void": 2},
    {"trumping": 2, "masters_left": 3, "pairs_left": 3, "points_left": 5, "others_void": 3},
    {"takes": 2, "trumping": 2, "point_beaters": 6, "position": 3, "led_shape": 4},
    {"trumping": 2, "over_left": 7, "cards_after": 7, "takes": 2, "left": 3},
    {"trumping": 2, "guards_left": 4, "points_left": 4, "opponent_room_there": 5, "points": 3},
    {"spent_trumps": 4, "spent_side_masters": 2, "side_losers_left": 6, "takes": 2, "holding": 3},
    {"takes": 2, "trumping": 2, "cards_after": 8, "unseen_trumps": 9, "trumps_left": 4},
    {"takes": 2, "points": 3, "opponent_room": 5, "standing": 3, "opponent_beaters": 3, "partner_beaters": 3},
    {"takes": 2, "seat": 4, "winner": 4, "position": 3, "trumping": 2, "stake": 3},
    {"takes": 2, "trumping": 2, "declarer_side_room": 6, "cards_after": 8, "points": 2},
    {"takes": 2, "trumping": 2, "spent_pairs": 3, "pairs_left": 3, "cards_after": 8, "unseen_trump_pairs": 3},
)
FOLLOW_SITUATION_TABLES, FOLLOW_TABLES = FOLLOW.group_sizes

STRENGTH = (
    {"trumps": 26, "trump_pairs": 7},
    {"big_jokers": 3, "little_jokers": 3, "trump_twos": 3},
    {"side_twos": 7, "side_two_pairs": 3, "trump_aces": 3},
    {"trump_points": 11, "trump_links": 4},
    {"side_aces": 7, "side_pairs": 8},
    {"side_tens": 14, "side_links": 3},
    {"shortest_side": 9, "longest_side": 14},
    {"top_trumps": 12, "trumps_in_fours": 7, "side_losers": 6},
)
DECLARE = Net()
strength_rows = DECLARE.add(*STRENGTH)
kept_rows = DECLARE.add(
    {"is_trump": 2, "high": 256},
    {"is_trump": 2, "middle": 256},
    {"is_trump": 2, "low": 256},
    {"is_trump": 2, "length": 16, "buried": 9},
    {"is_trump": 2, "singles_below_king": 7, "pairs": 5, "aces": 3},
    {"is_trump": 2, "buried_points": 9, "points": 7},
    {"is_trump": 2, "links": 3, "pairs": 5},
    {"is_trump": 2, "kept_point_cards": 27, "buried_points": 7},
    {"is_trump": 2, "losers": 8, "winners": 6, "points": 4},
)
pointless_bury_rows = DECLARE.add({"big_jokers": 3, "side_aces": 7})
STRENGTH_TABLES, KEPT_TABLES, POINTLESS_BURY_TABLES = DECLARE.group_sizes

TRUMP = Net()
trump_rows = TRUMP.add(*STRENGTH)

# The most rows that make one value: a hand's worth takes those of each suit.
MOST_ROWS = max(STRENGTH_TABLES + len(SUITS) * KEPT_TABLES, sum(LEAD.group_sizes), sum(FOLLOW.group_sizes))
assert MOST_ROWS <= MOST_ROWS_A_SUM, "their sum could overflow 16 bits"
LONGEST_ROW_LIST = MOST_ROWS + 2

NETS = {
    "declarer_lead": LEAD,
    "declarer_follow": FOLLOW,
    "defender_lead": LEAD,
    "defender_follow": FOLLOW,
    "bury": DECLARE,
    "worth": DECLARE,
    "trump": TRUMP,
}
PLAYING = Stack(NETS, MOST_ROWS)
NET_ROWS = PLAYING.net_rows
FIRST_LEAD_ROW = NET_ROWS["declarer_lead"].start
FIRST_FOLLOW_ROW = NET_ROWS["declarer_follow"].start
DEFENDER_ROWS_AFTER = NET_ROWS["defender_lead"].start - FIRST_LEAD_ROW
FIRST_BURY_ROW = NET_ROWS["bury"].start
FIRST_WORTH_ROW = NET_ROWS["worth"].start
FIRST_TRUMP_ROW = NET_ROWS["trump"].start
