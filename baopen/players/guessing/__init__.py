"""Guessing the cards that a seat cannot see.

`certain` finds what the plays prove, and one deal that fits them. `odds` finds what the plays and the calls
suggest, by nets whose inputs are in `features`. `guesser` walks from that one deal to likely ones.

Seats count from the declarer, and cards are laid out for the trump. A *pile* is a seat's hand or the bury.
"""
