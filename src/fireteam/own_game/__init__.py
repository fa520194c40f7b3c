"""Evolving teams for any game that Python can play."""

from fireteam.own_game._answers import PlayError
from fireteam.own_game._evolution import Evolution
from fireteam.own_game._game import OwnGame

__all__ = ["Evolution", "OwnGame", "PlayError"]
