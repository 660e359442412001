"""What a run hands to its user: the `Results` object, its files and its summary."""
