"""Searches for the smallest change of the rules that meets balance goals, and confirms it."""
