"""Searches over teams of trees. A search asks for games, and is told how they went."""
