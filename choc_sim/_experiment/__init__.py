"""From what a user asks for to the exact list of what must be played."""
