"""The built-in bots, one to a file. Only the expert and the challenger use private code.

Stored games know a built-in bot by its `PLAY_VERSION`. Raise it whenever the bot would play the
same seed otherwise, so that its old games are played anew and never pooled with the new ones. A bot
whose play changes at some tables alone defines `play_version(rules, players)` and raises that.
"""
