"""The engine in the words of the game: auction, play, view and record, which `game.Game` joins."""
