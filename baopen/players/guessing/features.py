"""The tables of the nets that guess. They value a card in a pile, a suit's length, and the declarer's cards.

Besides the rows for the card or the length itself, each of the seat's past turns adds rows, which say how
that card or length would have looked beside the play that was made.
"""

from baopen.cards import HAND_SIZE
from baopen.players.learned.network import MOST_ROWS_A_SUM, Net, Stack

CARD = Net()
card_rows = CARD.add(
    {"side": 3, "card": 30, "copy": 3},
    {"side": 3, "kind": 8, "paired": 2, "reached": 11},
    {"kind": 8, "paired": 2, "refused": 10},
    {"pile": 5, "kind": 8, "stage": 6},
    {"side": 3, "kind": 8, "played_in_suit": 8},
    {"side": 3, "kind": 8, "played_lower": 3, "played_higher": 3},
    {"side": 3, "kind": 8, "over": 4, "paired": 2},
)
follow_rows = CARD.add(
    {"declares": 2, "standing": 4, "takes": 2, "play_points": 2, "points": 2, "relation": 5, "copy_then": 3},
    {"declares": 2, "would_take": 3, "takes": 2, "stake": 3, "led_pairs": 2, "copy_then": 3, "holding": 3},
    {"kind": 8, "play_kind": 8, "takes": 2, "is_lower": 2, "off_suit": 2},
)
lead_rows = CARD.add(
    {"declares": 2, "relation": 5, "over_then": 3, "copy_then": 3, "play_shape": 3, "play_over": 2},
    {"declares": 2, "kind": 8, "copy_then": 3, "ruffed": 2, "play_is_trump": 2, "stage_then": 2},
)

LENGTH = Net()
length_rows = LENGTH.add(
    {"declares": 2, "is_trump": 2, "first_length": 22},
    {"declares": 2, "is_trump": 2, "length": 10, "stage": 6},
    {"declares": 2, "is_trump": 2, "first_length_in_twos": 9, "reached": 11},
    {"is_trump": 2, "first_length_in_twos": 9, "refused": 10},
)
use_rows = LENGTH.add({"declares": 2, "use": 5, "takes": 2, "play_class": 3, "left_then": 6, "is_trump": 2})
bury_rows = LENGTH.add(
    {"is_trump": 2, "buried": 9, "first_length": 12}, {"is_trump": 2, "buried": 9, "stage": 6}
)

DECLARER = Net()
declarer_rows = DECLARER.add(
    {"reached": 11, "first_trumps": 22},
    {"reached": 11, "first_trump_pairs": 6, "first_jokers": 5},
    {"first_top_trumps": 9, "first_trump_points": 9, "race": 5},
    {"buried_points": 12, "first_side_losers": 7, "race": 5},
    {"buried_points": 3, "reached": 11, "first_side_losers": 5, "first_jokers": 4},
    {"buried_points": 9, "first_side_points": 9, "stage": 7},
    {"buried_winners": 3, "buried_pairs": 4, "first_side_suits": 4, "first_side_losers": 6},
    {"first_side_pairs": 6, "first_side_losers": 8, "stage": 7},
    {"side_losers": 5, "losing_pairs": 3, "race": 5, "cards_left": 13},
    {"side_losers": 4, "side_winners": 4, "last_lead": 5, "led_several": 2, "led_this_trick": 2},
    {"trumps": 8, "their_trumps": 8, "last_lead": 5, "led_this_trick": 2},
    {"winning_trumps": 4, "trump_points": 5, "losing_points": 4, "race": 5},
    {"buried_points": 3, "trumps": 4, "race": 5, "cards_left": 13},
    {"trump_points": 4, "trumps": 8, "their_trumps": 8, "race": 3},
)

MOST_ROWS = max(net.group_sizes[0] + HAND_SIZE * max(net.group_sizes[1:]) for net in (CARD, LENGTH))
assert MOST_ROWS <= MOST_ROWS_A_SUM, "their sum could overflow 16 bits"
LONGEST_ROW_LIST = MOST_ROWS + 2

GUESSING = Stack({"card_odds": CARD, "length_odds": LENGTH, "declarer_odds": DECLARER}, MOST_ROWS)
FIRST_CARD_ROW, FIRST_LENGTH_ROW, FIRST_DECLARER_ROW = (rows.start for rows in GUESSING.net_rows.values())
