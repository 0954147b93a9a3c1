"""Dealing and playing many deals at once, and tallying them."""
