"""What `init` gives a designer to start from."""
