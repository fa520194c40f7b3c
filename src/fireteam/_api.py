"""The names that `import fireteam` offers."""

from fireteam._errors import InputError
from fireteam.battles._flag_scenario import FlagScenario
from fireteam.battles._named_teams import load_team
from fireteam.battles._scenario import Scenario
from fireteam.experiments.comparing._comparing import compare
from fireteam.experiments.comparing._comparison import Comparison
from fireteam.experiments.galleries._result import Gallery, GalleryTeam
from fireteam.experiments.playbooks._adapting import adapt_playbook as _adapt_playbook
from fireteam.experiments.playbooks._result import PlaybookAdaptation
from fireteam.experiments.studies import _studying
from fireteam.experiments.studies._findings import Findings
from fireteam.experiments.studies._landscape import Landscape, landscape
from fireteam.experiments.studies._study import Study
from fireteam.exports._exporting import export
from fireteam.games import _gallery, _run
from fireteam.games._evaluating import evaluate
from fireteam.games._pruning import Pruning, prune
from fireteam.games._run import Run
from fireteam.matches import _adapting
from fireteam.matches._adaptation import Adaptation
from fireteam.matches._matches import Match
from fireteam.matches._scenario import MatchScenario, OpenArenaScenario
from fireteam.reports import _reporting
from fireteam.reports._match_replay import watch_match
from fireteam.reports._replay import Replay
from fireteam.reports._reporting import report
from fireteam.reports._watching import watch
from fireteam.runs._evaluation import Evaluation
from fireteam.runs._progress import GenerationSummary, Observer
from fireteam.runs._stops import StopSearch
from fireteam.trees._simplifying import simplify

# The games' reports lie above the games, so this is the first place that can join the two.
adapt = _reporting.with_report(_adapting.adapt)
adapt_playbook = _reporting.with_report(_adapt_playbook)
evolve = _reporting.with_report(_run.evolve)
gallery = _reporting.with_report(_gallery.gallery)
study = _reporting.with_report(_studying.study)

__all__ = [
    "Adaptation",
    "Comparison",
    "Evaluation",
    "Findings",
    "FlagScenario",
    "Gallery",
    "GalleryTeam",
    "GenerationSummary",
    "InputError",
    "Landscape",
    "Match",
    "MatchScenario",
    "Observer",
    "OpenArenaScenario",
    "PlaybookAdaptation",
    "Pruning",
    "Replay",
    "Run",
    "Scenario",
    "StopSearch",
    "Study",
    "adapt",
    "adapt_playbook",
    "compare",
    "evaluate",
    "evolve",
    "export",
    "gallery",
    "landscape",
    "load_team",
    "prune",
    "report",
    "simplify",
    "study",
    "watch",
    "watch_match",
]
