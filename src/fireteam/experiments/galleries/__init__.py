"""Galleries: strong teams that play differently, tiers of difficulty, and a proposed playbook."""
