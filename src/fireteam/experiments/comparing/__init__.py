"""Comparing teams on the same unseen games, or folders of `adapt` run by run."""
