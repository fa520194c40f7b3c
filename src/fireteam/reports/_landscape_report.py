"""The page of `fireteam landscape`."""

from functools import partial
from typing import TYPE_CHECKING

from fireteam._errors import count
from fireteam.experiments.studies._landscape import Landscape, Prediction, Survey, telling_measures
from fireteam.reports._figures import BLUE, ORANGE, SOFT, Cell, Table, figure, legend_above
from fireteam.reports._opening import Headline, Opening, Verdict
from fireteam.reports._templates import render
from fireteam.search._hardness import Cloud, bin_centres
from fireteam.statistics._inference import p_clause
from fireteam.statistics._intervals import Interval, telling_form

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_NAMES = {
    "negative_slope": "Negative slope coefficient",
    "fitness_distance": "Fitness distance correlation",
}
_UNTOLD = {
    "negative_slope": "cannot be told: one bin",
    "fitness_distance": "none: all are equally far",
}
_MOST_POINTS_DRAWN = 2000


def landscape_report(survey: Survey) -> str:
    pairs = list(zip(survey.sites, survey.landscapes, strict=True))
    columns = ["Environment", *_NAMES.values()]
    rows = [(site.name, [*map(Cell, measure_texts(each))]) for site, each in pairs]
    if survey.sites[0].mean_wins is not None:
        columns.append("Mean wins of 1,000, or mean score, in the study")
        form = telling_form((site.mean_wins or 0 for site in survey.sites), 4)
        for site, (_, cells) in zip(survey.sites, rows, strict=True):
            cells.append(Cell(f"{site.mean_wins:{form}}"))
    place = count(len(pairs), "environment") if len(pairs) > 1 else survey.sites[0].name
    setting = f"{place}: {count(len(survey.landscapes[0].cloud), 'random team')}, and their mutants"
    return render(
        "landscape.html",
        opening=Opening("How hard is it to search?", setting, _verdict(survey)),
        measures=Table("The two measures, with 95% intervals", columns, rows, how_to_read(survey)),
        predictions=[*map(prediction_text, survey.predictions)],
        clouds=[figure(site.name, partial(_draw_cloud, each.cloud)) for site, each in pairs],
        distances=[figure(site.name, partial(_draw_distance, each.cloud)) for site, each in pairs],
    )


def _verdict(survey: Survey) -> Verdict:
    """The slope often cannot be told, so the verdict rests on the correlation, at its lowest."""
    found = {
        site.name: Interval(*each.fitness_distance)
        for site, each in zip(survey.sites, survey.landscapes, strict=True)
        if each.fitness_distance
    }
    if not found:
        return Verdict("There is no telling: every team is as far from the best as any other.")
    name = min(found, key=lambda name: found[name].mean)
    finding = {1: "leads toward", 0: "is not shown to lead toward", -1: "leads away from"}
    text = f"Fitness {finding[found[name].sign]} the best known team"
    if len(survey.sites) > 1:
        leading = sum(each.sign > 0 for each in found.values())
        text = f"Fitness leads toward the best known team in {leading} of {len(survey.sites)}"
        text += " environments"
    lowest = "lowest " * (len(survey.sites) > 1)
    return Verdict(
        f"{text}: its {lowest}correlation with distance is {found[name]:z.2f}, "
        "where 0 would be no guide.",
        Headline.of(found[name], f"correlation, in {name}", "z.2f"),
        [Headline("0", "if fitness were no guide")],
    )


def measure_texts(found: Landscape) -> list[str]:
    """Return the negative slope coefficient, and then the fitness distance correlation."""
    measures = telling_measures(found).items()
    return [f"{measure:z.2f}" if measure else _UNTOLD[name] for name, measure in measures]


def how_to_read(survey: Survey) -> str:
    notes = []
    if any(each.bins > 1 for each in survey.landscapes):
        notes.append("A slope of 0 says easy, and one below 0 hard.")
    if any(each.bins == 1 for each in survey.landscapes):
        notes.append("Teams that all fall in one bin give no slope; more --samples may give one.")
    if any(each.fitness_distance for each in survey.landscapes):
        notes.append("A correlation near 1 says that fitness leads toward the best team.")
    return " ".join(notes)


def prediction_text(prediction: Prediction) -> str:
    verdict = "predicts" if prediction.is_borne_out else "is not shown to predict"
    return (
        f"The {_NAMES[prediction.measure].lower()} {verdict} the order of difficulty: its rank "
        f"correlation with wins is {prediction.correlation:z.2f} ({p_clause(prediction.p)})."
    )


def _draw_cloud(cloud: Cloud, axes: "Axes") -> None:
    fitness, mutant, _ = cloud[:_MOST_POINTS_DRAWN].T
    axes.plot(fitness, mutant, ".", color=BLUE, alpha=0.35, markersize=3, label="a team")
    axes.plot(*bin_centres(cloud).T, "o-", color=ORANGE, markersize=4, label="bins' centres")
    axes.axline((fitness[0], fitness[0]), slope=1, color=SOFT, linewidth=0.6, label="no change")
    axes.set(xlabel="fitness", ylabel="best mutant's fitness", xmargin=0.03)
    legend_above(axes, 3)


def _draw_distance(cloud: Cloud, axes: "Axes") -> None:
    fitness, _, distance = cloud[:_MOST_POINTS_DRAWN].T
    axes.plot(distance, fitness, ".", color=BLUE, alpha=0.35, markersize=3, label="a team")
    axes.set(xlabel="distance to the best known team (0 to 1)", ylabel="fitness", xmargin=0.03)
    legend_above(axes)
