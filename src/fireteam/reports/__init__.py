"""Pages that need no network: replays of games, and reports on folders of results."""
