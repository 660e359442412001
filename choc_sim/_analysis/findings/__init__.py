"""What a run shows, in plain sentences."""
