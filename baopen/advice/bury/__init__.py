"""Which trump, and which 8 cards?

`advise` reads the question and runs the `search`, which picks among `candidates` by a `model` of their
scores. The `evaluator` plays them, for the model and then for the figures, which give the `reasons`.
"""
