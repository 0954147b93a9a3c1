"""Choosing a play by trying several on guessed deals.

`plays` lists the plays worth trying, and `race` plays them out, within a budget, to find the best.
Seats count from the declarer, and cards are laid out for the trump.
"""
