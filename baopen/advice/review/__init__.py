"""Reviewing a played deal: bad luck, or bad play?

`deal` goes through one seat's decisions, `judging` evaluates each from what the seat knew, `result` holds the
verdict, and `totals` adds up many reviews.
"""
