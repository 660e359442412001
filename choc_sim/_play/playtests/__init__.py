"""Games that people played: their log, and the lab's games of the same line-ups."""
