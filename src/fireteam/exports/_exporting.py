"""From a target's name to its writer."""

import re
from collections.abc import Callable, Mapping

from fireteam._errors import InputError, quote, require_type, suggest
from fireteam.exports import _btcpp, _c, _csharp, _dot, _gdscript, _json, _playbook, _py_trees
from fireteam.trees import Team
from fireteam.trees._memory import memory_in
from fireteam.trees._playbook import Playbook

_WRITERS: Mapping[str, Callable[[Team, str], str]] = {
    "btcpp": _btcpp.write,
    "py-trees": _py_trees.write,
    "c": _c.write,
    "csharp": _csharp.write,
    "gdscript": _gdscript.write,
    "json": _json.write,
    "dot": _dot.write,
}
TARGETS = tuple(_WRITERS)
# The other targets are code that keeps nothing from one decision to the next.
_WITH_MEMORY = ("json", "dot")


def export(team: Team | Playbook, to: str, *, name: str | None = None) -> str:
    """Write a team or a playbook as code or data for another program.

    Args:
        team: A team or a `Playbook`, in any language.
        to: The target: "btcpp", "py-trees", "c", "csharp", "gdscript", "json" or "dot". For
            a playbook it is "json", or "c", "csharp" or "gdscript" for code that holds that JSON.
        name: Starts the names in the code, which keeps two exports apart in one program. It is
            reduced to letters and digits. By default it is the name of the language.

    Returns:
        The text of the file.

    Raises:
        InputError: There is no such target, or it cannot say a word for memory that the team uses.
        TypeError: `team` is neither a `Team` nor a `Playbook`.

    Example:
        >>> from fireteam.trees import Language
        >>> language = Language("door", actions=["open", "shut"], conditions=["knock"])
        >>> team = Team.parse("def every_agent(): return open if knock else shut", language)
        >>> print(export(team, "json").splitlines()[-3])
            ["if", "knock", "open", "shut"]
    """
    if not isinstance(team, Playbook):
        require_type(team, Team, "load_team")
    target = to.lower().replace("_", "-").replace("#", "sharp")
    if target not in _WRITERS:
        raise InputError(f"there is no export to {quote(to)}{suggest(to, TARGETS)}")
    if isinstance(team, Team):
        if target not in _WITH_MEMORY and (words := memory_in(team.trees)):
            raise InputError(
                f"{team.source}: it uses '{words[0]}', and an export to {target} has no memory; "
                "export it to json for a runtime, or evolve with memory = false"
            )
        return _WRITERS[target](team, _identifier(name or team.language.name))
    if target not in _playbook.WRITERS:
        raise InputError(f"a playbook exports to {', '.join(_playbook.WRITERS)}, not to {target}")
    return _playbook.WRITERS[target](team, _identifier(name or team.plays[0].team.language.name))


def _identifier(name: str) -> str:
    """Check the export's name, which is the only bare text that `Language` has not checked."""
    words = "_".join(re.findall("[a-z0-9]+", name.lower()))
    return words if words[:1].isalpha() else f"team_{words}".strip("_")
