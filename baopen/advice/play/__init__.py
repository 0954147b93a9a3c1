"""Advice on the play of the cards.

`advise` asks the question. `evaluator` races the plays and measures the best on fresh deals, `reasons` puts
those figures into phrases, and `counter` keeps the count of the cards.
"""
