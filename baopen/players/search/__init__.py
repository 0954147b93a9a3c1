"""Choosing a play by trying several on guessed deals.

`plays` lists what is worth trying, `lines` plays it out, and `race` spends a budget on finding the best.
Seats count from the declarer, and cards are laid out for the trump.
"""
