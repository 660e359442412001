"""Rules kept in spreadsheets. Start with `layouts.py`, which lists every sheet and column."""

TABLES = ("series", "characters", "cards", "tokens")
"""Those that a TOML rules file may take from another file."""
