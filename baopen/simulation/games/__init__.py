"""Whole games: auctions, rotation and running accounts."""
