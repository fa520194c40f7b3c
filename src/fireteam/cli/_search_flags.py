"""The flags that steer a search."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import typer

from fireteam.cli._options import given
from fireteam.search._methods import SEARCHES
from fireteam.storage._settings import merge


@dataclass(frozen=True)
class SearchFlags:
    search: Annotated[
        str | None,
        typer.Option(
            help=f"The search to run: {' or '.join(SEARCHES)}. [default: race; paper in a study]"
        ),
    ] = None
    objective: Annotated[
        str | None,
        typer.Option(
            help="What a search in the arena strives for: wins, or paper for the paper's fitness. "
            "[default: wins; paper for that search]"
        ),
    ] = None
    budget: Annotated[
        int | None,
        typer.Option(
            help="The most games that a search plays. "
            "[default: 50000 for race; 100000 in a gallery]"
        ),
    ] = None
    generations: Annotated[
        int | None,
        typer.Option(help="The most generations, in place of --budget. [default for paper: 100]"),
    ] = None
    stop_at: Annotated[
        float | None,
        typer.Option(
            metavar="SCORE",
            help="End at this score, or win rate in the arena, once fresh games confirm it.",
        ),
    ] = None
    seconds: Annotated[
        float | None, typer.Option(help="Begin no generation after this many seconds.")
    ] = None
    patience: Annotated[
        int | None, typer.Option(help="End after this many generations without gain.")
    ] = None
    max_depth: Annotated[
        int | None, typer.Option(help="The greatest depth of a tree. [default: 17]")
    ] = None
    max_nodes: Annotated[
        int | None, typer.Option(help="The most nodes in a team, as it is written.")
    ] = None
    start: Annotated[
        Path | None, typer.Option("--from", metavar="TEAM", help="A .team file to start from.")
    ] = None
    fixed: Annotated[
        list[int] | None,
        typer.Option(
            metavar="N",
            help="An agent, from 1, that keeps its tree from --from. Repeat it for several.",
        ),
    ] = None
    exclude: Annotated[
        list[str] | None,
        typer.Option(metavar="NODE", help="A node that no tree may use. Repeat it for several."),
    ] = None
    one_tree: Annotated[
        bool, typer.Option("--one-tree", help="Evolve one tree for all agents.")
    ] = False

    def changes(self) -> dict[str, Any]:
        settings = given(
            method=self.search,
            stop_at=self.stop_at,
            seconds=self.seconds,
            patience=self.patience,
            max_depth=self.max_depth,
            max_nodes=self.max_nodes,
            start=self.start,
            fixed=self.fixed,
            exclude=self.exclude,
            one_tree=self.one_tree or None,
        )
        if given(budget=self.budget, generations=self.generations):
            # Either flag ends the other's limit, or a longer run would still stop where it did.
            settings |= {"budget": self.budget, "generations": self.generations}
        return given(search=settings, objective=self.objective)


@dataclass(frozen=True)
class EvolveFlags(SearchFlags):
    coevolve: Annotated[
        bool,
        typer.Option(
            "--coevolve", help="Evolve both sides, each against the other's past leaders."
        ),
    ] = False

    def changes(self) -> dict[str, Any]:
        return merge(super().changes(), {"search": {"coevolve": True}} if self.coevolve else {})
