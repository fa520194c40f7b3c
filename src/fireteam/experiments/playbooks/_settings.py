"""How the rounds of a playbook are played."""

from fireteam.adaptation._playbook_learner import PlaybookSettings
from fireteam.storage._settings import Integer, setting


class RoundSettings(PlaybookSettings):
    rounds: Integer = setting(120, "in a run", 1, 100_000)
    runs: Integer = setting(10, "each with a new learner", 1, 10_000)
    change_every: Integer = setting(30, "rounds before the next opponent takes over", 1, 100_000)
    by_state: bool = setting(False, "at flags, choose again whenever a flag changes hands")
