"""The `compare` command: did the second version of a game help?"""
