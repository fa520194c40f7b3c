"""Taking a search to its end, with a checkpoint after each generation."""

from collections.abc import Callable
from dataclasses import replace

from fireteam.evolution._search import Generation, Search
from fireteam.experiments._checkpoint import Checkpoint, Plan, Row
from fireteam.experiments._search_folder import SearchFolder


def search_on(
    search: Search,
    checkpoint: Checkpoint[Row] | None,
    summarise: Callable[[Generation], Row],
    folder: SearchFolder[Plan, Row] | None,
    on_generation: Callable[[Row], object],
) -> Checkpoint[Row]:
    save = folder.save if folder else lambda _: None
    while not checkpoint or search.goes_on(checkpoint.generation):
        generation = search.step(checkpoint.generation if checkpoint else None)
        checkpoint = Checkpoint(
            generation,
            history=(*(checkpoint.history if checkpoint else ()), summarise(generation)),
            best=search.leader(generation),
            previous_best=str(checkpoint.best) if checkpoint else "",
        )
        save(checkpoint)
        on_generation(checkpoint.history[-1])
    if checkpoint.games_at_end is None:
        team, games = search.finish(checkpoint.generation)
        leader = str(checkpoint.best)
        checkpoint = replace(checkpoint, best=team, previous_best=leader, games_at_end=games)
        save(checkpoint)
    return checkpoint
