"""The folder that `evolve` writes."""

from pathlib import Path

from fireteam.arena import LANGUAGE
from fireteam.experiments._checkpoint import RunKind
from fireteam.experiments._progress import GenerationSummary
from fireteam.experiments._scenario import Scenario
from fireteam.experiments._search_folder import SearchFolder


class RunFolder(SearchFolder[Scenario, GenerationSummary]):
    def __init__(self, path: Path, *, resume: bool = False) -> None:
        super().__init__(path, RunKind(LANGUAGE, Scenario, GenerationSummary), resume=resume)
