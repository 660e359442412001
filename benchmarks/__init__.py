"""Speed, memory and strength, each beside its target. Run with `make bench`."""
