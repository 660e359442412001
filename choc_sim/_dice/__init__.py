"""Five dice, solved exactly."""
