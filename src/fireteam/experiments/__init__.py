"""Joins the learning methods to the games: scenarios, runs, evaluations and matches."""
