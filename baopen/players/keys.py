"""The key from which a player draws its random numbers."""

WORD = (1 << 64) - 1
MODULUS = (1 << 61) - 1
PRIME_1, PRIME_2, PRIME_5 = 11400714785074694791, 14029467366897019727, 2870177450012600261  # of xxHash
LENGTH_MARK = PRIME_5 ^ 3527539


def key_of_numbers(*numbers: int) -> int:
    """What `hash(numbers)` gives in a 64-bit CPython, and so the same in a browser, which has 32 bits."""
    state = PRIME_5
    for number in map(int, numbers):
        hashed = number % MODULUS if number >= 0 else -(-number % MODULUS)
        state = (state + (-2 if hashed == -1 else hashed) * PRIME_2) & WORD
        state = (state << 31 | state >> 33) * PRIME_1 & WORD
    state = (state + (len(numbers) ^ LENGTH_MARK)) & WORD
    return state - (state >> 63 << 64)
