"""Searches over teams of trees, given any function that scores teams."""
