"""Environments for reinforcement learning, and the way back from a policy to a strategy."""
