"""Gets a plan played: work units, workers and the store."""
