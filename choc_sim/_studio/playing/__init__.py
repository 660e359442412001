"""A game between a person and bots. Start with `match.py`."""
