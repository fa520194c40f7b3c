"""Evolving teams for a game in any language, which a `game.toml` describes."""

from fireteam.bridge._copy import GameError
from fireteam.bridge._scenario import ExternalGame

__all__ = ["ExternalGame", "GameError"]
