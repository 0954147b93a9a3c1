"""Which trump, and which 8 cards?

`advise` reads the `question` and runs the `search`, which picks among `candidates` by a `model` of their
scores that learns from each `race`. Fresh deals then give the `figures`, and those the `reasons`.
"""
