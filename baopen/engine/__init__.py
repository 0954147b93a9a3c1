"""Numba kernels for the cards, the rules of play and the score."""
