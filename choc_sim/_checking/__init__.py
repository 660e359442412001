"""The `check` command: what a file means, and what in it may be unmeant."""
