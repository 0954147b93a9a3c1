"""Advice on the play of the cards.

`advise` asks the question. `evaluator` races the plays and measures the best on fresh deals, `purposes`
classifies what a play is for, and `reasons` puts the figures into phrases and counts the cards.
"""
