"""The tables of the nets for trump, bury and worth: which facts are looked up together, and how finely.

A weights file names its tables, so one that is added here starts at zero and changes no stored player.
"""

from baopen.cards import SUITS
from baopen.players.learned.network import Net, Stack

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

DECLARING_NETS = {"bury": DECLARE, "worth": DECLARE, "trump": TRUMP}
FIRST_BURY_ROW, FIRST_WORTH_ROW, FIRST_TRUMP_ROW = (
    rows.start for rows in Stack(DECLARING_NETS).net_rows.values()
)
# A hand's worth takes the rows of each suit. The head comes first, and END last.
LONGEST_ROW_LIST = STRENGTH_TABLES + len(SUITS) * KEPT_TABLES + 2
