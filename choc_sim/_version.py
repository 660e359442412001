"""Version numbers."""

__version__ = "1.1.0"

# Rises whenever the same rules, bots and seed give other tallies, so stored ones are not reused.
ENGINE_VERSION = 1
