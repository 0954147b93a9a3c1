"""The rules of play once more, slowly and obviously, to check the engine against.

Cards are lists of names such as "SA" and "BJ". Nothing in this package imports baopen.
"""
