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
        str | None, typer.Option(help=f"{' or '.join(SEARCHES)}. [default: race; paper in a study]")
    ] = None
    objective: Annotated[
        str | None,
        typer.Option(help="In the arena: wins or paper. [default: wins; paper for that search]"),
    ] = None
    budget: Annotated[
        int | None, typer.Option(help="Games in all, for one run. [default for race: 50000]")
    ] = None
    generations: Annotated[
        int | None, typer.Option(help="A limit in place of --budget. [default for paper: 100]")
    ] = None
    stop_at: Annotated[
        float | None,
        typer.Option(
            metavar="SCORE",
            help="End at this score, or win rate in the arena, once fresh games confirm it.",
        ),
    ] = None
    seconds: Annotated[float | None, typer.Option(help="Begin no generation after this time.")] = (
        None
    )
    patience: Annotated[
        int | None, typer.Option(help="End after this many generations without gain.")
    ] = None
    max_depth: Annotated[int | None, typer.Option(help="Of a tree. [default: 17]")] = None
    max_nodes: Annotated[int | None, typer.Option(help="In a team, as it is written.")] = None
    start: Annotated[
        Path | None, typer.Option("--from", metavar="TEAM", help="A .team file to start from.")
    ] = None
    fixed: Annotated[
        list[int] | None,
        typer.Option(
            metavar="N", help="An agent, from 1, that keeps its tree of --from. Repeatable."
        ),
    ] = None
    exclude: Annotated[
        list[str] | None,
        typer.Option(metavar="NODE", help="A node that no tree may use. Repeatable."),
    ] = None
    one_tree: Annotated[bool, typer.Option("--one-tree", help="Evolve one tree for all.")] = False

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
        bool, typer.Option("--coevolve", help="Evolve both sides, each against a hall of fame.")
    ] = False

    def changes(self) -> dict[str, Any]:
        return merge(super().changes(), {"search": {"coevolve": True}} if self.coevolve else {})
