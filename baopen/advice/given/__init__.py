"""Dealing for facts that the user gives about unseen cards.

`ways` counts the deals within some bounds and draws among them evenly, and `demands` turns facts into such
bounds. `before_play` and `during_play` join those to the two sources of deals.
"""
