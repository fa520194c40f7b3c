"""Joins the learners to capture the flag: scenarios, commanders and matches."""
