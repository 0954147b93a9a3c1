"""Which trump, and which 8 cards?

`advise` reads the question and writes the answer. `candidates` makes buries and models their scores, `search`
plays them out and narrows them down, and `reasons` describes the measured buries.
"""
