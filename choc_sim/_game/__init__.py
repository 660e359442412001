"""The game itself: its rules as data, the dice, and what is counted about it."""
