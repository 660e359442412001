"""Says a set of rules back to its designer, with whatever looks odd in them."""
