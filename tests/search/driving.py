"""Running a search on a function that gives each trial's fitness, where 0 is the best."""

import numpy as np

from fireteam.search._trials import Results, answered


def negated(batch):
    return [-float(results.scores[0]) for results in batch]


def player(score):
    def play(trials):
        pairs = zip(trials, score(trials), strict=True)
        return [Results(np.full(len(trial.seeds), -float(value))) for trial, value in pairs]

    return play


class Driven:
    def __init__(self, kind, language, team_size, score, **options):
        self.search, self._play = kind(language, team_size, negated, **options), player(score)

    def step(self, previous=None):
        return answered(self.search.step(previous), self._play)

    def finish(self, generation):
        return answered(self.search.finish(generation), self._play)

    def run(self):
        generation = self.step()
        while self.search.goes_on(generation):
            generation = self.step(generation)
        return self.finish(generation)
