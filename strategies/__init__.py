"""The built-in bots, one to a file. They use the public API alone, as a user's bot does."""
