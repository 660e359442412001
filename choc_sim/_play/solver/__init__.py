"""Duels without cards, solved exactly."""
