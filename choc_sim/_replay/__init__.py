"""Tells one game of a stored run, turn by turn."""
