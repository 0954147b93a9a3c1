"""Guessing the cards that a seat cannot see.

`certain` retraces the plays and finds what they prove. `odds` finds what the plays and the calls suggest, by
nets whose inputs are in `features`. `guesser` constructs one deal that fits, and `chain` walks from it to
likely ones.

Seats count from the declarer, and cards are laid out for the trump. A *pile* is a seat's hand or the bury.
"""
