"""Squads of game agents that learn tactics.

>>> import fireteam
>>> run = fireteam.evolve(fireteam.Scenario(view=350))
>>> print(run.team, run.validation)
"""

from fireteam._errors import InputError
from fireteam.experiments import _adapting, _evolving
from fireteam.experiments._adaptation import Adaptation
from fireteam.experiments._evaluation import Evaluation, evaluate
from fireteam.experiments._evolving import Run
from fireteam.experiments._match_scenario import MatchScenario, OpenArenaScenario
from fireteam.experiments._matches import Match
from fireteam.experiments._named_teams import load_team
from fireteam.experiments._progress import GenerationSummary, Observer
from fireteam.experiments._pruning import Pruning, prune
from fireteam.experiments._scenario import Scenario
from fireteam.exports._exporting import export
from fireteam.reports import _reporting
from fireteam.reports._replay import Replay
from fireteam.reports._reporting import report
from fireteam.reports._watching import watch, watch_match
from fireteam.studies import _studying
from fireteam.studies._findings import Findings
from fireteam.studies._landscape import Landscape, landscape
from fireteam.studies._study import Study
from fireteam.trees._simplifying import simplify

# Reports are made from experiments, so only here, above both, can one end with the other.
adapt = _reporting.with_report(_adapting.adapt)
evolve = _reporting.with_report(_evolving.evolve)
study = _reporting.with_report(_studying.study)

__all__ = [
    "Adaptation",
    "Evaluation",
    "Findings",
    "GenerationSummary",
    "InputError",
    "Landscape",
    "Match",
    "MatchScenario",
    "Observer",
    "OpenArenaScenario",
    "Pruning",
    "Replay",
    "Run",
    "Scenario",
    "Study",
    "adapt",
    "evaluate",
    "evolve",
    "export",
    "landscape",
    "load_team",
    "prune",
    "report",
    "simplify",
    "study",
    "watch",
    "watch_match",
]
