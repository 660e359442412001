"""The language of abilities: from a sentence's words to what it means."""
