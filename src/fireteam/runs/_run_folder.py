"""What a run of any game keeps in its folder, and how a stopped run goes on from that."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from fireteam._errors import InputError
from fireteam.runs._checkpoint import Checkpoint, checkpoint_text, damaged, read_stored, restored
from fireteam.runs._game import Game
from fireteam.runs._progress import Row
from fireteam.runs._scenario import RunScenario
from fireteam.search._search import Search
from fireteam.search._settings import LIMITS
from fireteam.search.map_elites._settings import AFTER_THE_SEARCH, GALLERY
from fireteam.storage._csv import write_csv
from fireteam.storage._differences import differences
from fireteam.storage._files import has_stand_in, read_back, write_text
from fireteam.storage._folder import Folder
from fireteam.storage._held import remove
from fireteam.storage._scenario import complete_text
from fireteam.storage._versions import current
from fireteam.trees import Team

HISTORY_FILE = "history.csv"


class RunWriter:
    """Saves one search of one game. Making it refuses a folder that the run cannot go on in."""

    def __init__(self, folder: Folder, game: Game, search: Search, resume: bool) -> None:
        self.folder, self._game, self._search, self._resume = folder, game, search, resume
        self._scenario_text = complete_text(game.scenario, folder.path)
        self._provenance = current(game.rules)
        folder.check_usable(resume)
        self._checkpoint()

    @contextmanager
    def claim(self) -> Iterator[Checkpoint | None]:
        """Lock the folder, and give the checkpoint to go on from, if there is one."""
        folder = self.folder
        with folder.locked(self._resume):
            if not (checkpoint := self._checkpoint()):
                write_text(folder.scenario_path, self._scenario_text)
            else:
                self._provenance = folder.record().provenance
                if not checkpoint.evidence:
                    folder.note_other_rules(self._game.rules)
                if self._has_more_to_do(checkpoint):
                    checkpoint = self._reopen(checkpoint)
            try:
                yield checkpoint
            except InputError:
                # Some settings can be refused only once games are played. The mended command
                # should then find the folder free.
                if not folder.has_record():
                    remove(folder.scenario_path)
                raise

    def save(self, checkpoint: Checkpoint) -> None:
        # The checkpoint goes first, since the other two files can be made again from it.
        self._save_checkpoint(checkpoint)
        save_history(self.folder.path / HISTORY_FILE, checkpoint.history)
        checkpoint.best.save(self.folder.team_path)

    def set_aside(self, checkpoint: Checkpoint, edit: int) -> Path:
        """Keep the history of a game that has been edited, and return its file.

        The old checkpoint stays until the first new one replaces it, so a kill loses nothing.
        """
        self._reopen(checkpoint)
        save_history(path := self.folder.path / history_before(edit), checkpoint.history)
        self._provenance = current(self._game.rules)
        return path

    def save_files(self, checkpoint: Checkpoint, files: Mapping[str, str]) -> None:
        """Write the files of the run's last stage. One that is there already is left as it is."""
        digests = {name: _digest(text.encode()) for name, text in files.items()}
        if digests != checkpoint.files:
            for name in digests.keys() - checkpoint.files.keys():
                if (self.folder.path / name).exists():
                    raise _edited(self.folder.path / name)
            self._remove_files(checkpoint)
        self._save_checkpoint(replace(checkpoint, files=digests))
        if has_stand_in(history := self.folder.path / HISTORY_FILE):
            save_history(history, checkpoint.history)
        for name, text in files.items():
            if not (path := self.folder.path / name).exists():
                path.parent.mkdir(parents=True, exist_ok=True)
                write_text(path, text)

    def _save_checkpoint(self, checkpoint: Checkpoint) -> None:
        text = checkpoint_text(checkpoint, self._scenario_text, self._provenance, self._search.kind)
        write_text(self.folder.record_path, text)

    def _has_more_to_do(self, checkpoint: Checkpoint) -> bool:
        if checkpoint.games_at_end is None or not self.folder.is_finished:
            return True
        scenario = self._game.scenario
        begun = scenario._with_table(self.folder.settings(), self.folder.record_path)
        return self._search.kind == GALLERY and begun.gallery != scenario.gallery

    def _reopen(self, checkpoint: Checkpoint) -> Checkpoint:
        path = self.folder.team_path
        if path.exists() and not checkpoint.wrote(read_back(path)):
            raise _edited(path)
        self._remove_files(checkpoint)
        write_text(self.folder.scenario_path, self._scenario_text)
        # The last process may have stopped between the checkpoint and the files made from it.
        self.save(checkpoint := replace(checkpoint, files={}))
        return checkpoint

    def _remove_files(self, checkpoint: Checkpoint) -> None:
        """Remove all that tells of the run's end, unless a user has edited some of it."""
        paths = {self.folder.path / name: digest for name, digest in checkpoint.files.items()}
        for path, digest in paths.items():
            if path.exists() and _digest(read_back(path)) != digest:
                raise _edited(path)
        self.folder.mark_unfinished()
        for path in paths:
            remove(path)

    def _checkpoint(self) -> Checkpoint | None:
        folder, game, search = self.folder, self._game, self._search
        if not folder.was_begun():
            return None
        stored = read_stored(folder.record_path) if folder.has_record() else None
        if stored and stored.kind != search.kind:
            raise InputError(
                f"{folder.path}: only 'fireteam {stored.kind}' can go on with this run"
            )
        if not folder.scenario_path.is_file():
            raise folder.nothing_to_resume()
        # This comes first, since it names the run of another kind of game for what it is.
        as_edited = game.scenario._with_table(
            game.scenario.load(folder.scenario_path).model_dump(), None
        )
        checkpoint = stored and restored(stored, game.language, folder.record_path)
        has_same_limits = self._check_settings(as_edited)
        if not checkpoint:
            return None
        figures = (f"{which}_{name}" for which in ("best", "mean") for name in game.figure_names)
        columns = {*figures, *game.state()}
        is_whole = all(row.keys() >= columns for row in checkpoint.history)
        generations = filter(None, [checkpoint.generation, checkpoint.final])
        if not (is_whole and all(map(search.can_follow, generations))):
            raise damaged(folder.record_path)
        # A run that was stopped by the clock or by its caller may go on under the same limits.
        if has_same_limits and checkpoint.stopped_by not in ("time", "callback"):
            return checkpoint
        if search.has_overrun(checkpoint.generation):
            raise InputError(
                f"{folder.path}: the run has already done {checkpoint.generation.number} "
                f"generations and {checkpoint.games_played:,} games, more than is asked for"
            )
        if not search.goes_on(checkpoint.generation):
            return checkpoint
        return replace(checkpoint, games_at_end=None, stopped_by=None, final=None)

    def _check_settings(self, as_edited: RunScenario) -> bool:
        """Refuse other settings than the run's own, and tell whether its limits are the same."""
        folder, scenario, begun = self.folder, self._game.scenario, as_edited
        if folder.has_record():
            begun = scenario._with_table(folder.settings(), folder.record_path)
        unused = AFTER_THE_SEARCH if self._search.kind == GALLERY else None
        free = scenario.model_dump(include=scenario._FREE) | {
            "search": scenario.search.model_dump(include=LIMITS),
            "gallery": scenario.gallery.model_dump(include=unused),
        }
        extended = begun.replace(**free).model_dump()
        if changes := differences(extended, scenario.model_dump()):
            edited = as_edited.replace(**free).model_dump() != extended
            raise InputError(
                f"{folder.scenario_path if edited else folder.path}: a run can resume only with "
                f"its own settings, apart from the search's limits; in this run {changes[0]}"
            )
        return begun.search == scenario.search


def history_before(edit: int) -> str:
    """Name the file of the history up to an edit of the game. Edits count from 1."""
    return f"history-before-edit-{edit}.csv"


def save_history(path: Path, history: Sequence[Row]) -> None:
    columns = [*dict.fromkeys(name for row in history for name in row)]
    write_csv(path, columns, (map(row.get, columns) for row in history))


def holds_team(path: Path, team: Team) -> bool:
    """Tell whether a file still holds the team. Comments and layout do not count."""
    try:
        return Team.load(path, team.language) == team
    except InputError:
        return False


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _edited(path: Path) -> InputError:
    return InputError(
        f"{path}: this has been edited, and going on would overwrite it; "
        "move it out of the folder first"
    )
