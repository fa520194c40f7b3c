"""What follows a gallery's search: measuring its teams, finding tiers, and proposing a playbook."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import count
from random import Random

from fireteam._errors import quote
from fireteam.experiments.galleries._covering import counters, most_different, shares_by_opponent
from fireteam.experiments.galleries._measures import Describer, FreshGames, style_of
from fireteam.experiments.galleries._result import (
    RECORD_FILE,
    AxisRecord,
    GalleryRecord,
    TeamRecord,
    TierRecord,
    playbook_of,
)
from fireteam.experiments.galleries._tiers import TOLERANCE, Effort, TierSearch
from fireteam.runs._evaluation import means_of
from fireteam.runs._finished import Conclusion, Run
from fireteam.runs._game import Game
from fireteam.runs._outcomes import HOW_TO_TELL_WINS, Outcomes
from fireteam.runs._progress import Observer
from fireteam.search._search import Generation
from fireteam.search._trials import Asking, Results, Trial
from fireteam.search.map_elites._search import GallerySearch
from fireteam.search.map_elites._variation import Variation
from fireteam.statistics._intervals import difference_of_games, mean_of_games
from fireteam.storage._folder import PLAYBOOK_FILE
from fireteam.trees import Team

# Together the teams play this share of the search's games again, but each plays at least 50.
_MEASURING_SHARE, _FEWEST_GAMES = 0.2, 50
# A tier's search may take this share of the search's games, or those of 12 validations if more.
_TIER_SHARE, _TIER_VALIDATIONS = 0.15, 12
# Its team is trusted after this share of those games, or after 4,000 if that is fewer.
_TRUSTED_SHARE, _ALWAYS_ENOUGH = 0.25, 4000
# The map's strongest cell becomes a play if its share is this far ahead of the best team's.
_AHEAD = 0.01


def last_stage(
    game: Game, observer: Observer, search: GallerySearch, run: Run, generation: Generation
) -> Asking[Conclusion]:
    """Tiers and plays are chosen by the teams' unseen games, so they get others of their own."""
    archive, space = search.archive(generation), search.space
    cells = {space.simplified(space.team(e.trees)): cell for cell, e in archive.elites.items()}
    teams = [*dict.fromkeys([run.team, *cells])]
    wanted = max(round(run.games_played * _MEASURING_SHARE / len(teams) / 10) * 10, _FEWEST_GAMES)
    seeds: Sequence[int] = range(min(wanted, game.validation_games))
    observer.stage_began("evaluating", 0, len(teams) * len(seeds))
    batch = yield [Trial(team, seeds) for team in teams]
    stage = _Stage(game, search, generation, dict(zip(teams, batch, strict=True)), seeds)

    tiers = yield from stage.tiers(observer)
    plays = yield from stage.plays(tiers, observer)
    seeds = stage.games.seeds(game.validation_games)
    control = search.control(generation)
    chosen = [*dict.fromkeys([*plays.values(), control or run.team])]
    observer.stage_began("evaluating", 0, len(chosen) * len(seeds))
    batch = yield [Trial(team, seeds) for team in chosen]
    results = dict(zip(chosen, batch, strict=True))
    judged = {team: stage.record(team, seeds, its) for team, its in results.items()}
    pair = (stage.outcomes.figures(results[it]).tolist() for it in (control or run.team, run.team))

    for tier, team in tiers:
        if team:
            tier.team = judged[team].model_copy(update={"file": f"tiers/{tier.name}.team"})
    record = GalleryRecord(
        axes=[
            AxisRecord(measure=name, edges=axis.edges, **style_of(game, name)._asdict())
            for name, axis in stage.axes.items()
        ],
        teams=[
            stage.gallery[team].model_copy(update={"file": _file_of(cell), "cell": cell})
            for team, cell in sorted(cells.items(), key=lambda each: each[0] != run.team)
        ],
        tiers=[tier for tier, _ in tiers],
        plays={name: judged[team] for name, team in plays.items()},
        control=judged[control] if control else None,
        gain=difference_of_games(next(pair), next(pair)) if control else None,
        score_range=stage.outcomes.score_range,
        notices=[*stage.notices()],
    )
    return Conclusion(record.summary(), _files(record, game))


_Tiers = list[tuple[TierRecord, Team | None]]


class _Stage:
    """`results` has the unseen games of the best team, and then of the others in the gallery."""

    def __init__(
        self,
        game: Game,
        search: GallerySearch,
        generation: Generation,
        results: Mapping[Team, Results],
        seeds: Sequence[int],
    ) -> None:
        self._game, self._settings, self._results = game, game.scenario.gallery, results
        self._space, self._readings = search.space, search.readings(generation)
        self._searched = generation.games_played
        axes = search.archive(generation).axes
        self.axes = dict(zip(search.measures(generation), axes, strict=True))
        self.games = FreshGames(game, self._searched)
        self.outcomes = Outcomes.of(Results.joined([*results.values()]), self._settings.win_score)
        self._means = {team: means_of(its) for team, its in results.items()}
        self._describer = Describer(game, self.axes, self._means.values())
        self._effort = Effort(self._settings.effort or game.efforts, [*self._means.values()])
        self.gallery = {team: self.record(team, seeds, its) for team, its in results.items()}

    def record(self, team: Team, seeds: Sequence[int], results: Results) -> TeamRecord:
        means, score = means_of(results), mean_of_games(results.scores.tolist())
        return TeamRecord(
            # A team that is measured twice keeps one description.
            about=self._describer.about(self._means.get(team, means)),
            games=len(results),
            win_rate=self._strength(results) if self.outcomes.has_wins else None,
            score=score.mean,
            margin=score.margin,
            measures={name: means.get(name) for name in (*self.axes, *self._game.styles)},
            shares=dict(shares_by_opponent(self._game, self.outcomes, seeds, results)),
            text=str(team),
        )

    def tiers(self, observer: Observer) -> Asking[_Tiers]:
        if not (self._settings.tiers and self.outcomes.has_wins):
            return [(TierRecord(target=target), None) for target in self._settings.tiers]
        observer.stage_began("tiering", 0, None)
        space, validation = self._space, self._game.validation_games
        known = {space.trees(team): results for team, results in self._results.items()}
        random = Random(f"{self._game.scenario.seed} tiers")
        variation = Variation(space, self._readings, known, random)
        budget = max(int(self._searched * _TIER_SHARE), _TIER_VALIDATIONS * validation)
        enough = min(int(budget * _TRUSTED_SHARE), _ALWAYS_ENOUGH)
        search = TierSearch(
            known, space, variation, self.games, self.outcomes, self._effort, enough
        )
        tiers: _Tiers = []
        for target in self._settings.tiers:
            found = yield from search.nearest(target, budget)
            if found and abs(found[1] - target) <= TOLERANCE:
                tiers.append((TierRecord(target=target), space.simplified(space.team(found[0]))))
            else:
                tiers.append((TierRecord(target=target, nearest=found and found[1]), None))
        return tiers

    def plays(self, tiers: _Tiers, observer: Observer) -> Asking[dict[str, Team]]:
        """Name the best team, answers to its weaknesses, other styles, and then easier teams."""
        observer.stage_began("covering", 0, None)
        best, places = next(iter(self.gallery)), self._settings.plays - 1
        shares = {team: record.shares for team, record in self.gallery.items()}
        answers = yield from counters(
            self._game, self.outcomes, self.games, shares, places, self._searched
        )
        named = [("all-round", best), *((f"against {it}", team) for team, it in answers.items())]
        strengths = {team: self._strength(results) for team, results in self._results.items()}
        positions = {
            team: [*self._describer.places(means).values()] for team, means in self._means.items()
        }
        # A cell that looks better than the best team is judged beside it, and is not left out.
        top = max(strengths, key=strengths.__getitem__)
        is_ahead = strengths[top] >= strengths[best] + _AHEAD and top not in answers
        styles = [top][: is_ahead and places - len(answers)]
        taken = [best, *answers, *styles]
        for team in styles + most_different(positions, strengths, taken, places + 1 - len(taken)):
            phrases = self._describer.phrases(self._means[team]) or ["middling"]
            named.append((min(phrases, key=lambda words: words in dict(named)), team))
        easier = {tier.name: team for tier, team in tiers if team}
        # A learner can keep a match even only if some play loses to a weak opponent. A tier is
        # set against the scenario's opponents, so even a low one may not.
        fighters = [team for team, its in self._results.items() if self._effort.fights(its)]
        easiest = min(fighters, key=strengths.__getitem__, default=best)
        others = [strengths.get(team, 1) for _, team in named]
        others += [tier.target / 2 for tier, team in tiers if team]
        if strengths[easiest] < min(others):
            named.append(("easy", easiest))
        plays: dict[str, Team] = {}
        for words, team in named:
            plays[_unused(re.sub(r"[\W_]+", "-", words).strip("-"), {*plays, *easier})] = team
        return plays | easier

    def notices(self) -> Iterator[str]:
        given = {name for means in self._means.values() for name in means}
        for name in self._settings.effort:
            if name not in given:
                yield f"The game gave no measure {quote(name)}, so it says nothing of effort."
        if self._settings.tiers and not self.outcomes.has_wins:
            yield f"No tier can be found, since {HOW_TO_TELL_WINS}."
        elif self._settings.tiers and not (self._settings.effort or self._game.efforts):
            yield (
                "Nothing checked that the tiers' teams fight. Name a measure that is low for an "
                "idle team, such as the shots fired, as --effort."
            )

    def _strength(self, results: Results) -> float:
        return float(self.outcomes.shares(results).mean())


def _unused(name: str, taken: set[str]) -> str:
    numbered = (f"{name}-{number}" for number in count(2))
    return name if name not in taken else next(each for each in numbered if each not in taken)


def _file_of(cell: Sequence[int]) -> str:
    return f"teams/{'-'.join(str(place + 1) for place in cell)}.team"


def _files(record: GalleryRecord, game: Game) -> dict[str, str]:
    teams = [*record.teams, *(tier.team for tier in record.tiers if tier.team)]
    return {team.file: team.text for team in teams if team.file} | {
        PLAYBOOK_FILE: str(playbook_of(record, game)),
        RECORD_FILE: record.model_dump_json(indent=2) + "\n",
    }
