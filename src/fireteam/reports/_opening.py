"""How every report opens: one verdict, its figure beside its controls, and its files."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple, Self

from fireteam.statistics._intervals import Interval


class Headline(NamedTuple):
    """A figure in large type, what it is, and a line of small print."""

    value: str
    label: str
    detail: str = ""

    @classmethod
    def of(cls, found: Interval, label: str, form: str = "") -> Self:
        """Show a mean over its interval. By default, it is rounded to suit that interval."""
        form = form or f"z{found.precision}"
        return cls(format(found.mean, form), label, found.describe_ends(form))


class Verdict(NamedTuple):
    """Whether the thing worked, in words, and the figures that say so.

    If no control was played, the words say that.
    """

    text: str
    result: Headline | None = None
    controls: Sequence[Headline] = ()


class File(NamedTuple):
    """A file beside the page. If the page holds its `text`, it can be had wherever the page is."""

    name: str
    about: str
    text: str | None = None


class Opening(NamedTuple):
    """What `report.html` shows above a report's own sections. Empty notices are left out."""

    heading: str
    setting: str
    verdict: Verdict
    figures: Sequence[Headline] = ()
    notices: Sequence[str | None] = ()
    files: Sequence[File] = ()

    @property
    def title(self) -> str:
        """A tab shows only the start of this, so the result comes first."""
        result = [self.verdict.result.value] if self.verdict.result else []
        return " · ".join([*result, self.heading, self.setting])


def files_in(folder: Path, about: Mapping[str, str]) -> list[File]:
    """List those of the named files that the folder has."""
    return [File(name, text) for name, text in about.items() if (folder / name).exists()]
