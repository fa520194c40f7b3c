"""Evolving both sides, each against the other's hall of fame."""
