"""Finds bots by name or file, and carries them to where they play."""
