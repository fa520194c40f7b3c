"""The messages between fireteam and a game, which docs/reference/protocol.md describes."""

import json
from collections.abc import Iterator
from typing import Annotated, Any, Literal, NamedTuple, TypeVar

import pydantic

from fireteam._errors import count, quote
from fireteam.bridge._process import GameFaultError, GameReportedError
from fireteam.runs._game import FIGURE_NAMES
from fireteam.trees import Language, Team
from fireteam.trees._memory import memory_nodes, parts_of
from fireteam.trees._nodes import Operation

VERSION = 1
# Squares and sums of such numbers stay finite.
_LARGEST = 1e100
_MAX_MEASURES = 100
_SHOWN_CHARACTERS = 200

_Figure = Annotated[float, pydantic.Field(ge=-_LARGEST, le=_LARGEST)]


class Request(NamedTuple):
    """One game to play. `trace` is the most decisions that its result should list."""

    team: Team
    seed: int
    opponent: Team | None = None
    trace: int = 0
    watch: bool = False
    replay: bool = False


class _Message(pydantic.BaseModel, allow_inf_nan=False):
    pass


class Hello(_Message):
    type: Literal["hello"]
    protocol: int
    actions: list[str] = []
    conditions: list[str] = []
    numbers: list[str] = []
    choices: dict[str, list[str]] = {}
    team_size: int | None = None
    features: list[str] = []


class _Entry(_Message):
    order: int | None = None
    time: _Figure | None = None


class _Place(_Entry):
    number: int
    kind: str = ""
    at: tuple[float, float]


class _Mark(_Entry):
    text: str = ""
    left: int | None = None


class Decision(_Entry):
    agent: int = pydantic.Field(ge=1)
    branch: int = pydantic.Field(ge=0)
    readings: dict[str, float] = {}
    opponent: bool = False
    tree: int | None = pydantic.Field(None, ge=0)


class Result(_Message):
    type: Literal["result"]
    id: int
    score: _Figure
    measures: dict[str, _Figure | None] = pydantic.Field({}, max_length=_MAX_MEASURES)
    branches: list[list[Annotated[int, pydantic.Field(ge=0, lt=2**63)]]] = []
    trace: list[Decision] = []
    decisions: int = 0
    places: list[_Place] = []
    marks: list[_Mark] = []
    changes: Literal["all", "first"] | None = None
    unit: Literal["s", ""] = ""
    # These are fireteam's own remarks on the game, as in `Results.notes`.
    notes: dict[str, int] = {}


_Kind = TypeVar("_Kind", bound=_Message)


def play_line(number: int, request: Request, team_size: int, time_limit: float | None) -> str:
    message = {"type": "play", "id": number, "seed": request.seed, "team_size": team_size}
    message |= {"watch": request.watch, "team": _data(request.team, request.trace)}
    if request.opponent:
        message["opponent"] = _data(request.opponent, request.trace)
    if time_limit:
        message["time_limit"] = time_limit
    if request.trace:
        message["trace"] = request.trace
    if request.replay:
        message["replay"] = True
    return json.dumps(message)


def _data(team: Team, trace: int) -> dict[str, Any]:
    """A trace has the readings of memory even if no tree uses them, for the search to build on."""
    return team.to_dict() | ({"memory": True} if trace and team.language.memory else {})


def read_hello(text: str) -> Hello:
    content = _content(text)
    # Another version's hello may have another form, so this is checked first.
    if content.get("protocol", VERSION) != VERSION:
        raise GameFaultError(
            f"speaks protocol {quote(content['protocol'])}, and this release of fireteam speaks "
            f"{VERSION}; take the game's runtime from this release"
        )
    return _checked(Hello, content, text)


def read_result(text: str, number: int, request: Request) -> Result:
    """Return the answer to the request of this number, once it is known to fit that request."""
    result = _checked(Result, _content(text) | {"notes": {}}, text)
    if result.id != number:
        raise GameFaultError(f"answered with the id {result.id}, where {number} was asked for")
    for name in result.measures:
        if not name.isprintable() or name in ("", *FIGURE_NAMES):
            raise GameFaultError(
                f"named a measure {quote(name)}; use any line of text but 'score' or 'nodes'"
            )
    wanted = _branch_counts(request.team)
    if result.branches and (found := [*map(len, result.branches)]) != wanted:
        raise GameFaultError(
            f"counted {quote(found)} branches, where the trees have {quote(wanted)} actions"
        )
    if result.trace:
        _check_trace(result.trace, request)
    return result


def _branch_counts(team: Team) -> list[int]:
    trees = team._written
    return [sum(node.operation is Operation.ACT for node in tree.nodes) for tree in trees]


def _check_trace(trace: list[Decision], request: Request) -> None:
    if len(trace) > request.trace:
        raise GameFaultError(
            f"traced {count(len(trace), 'decision')}, where at most {request.trace:,} were wanted"
        )
    language = request.team.language.to_dict()
    sensors = {*language["conditions"], *language["numbers"]}
    if language.get("memory"):
        actions = [parts_of(signature)[0] for signature in language["actions"]]
        sensors |= {node.name for node in memory_nodes(actions)}
    ours, theirs = (team and _branch_counts(team) for team in (request.team, request.opponent))
    for decision in trace:
        if not (branches := theirs if decision.opponent else ours):
            raise GameFaultError("traced a decision of the opponent, in a game that has none")
        tree = decision.agent - 1 if len(branches) > 1 else 0
        tree = tree if decision.tree is None else decision.tree
        if tree >= len(branches) or decision.branch >= branches[tree]:
            raise GameFaultError(
                f"traced the branch {decision.branch} of the agent {decision.agent}, where the "
                f"trees have {quote(branches)} actions; agents count from 1, and branches from 0"
            )
        if unknown := decision.readings.keys() - sensors:
            raise GameFaultError(f"traced a reading of {quote(min(unknown))}, which is no sensor")


def differences(
    hello: Hello, language: Language, team_size: int, *, has_opponent: bool
) -> Iterator[str]:
    """Yield each way in which the game is not as its file says."""
    ours, theirs = _words(language.to_dict()), _words(hello.model_dump())
    for where, only in [("the game", theirs - ours), ("the file", ours - theirs)]:
        if only:
            yield f"only {where} has {', '.join(sorted(only))}"
    if hello.team_size not in (None, team_size):
        yield (
            f"the game has {count(hello.team_size or 0, 'agent')}, and the file {team_size:,} "
            "(a game with classes, or whose units come and go, declares no team size)"
        )
    if language.memory and "memory" not in hello.features:
        yield (
            "the file has memory = true, and the game's hello lacks the feature 'memory'; "
            "take the game's runtime from this release, or turn memory off"
        )
    if has_opponent and "opponent" not in hello.features:
        yield (
            "the file has an opponent, and the game's hello lacks the feature 'opponent'; "
            "take the game's runtime from this release, and let it play the second team"
        )


def _words(declared: dict[str, Any]) -> set[str]:
    groups = {f"the {kind}": declared[f"{kind}s"] for kind in ("action", "condition", "number")}
    groups |= {f"the {quote(kind)} choice": words for kind, words in declared["choices"].items()}
    return {
        f"{kind} {quote(''.join(word.split()).removesuffix('()'))}"
        for kind, words in groups.items()
        for word in words
    }


def _content(text: str) -> dict[str, Any]:
    try:
        content: dict[str, Any] = json.loads(text)
    except (ValueError, RecursionError):
        raise GameFaultError(f"sent a line that is not JSON: {_shortened(text)}") from None
    if content.get("type") == "error":
        raise GameReportedError(f"reported an error: {content.get('message')}")
    return content


def _checked(kind: type[_Kind], content: dict[str, Any], text: str) -> _Kind:
    try:
        return kind.model_validate(content)
    except pydantic.ValidationError as error:
        fault = error.errors()[0]
        key, cause = ".".join(map(str, fault["loc"])), fault["msg"].lower()
        if fault["type"] in ("less_than_equal", "greater_than_equal") and key.startswith(
            ("score", "measures")
        ):
            cause = f"should be within ±{_LARGEST:g}"
        raise GameFaultError(
            f"sent a faulty {kind.__name__.lower()} ({key}: {cause}): {_shortened(text)}"
        ) from None


def _shortened(text: str) -> str:
    text = text.strip()
    return text if len(text) <= _SHOWN_CHARACTERS else f"{text[:_SHOWN_CHARACTERS]}..."
