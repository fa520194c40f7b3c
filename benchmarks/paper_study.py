"""The tables of docs/explanation/study-figures.md, from the stored runs of two studies.

Each study's folder is packed into one file of JSON lines beside this script, with a line for each
run. Only the last table, of landscapes, plays any games.
"""

import json
import tempfile
from collections import Counter
from pathlib import Path
from statistics import fmean

from arguments import parser
from tables import heading, row

from fireteam import Findings, Observer
from fireteam._threads import check_threads
from fireteam.experiments.studies import _doherty as paper
from fireteam.experiments.studies._folder import read_findings
from fireteam.experiments.studies._landscape import sites_of, survey
from fireteam.experiments.studies._roles import find_likeness, find_roles, mean_habits
from fireteam.reports._landscape_report import measure_texts, prediction_text
from fireteam.statistics._estimates import estimate
from fireteam.statistics._inference import SIGNIFICANT
from fireteam.storage._folder import STUDY, Folder

PACKS = {name: Path(__file__).with_name(f"{name}.jsonl") for name in ("study", "shared-perception")}


def pack(folder: Path, packed: Path) -> None:
    """Only the JSON files are kept, since `fireteam study` makes the rest again from them."""
    files = sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*.json"))
    lines = [{"file": name, "content": json.loads((folder / name).read_bytes())} for name in files]
    packed.write_text("".join(json.dumps(line, separators=(",", ":")) + "\n" for line in lines))


def unpack(packed: Path, folder: Path) -> None:
    folder.mkdir(parents=True)
    for line in map(json.loads, packed.read_text().splitlines()):
        (folder / line["file"]).parent.mkdir(parents=True, exist_ok=True)
        (folder / line["file"]).write_text(json.dumps(line["content"]) + "\n")


def stored(name: str) -> Findings:
    with tempfile.TemporaryDirectory() as temporary:
        unpack(PACKS[name], folder := Path(temporary, name))
        return read_findings(Folder(folder, STUDY))


def places(found: Findings) -> list[tuple[float, float]]:
    return [(each.scenario.fov, each.scenario.view) for each in found.study.environments]


def print_wins(found: Findings) -> None:
    heading("Fov", "View", "Mean", "Paper's", "Best", "Paper's", "In all eight", "Paper's")
    for place, wins, tour in zip(
        places(found), found.values("wins"), found.generality, strict=True
    ):
        row(
            *(f"{each:g}" for each in place),
            format(estimate(wins), ".1f" if fmean(wins) < 10 else ".0f"),
            paper.MEAN_WINS.get(place, ""),
            max(wins),
            paper.BEST_WINS[place],
            f"{sum(filter(None, tour)):,}",
            f"{sum(paper.GENERALITY[place, away] for away in paper.PLACES):,}",
        )
    heading("Claim", "Verdict", "Evidence")
    for claim in found.claims:
        row(claim.claim, claim.verdict, claim.evidence)


def print_roles(found: Findings) -> None:
    wide = {index: view for index, (fov, view) in enumerate(places(found)) if fov == 180}
    heading("Role, at 180°", *(f"View {view:g}" for view in wide.values()))
    for role in find_roles(found):
        agents = Counter(environment for environment, _, _ in role.members)
        row(role.name, *(f"{agents[index] / found.study.runs:.1f}" for index in wide))
    heading("Setting", "Share of the variance in habits", "p")
    for each in find_likeness(found):
        row(each.setting, f"{each.explained:.0%}", f"{each.p:.2g}")
    agents_of = [[each for run in runs.values() for each in run.agents] for runs in found.outcomes]
    spacings = [mean_habits(each).spacing or 0 for each in agents_of]
    print(f"\nThe nearest team mate is {min(spacings):.0f} to {max(spacings):.0f} pixels away.")


def print_shared_perception(found: Findings) -> None:
    wins = found.values("wins")
    heading("Fov", "View", "Without", "With", "Gain")
    for each in found.comparisons("wins"):
        if each.setting == "shared_perception":
            gain = f"{each.test.difference:.0f} ± {each.test.margin:.0f}"
            row(
                *(f"{number:g}" for number in places(found)[each.first]),
                *(f"{fmean(wins[index]):.0f}" for index in (each.first, each.second)),
                f"**{gain}**" if each.corrected_p < SIGNIFICANT else gain,
            )


def print_landscapes(found: Findings, samples: int, mutants: int, environments: int) -> None:
    sites = sites_of(found)[:environments]
    surveyed = survey(sites, samples, mutants, check_threads(None), Observer())
    heading("Environment", "Negative slope coefficient", "Fitness distance correlation")
    for site, each in zip(sites, surveyed.landscapes, strict=True):
        row(site.name, *measure_texts(each))
    print("", *map(prediction_text, surveyed.predictions), sep="\n")


def main() -> None:
    flags = parser(__doc__)
    flags.add_argument("--unpack", type=Path, metavar="FOLDER", help="write both studies in it")
    flags.add_argument("--pack", type=Path, metavar="FOLDER", help="store the two studies from it")
    given = flags.parse_args()
    if given.unpack or given.pack:
        for name, packed in PACKS.items():
            if given.pack:
                read_findings(Folder(given.pack / name, STUDY))  # This refuses any other folder.
                pack(given.pack / name, packed)
            elif (given.unpack / name).exists():
                flags.error(f"{given.unpack / name} exists already")
            else:
                unpack(packed, given.unpack / name)
        return
    found = stored("study")
    print_wins(found)
    print_roles(found)
    print_shared_perception(stored("shared-perception"))
    print_landscapes(found, *((20, 1, 3) if given.tiny else (500, 4, 8)))


if __name__ == "__main__":
    main()
