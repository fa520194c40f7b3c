"""The names that `import fireteam` offers."""

from fireteam._errors import InputError
from fireteam.battles._flag_scenario import FlagScenario
from fireteam.battles._named_teams import load_team
from fireteam.battles._scenario import Scenario
from fireteam.experiments.comparing._comparison import Comparison
from fireteam.experiments.galleries import _making
from fireteam.experiments.galleries._result import Gallery, GalleryTeam
from fireteam.experiments.playbooks._adapting import adapt_playbook as _adapt_playbook
from fireteam.experiments.playbooks._result import PlaybookAdaptation
from fireteam.experiments.studies import _studying
from fireteam.experiments.studies._findings import Findings
from fireteam.experiments.studies._landscape import Landscape, landscape
from fireteam.experiments.studies._study import Study
from fireteam.exports._exporting import export
from fireteam.matches import _adapting
from fireteam.matches._adaptation import Adaptation
from fireteam.matches._matches import Match
from fireteam.matches._scenario import MatchScenario, OpenArenaScenario
from fireteam.reports import _reporting
from fireteam.reports._comparing import compare
from fireteam.reports._match_replay import watch_match
from fireteam.reports._replay import Replay
from fireteam.reports._reporting import report
from fireteam.reports._watching import watch
from fireteam.runs import _evolving
from fireteam.runs._checking import Checkup, check
from fireteam.runs._evaluating import evaluate
from fireteam.runs._evaluation import Evaluation
from fireteam.runs._finished import Run
from fireteam.runs._progress import GenerationSummary, Observer
from fireteam.runs._pruning import Pruning, prune
from fireteam.runs._stops import StopSearch
from fireteam.trees._simplifying import simplify

# Reports lie above the verbs, so the two are joined here.
adapt = _reporting.reported(_adapting.adapt)
adapt_playbook = _reporting.reported(_adapt_playbook)
evolve = _reporting.reported(_evolving.evolve)
gallery = _reporting.reported(_making.gallery)
study = _reporting.reported(_studying.study)

__all__ = [
    "Adaptation",
    "Checkup",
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
    "check",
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
