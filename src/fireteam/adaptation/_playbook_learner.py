"""The learner that calls a playbook's plays."""

import math
from numbers import Real
from pathlib import Path
from typing import Annotated, Literal

import numpy as np
import pydantic

from fireteam._errors import InputError, quote, require_type
from fireteam.adaptation._draws import draws
from fireteam.adaptation._learner import checked_result
from fireteam.adaptation._play_beliefs import PlayBeliefs
from fireteam.adaptation._shares import require_whole
from fireteam.storage._files import PathLike, parse_stored, read_text, write_text
from fireteam.storage._settings import Number, Settings, setting, validate
from fireteam.trees._playbook import Play, Playbook

_FORMAT = 1
# A play's confidence bound lies this many standard deviations out, give or take the jitter.
_OPTIMISM, _JITTER = 0.9, 0.2
# With no target the learner aims above any win rate, so that the best play is the nearest.
_OUT_OF_REACH = 10
# Each win by which the learner trails its target raises its aim by this much, up to this many wins.
_CORRECTION, _MOST_OWED = 0.3, 4
# At this many calls the learner forgets the older half, which keeps its file small.
_MOST_CALLS = 1000


class PlaybookSettings(Settings):
    target_share: Number | None = setting(None, "the share of the rounds to aim for", 0, 1)
    variety: Number = setting(0, "the win rate to give up rather than repeat one play", 0, 1)


class _Call(pydantic.BaseModel):
    """A play that was called in a state. It has no result until its round ends."""

    state: str
    play: str
    result: Annotated[float, pydantic.Field(ge=0, le=1, strict=True)] | None


class _Stored(pydantic.BaseModel, strict=True):
    format: pydantic.PositiveInt
    learner: Literal["playbook"]
    decisions: Annotated[int, pydantic.Field(ge=0, le=10**15)]
    owed: Annotated[float, pydantic.Field(ge=-_MOST_OWED, le=_MOST_OWED)]
    calls: list[_Call]


class PlaybookLearner:
    """Chooses a play for each round, or for each state of a round, and learns from the results.

    It starts from the playbook's table of wins, so the result of one play also tells it about the
    others. It calls the play with the highest upper confidence bound, and expects that the
    opponent may change. A call that raises `InputError` changes nothing.

    Args:
        playbook: The plays.
        seed: Fixes all of its choices.
        target_share: The share of the rounds to aim for, in place of as many as it can win.
        variety: From 0 to 1. A play that was called in every recent round is rated as if its win
            rate were this much further from the aim.

    Raises:
        InputError: A setting is out of range.

    Example:
        >>> from fireteam.trees import Language, Team
        >>> language = Language("duel", actions=["wait"], conditions=["hurt"])
        >>> team = Team.parse("def every_agent(): return wait", language)
        >>> playbook = Playbook([
        ...     Play("rush", team, wins={"sniper": 0.9, "brawler": 0.3}),
        ...     Play("ambush", team, wins={"sniper": 0.1, "brawler": 0.7}),
        ... ])
        >>> learner = PlaybookLearner(playbook)
        >>> learner.choose().name
        'rush'
        >>> learner.end_round(0)
        >>> {name: round(rate, 2) for name, rate in learner.win_rates().items()}
        {'rush': 0.26, 'ambush': 0.62}
        >>> learner.save("player.json")
        >>> later = PlaybookLearner(playbook)
        >>> later.restore("player.json")
        >>> later.choose().name
        'ambush'
    """

    def __init__(
        self,
        playbook: Playbook,
        *,
        seed: int = 0,
        target_share: float | None = None,
        variety: float = 0,
    ) -> None:
        require_type(playbook, Playbook, "Playbook.load")
        self.playbook, self._seed = playbook, require_whole("seed", seed, 2**64)
        given = {"target_share": target_share, "variety": variety}
        self._settings = validate(PlaybookSettings, given, None)
        self._places = {play.name: place for place, play in enumerate(playbook.plays)}
        # These count the calls so far, and the wins by which the learner trails its target.
        self._decisions, self._owed = 0, 0.0
        # These hold the calls of finished rounds, and each state's current call and beliefs.
        self._calls: list[_Call] = []
        self._playing: dict[str, _Call] = {}
        self._beliefs: dict[str, PlayBeliefs] = {}

    def choose(self, state: str = "") -> Play:
        """Give the play for this round. Asking again before the round ends gives the same play.

        Args:
            state: Any name for a situation that may want its own play, such as a map, or who
                has the flag. A round may pass through several, and each is learned apart.

        Returns:
            The play, whose `team` the agents are to follow.

        Raises:
            InputError: The state is not text.
        """
        beliefs = self._beliefs_in(state)
        if state not in self._playing:
            self._decisions += 1
            best = self.playbook.plays[self._best(beliefs)]
            self._playing[state] = _Call(state=state, play=best.name, result=None)
        return self.playbook.plays[self._places[self._playing[state].play]]

    def end_round(self, result: float) -> None:
        """Credit the result to every play that was chosen in this round, and begin the next.

        Args:
            result: 1 or True for a win, 0 or False for a loss, or any grade in between. If the
                playbook has a `score_range`, give the game's score instead.

        Raises:
            InputError: The result is out of range, or no play was chosen.
        """
        grade = graded(self.playbook, result)
        if not self._playing:
            raise InputError("no play was chosen in this round; call choose first")
        for call in self._playing.values():
            call.result = grade
            self._learn(call)
        self._playing = {}
        if (target := self._settings.target_share) is not None:
            self._owed = min(max(self._owed + target - grade, -_MOST_OWED), _MOST_OWED)
        if len(self._calls) >= _MOST_CALLS:
            self._replay(self._calls[-_MOST_CALLS // 2 :])

    def win_rates(self, state: str = "") -> dict[str, float]:
        """What it now expects of each play, against the present opponent.

        Args:
            state: The situation, as `choose` was told it.

        Returns:
            The expected result, from 0 to 1, by the play's name.

        Raises:
            InputError: The state is not text.
        """
        rates = np.clip(self._beliefs_in(state).rates, 0, 1)
        return dict(zip(self._places, rates.tolist(), strict=True))

    def save(self, path: PathLike) -> None:
        """Write its recent rounds as JSON, which `restore` and each runtime read.

        Args:
            path: The file, which is replaced in one step.

        Raises:
            OSError: The file cannot be written.
        """
        calls = [*self._calls, *self._playing.values()]
        stored = _Stored(
            format=_FORMAT,
            learner="playbook",
            decisions=self._decisions,
            owed=self._owed,
            calls=calls,
        )
        write_text(Path(path), stored.model_dump_json() + "\n")

    def restore(self, path: PathLike) -> None:
        """Go on from where a saved learner was, with this one's playbook and settings.

        Args:
            path: What `save` wrote. Rounds of a play that the playbook now lacks are left out.

        Raises:
            InputError: The file is missing, damaged or from a later release.
        """
        damaged = InputError(f"{path}: this is not a saved playbook learner, or it is damaged")
        stored = parse_stored(read_text(Path(path)), _Stored, _FORMAT, path, damaged)
        self._decisions, self._owed = stored.decisions, stored.owed
        self._replay([call for call in stored.calls if call.play in self._places])

    def _best(self, beliefs: PlayBeliefs) -> int:
        target, variety = self._settings.target_share, self._settings.variety
        aim = _OUT_OF_REACH if target is None else target + _CORRECTION * self._owed
        optimism = _OPTIMISM + _JITTER * draws(self._seed, self._decisions, len(self._places))
        doubt = optimism * np.sqrt(beliefs.covariance.diagonal())
        return int(np.argmax(doubt - abs(beliefs.rates - aim) - variety * beliefs.recent_shares))

    def _beliefs_in(self, state: str) -> PlayBeliefs:
        if not isinstance(state, str):
            raise InputError(f"state: should be a name, not {quote(state)}")
        if state not in self._beliefs:
            self._beliefs[state] = PlayBeliefs(self.playbook)
        return self._beliefs[state]

    def _learn(self, call: _Call) -> None:
        if call.result is None:
            self._playing[call.state] = call
        else:
            self._calls.append(call)
            self._beliefs_in(call.state).learn(self._places[call.play], call.result)

    def _replay(self, calls: list[_Call]) -> None:
        """Rebuild the beliefs from the calls, so a saved learner outlives edits to its plays."""
        self._calls, self._playing, self._beliefs = [], {}, {}
        for call in calls:
            self._learn(call)


def graded(playbook: Playbook, result: float) -> float:
    """Return a round's result from 0 to 1, which is a score's place in any `score_range`."""
    if not playbook.score_range:
        return checked_result(result)
    if not isinstance(result, Real | np.bool_) or math.isnan(result):
        raise InputError(f"result: should be the game's score, not {quote(result)}")
    low, high = playbook.score_range
    return min(max((float(result) - low) / (high - low), 0.0), 1.0)
