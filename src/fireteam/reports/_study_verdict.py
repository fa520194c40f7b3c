"""The verdict on a study. Its first environment is the control for the others."""

import math
from collections import Counter

from fireteam._errors import count
from fireteam.experiments.studies._findings import Findings, counts_wins, tested_figures
from fireteam.reports._opening import Headline, Verdict
from fireteam.runs._scenario import VALIDATION_GAMES
from fireteam.statistics._inference import SIGNIFICANT, was_made
from fireteam.statistics._intervals import mean_interval


def study_verdict(findings: Findings) -> Verdict:
    """Say which settings matter, and set the environment that differs most beside the first."""
    figure, environments = tested_figures(findings)[-1], findings.study.environments
    what, bounds = "mean score", (-math.inf, math.inf)
    if counts_wins(findings):
        what, bounds = f"wins of {VALIDATION_GAMES:,}", (0, VALIDATION_GAMES)
    means = [mean_interval(values, *bounds) for values in findings.values(figure)]
    first, *others = (
        Headline.of(mean, f"{what}, {each.label}")
        for mean, each in zip(means, environments, strict=True)
    )
    if not others:
        return Verdict(f"One environment has no control: it gave {first.value} ({what}).", first)
    far = max(range(1, len(means)), key=lambda at: abs(means[at].mean - means[0].mean))
    text = (
        f"{_finding(findings, figure)}: teams averaged {others[far - 1].value} with "
        f"{environments[far].label}, and {first.value} with {environments[0].label} ({what})."
    )
    claims = Counter(each.verdict for each in findings.claims if each.verdict != "not tested")
    if claims:
        text += f" Of {count(claims.total(), 'claim')} from the paper, {claims['holds']} held"
        text += f" and {claims['fails']} failed."
    return Verdict(text, others[far - 1], [first])


def _finding(findings: Findings, figure: str) -> str:
    tested = [each for each in findings.comparisons(figure) if was_made(each.test)]
    if not tested:
        return "The runs are too few or too alike to test"
    matter = dict.fromkeys(each.setting for each in tested if each.corrected_p < SIGNIFICANT)
    if not matter:
        return "No setting is shown to matter"
    return f"The result depends on {' and '.join(matter)}"
