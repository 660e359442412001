"""From an experiment to stored games: bots, plans, workers and the store."""
