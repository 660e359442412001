"""The studio: a local page on which rules are edited, measured and played. See `session.py`."""
