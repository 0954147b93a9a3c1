"""Guessing the cards that a seat cannot see.

`history` retraces the plays, `certain` finds what they prove, and `odds` evaluates what they suggest.
`calls` evaluates the defenders' calls, and `declarers_cards` the declarer's hand and bury as a whole.
`first_deal` constructs one deal that fits, `chain` walks from it to likely ones, and `guesser` joins them.

Seats count from the declarer, and cards are laid out for the trump. A *pile* is a seat's hand or the bury.
"""
