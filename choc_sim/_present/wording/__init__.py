"""Puts a run's facts into words.

A field of a message is a name, a number, a list or a phrase that could stand on its own. Wherever
the grammar of the sentence changes, it is another message.
"""
