"""The tables of the nets that training makes for card play.

A table looks some facts up together, and tells so many values of each apart. A weights file names its own
tables, so a change here leaves stored players as they are. A table on a candidate costs several times as
much as one on the situation, since it is looked up for each.
"""

from baopen.compiler.rows import FactTable

HAND = (
    {"cards_left": 26, "point_race": 4},
    {"trumps": 15, "trump_pairs": 4, "top_trumps": 3},
    {"unseen_trumps": 28, "unseen_trump_pairs": 4},
    {"jokers": 9, "unseen_jokers": 9},
    {"high_trumps": 6, "unseen_high_trumps": 8, "trumps_over": 4},
    {"side_suits": 4, "side_pairs": 3, "side_points": 7},
    {"trump_point_race": 4, "trump_points": 6, "unseen_trump_points": 7},
)
SIDE_CARDS = {"side_cards": 14, "side_losers": 7}
BURY = {"buried_points": 13, "buried_trump_points": 2, "point_race": 4}
DECLARERS_SUITS = {
    "declarer_suits_shown": 4,
    "declarer_suits_led": 4,
    "declarer_signs_in_trumps": 4,
    "race": 4,
}

LEAD = (
    *HAND,
    SIDE_CARDS,
    {"seat": 4, "trump_voids": 16},
    {"unseen_side_points": 26},
    # The suit
    {"is_trump": 2, "length": 10, "pairs": 3, "suit_masters": 3},
    {"is_trump": 2, "unseen_length": 20, "unseen_pairs": 4},
    {"seat": 4, "ruffers": 16, "is_trump": 2},
    {"seat": 4, "pairless": 16, "is_trump": 2},
    {"is_trump": 2, "unseen_points": 11, "suit_points": 5},
    {"is_trump": 2, "own_top": 27, "suit_over": 5},
    {"is_trump": 2, "opponent_room": 8, "declarer_signs": 4, "declarer_played": 5},
    # The candidate
    {"is_trump": 2, "shape": 6, "beaters": 8, "ruff_threat": 4},
    {"card": 30, "shape": 6},
    {"is_trump": 2, "points": 5, "point_beaters": 5, "ruff_threat": 4},
    {"is_trump": 2, "left": 6, "masters_left": 3, "breaks_pair": 2, "size": 3},
    {"size": 8, "lead_pairs": 4, "cards_after": 4},
    {"is_trump": 2, "shape": 6, "opponents_with_pairs": 4, "pairs_left": 3, "points_left": 3},
    {"is_trump": 2, "shape": 3, "cards_left": 9, "unseen_trumps": 9, "trumps": 4},
    {"is_trump": 2, "opponent_room": 5, "points": 3, "opponent_beaters": 3, "shape": 3, "seat": 4},
    {"is_trump": 2, "shape": 3, "side_cards": 5, "trumps_over": 3, "second_trumps_over": 4, "beaters": 2},
)
DECLARER_LEAD = (
    *LEAD,
    BURY,
    {"cards_left": 12, "unseen_trumps": 12, "trumps": 4},
    {"trump_guards": 7, "trump_points": 5, "trump_point_pairs": 2, "trump_point_race": 4},
    {"is_trump": 2, "point_race": 4, "shape": 3, "beaters": 3, "side_losers": 5},
    {"is_trump": 2, "trump_control": 6, "buried_tens": 5, "side_losers_left": 4, "unseen_side_pairs": 3},
)
DEFENDER_LEAD = (
    *LEAD,
    DECLARERS_SUITS,
    {"declarer_trumps_played": 14, "declarer_voids": 4, "last_trick": 3},
    {"declarer_high_trumps_played": 8, "declarer_trump_pairs_played": 4, "declarer_trump_points_played": 5},
    {"seat": 4, "trump_pairless": 16},
    {"declarer_sides_played": 14, "declarer_side_room": 10},
    {"declarer_played": 7, "voids": 16},
    {"is_trump": 2, "declarer_lowest": 13, "declarer_played": 4, "declarer_aces": 3, "declarer_lacks": 2},
    {"declarer_played": 4, "declarer_elsewhere": 10, "declarer_signs_in_trumps": 4, "unseen_aces": 3},
    {"is_trump": 2, "led_last": 2, "defenders_led": 2, "short_signs": 16, "declarer_points": 3},
    {"is_trump": 2, "declarer_pairs": 3, "declarer_played": 6, "declarer_signs": 4, "declarer_lacks": 2},
    {"single_beaters": 4, "beaters": 4, "shape": 6, "voids": 16},
    {"is_trump": 2, "shape": 3, "declarer_side_room": 6, "cards_left": 9, "beaters": 2},
    {"is_trump": 2, "race": 4, "shape": 3, "beaters": 3, "points": 3, "declarer_lacks": 2, "seat": 4},
)

FOLLOW = (
    *HAND,
    {"seat": 4, "position": 3, "winner": 4, "ruffed": 2, "is_trump": 2},
    {"is_trump": 2, "led_shape": 4, "holding": 3, "opponents_to_come": 3},
    {"standing": 3, "table_points": 8, "table_trump_points": 3},
    {"standing": 3, "winner_beaters": 7, "ruff_threat": 4, "is_trump": 2},
    # The candidate
    {"takes": 2, "trumping": 2, "beaters": 8, "standing": 3, "opponents_to_come": 3},
    {"takes": 2, "points": 5, "standing": 3, "winner_beaters": 3, "ruff_threat": 2},
    {"card": 30, "takes": 2, "holding": 3},
    {"takes": 2, "stake": 8, "spent_trump_points": 3, "trump_point_race": 4},
    {"trumping": 2, "spent_masters": 3, "spent_pairs": 3, "suits_left": 4},
    {"trumping": 2, "masters_left": 3, "pairs_left": 3, "points_left": 5, "others_void": 3},
    {"bad_manners": 5, "trumping": 2, "takes": 2, "over_left": 5, "left": 4, "race": 4},
)
UNSEEN_POINTS = {"is_trump": 2, "unseen_points": 9, "suit_masters": 3, "suit_over": 3}
POINT_BEATERS = {"takes": 2, "trumping": 2, "point_beaters": 6, "position": 3, "led_shape": 4}
SUIT_LEFT = {"trumping": 2, "left": 6, "unseen_left": 8, "declarer_void": 2}
DECLARER_FOLLOW = (
    *FOLLOW,
    SIDE_CARDS,
    BURY,
    UNSEEN_POINTS,
    {"seat": 4, "trump_voids": 16},
    POINT_BEATERS,
    SUIT_LEFT,
    {"spent_trumps": 4, "spent_side_masters": 2, "side_losers_left": 6, "takes": 2, "holding": 3},
    {"takes": 2, "seat": 4, "winner": 4, "position": 3, "trumping": 2, "stake": 3},
    {"takes": 2, "trumping": 2, "trump_control": 6, "buried_tens": 4, "cards_after": 6},
)
DEFENDING = (
    *FOLLOW,
    DECLARERS_SUITS,
    {"winning_card": 30, "standing": 3},
    {"seat": 4, "voids": 16, "is_trump": 2},
    {"is_trump": 2, "opponent_room": 6, "declarer_signs": 4, "standing": 3, "ruff_signs": 4},
    {"trumping": 2, "guards_left": 4, "points_left": 4, "opponent_room_there": 5, "points": 3},
    {"takes": 2, "points": 3, "opponent_room": 5, "standing": 3, "opponent_beaters": 3, "partner_beaters": 3},
)
DEFENDER_FOLLOW = (
    *DEFENDING,
    UNSEEN_POINTS,
    {"is_trump": 2, "unseen_length": 18, "declarer_played": 5},
    {"is_trump": 2, "declarer_lowest": 13, "declarer_played": 4, "standing": 3},
    POINT_BEATERS,
)
DEFENDER_DISCARD = (
    *DEFENDING,
    SIDE_CARDS,
    {"declarer_sides_played": 14, "declarer_side_room": 10},
    SUIT_LEFT,
    {"trumping": 2, "over_left": 7, "cards_after": 7, "takes": 2, "left": 3},
    {"takes": 2, "trumping": 2, "spent_pairs": 3, "pairs_left": 3, "cards_after": 8, "unseen_trump_pairs": 3},
    {
        "declarer_there": 4,
        "declarer_played_there": 5,
        "spent_masters": 2,
        "spent_pairs": 2,
        "masters_left": 2,
    },
    {"guarded_suits": 4, "point_race": 4, "cards_after": 9, "points": 4},
)

PLAY_TABLES: dict[str, tuple[FactTable, ...]] = {
    "declarer_lead": DECLARER_LEAD,
    "declarer_follow": DECLARER_FOLLOW,
    "defender_lead": DEFENDER_LEAD,
    "defender_follow": DEFENDER_FOLLOW,
    "defender_discard": DEFENDER_DISCARD,
}
