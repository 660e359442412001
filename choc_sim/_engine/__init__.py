"""Plays thousands of games in lockstep. It knows no files, no pandas and no particular bot."""
