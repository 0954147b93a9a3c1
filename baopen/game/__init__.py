"""The engine in the words of the game: auction, deal, view and record."""
