"""Learning a player by self-play."""
