"""The learners, by the names that settings and saved files give them."""

from collections.abc import Mapping

from fireteam.adaptation._bayes import BayesLearner, BayesSettings
from fireteam.adaptation._team import TeamLearner, TeamSettings
from fireteam.storage._settings import Settings

LEARNERS: Mapping[str, type[TeamLearner | BayesLearner]] = {
    kind.name: kind for kind in (TeamLearner, BayesLearner)
}
# These learners take a `target_share`. The first is the default when a share is given.
AIMING = (BayesLearner.name,)


class LearnerSettings(Settings):
    team: TeamSettings = TeamSettings()
    bayes: BayesSettings = BayesSettings()
