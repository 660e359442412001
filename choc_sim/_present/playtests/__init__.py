"""Real games against the lab's prediction: in words, as tables and as a page."""
