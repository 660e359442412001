"""The game as data."""
