"""How a game is played, written once for every machine. Start at `turn`."""
