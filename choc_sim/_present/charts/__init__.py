"""Kinds of chart. They take names and numbers, and know nothing of the game."""
