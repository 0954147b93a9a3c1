"""The rule options as the flags that kernels take; the standard rules are 0."""

from baopen.rules import Rules, checked_rules

TWOS_JOIN_NO_TRACTOR = 1
DRAWN_JOKERS_LOWEST = 2
BURIED_TRUMP_POINTS_VOID = 4
HALF_SLAM_NEEDS_LAST_TRICK = 8
SPECIAL_SCORES_SUBTRACT_BID = 16


def options_of(rules: Rules | None) -> int:
    rules = checked_rules(rules)
    return (
        (TWOS_JOIN_NO_TRACTOR * (not rules.twos_in_tractors))
        | (DRAWN_JOKERS_LOWEST * (rules.drawn_joker_tractor == "lowest"))
        | (BURIED_TRUMP_POINTS_VOID * (not rules.buried_trump_points_count))
        | (HALF_SLAM_NEEDS_LAST_TRICK * rules.half_slam_needs_last_trick)
        | (SPECIAL_SCORES_SUBTRACT_BID * rules.special_scores_subtract_bid)
    )
