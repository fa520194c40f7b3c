"""Which of the paper's environments a study's environments are."""

from functools import lru_cache

from fireteam.battles._scenario import Scenario
from fireteam.experiments.studies._doherty import PLACES, Place
from fireteam.experiments.studies._study import Study, is_in_arena


def place_in_paper(scenario: Scenario) -> Place | None:
    """None unless the game is one of the paper's eight. The search may be any."""
    place, free = (scenario.fov, scenario.view), {"fov", "view", "seed", "search", "objective"}
    same = scenario.model_dump(exclude=free) == Scenario().model_dump(exclude=free)
    return place if same and place in PLACES else None


@lru_cache(maxsize=1)
def places_in_paper(study: Study) -> list[Place | None]:
    """Which of the paper's environments each of the study's is, if any."""
    in_arena = is_in_arena(study)
    return [place_in_paper(each.scenario) if in_arena else None for each in study.environments]
