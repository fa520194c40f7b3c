"""Describing a team by what it decides, which is its phenotype (Hildebrandt and Branke, 2015).

The features say how often the team takes each action: overall, and in each kind of situation.
"""

import math
from collections.abc import Sequence

import numpy as np

from fireteam.search._trials import Values
from fireteam.search.race._situations import SIZE, Candidate, Piece, Situations
from fireteam.trees._nodes import CONDITION, NUMBER, Operation

_QUANTILES = (0.05, 0.15, 0.32, 0.5, 0.68, 0.85, 0.95)
# There are this many kinds of situation for the whole team, and this many for each class.
_KINDS, _KINDS_FOR_A_CLASS = 14, 8
# Beside how often an action is taken, these weigh when, by which agent, and with what in memory.
_WHEN, _WHO, _RECALL = 1.3, 1.2, 1.8
# This weighs an action's name beside its arguments.
_VERB = 0.5
# An action's number is described by waves over its logarithm, so that near numbers are alike.
_FREQUENCIES = np.array([0.4, 1.2, 3.0])


class Phenotypes:
    def __init__(self, situations: Situations) -> None:
        self._situations, words = situations, situations.space.language.nodes
        self._memory = [situations.piece(node) for node in words if node.is_memory]
        # Memory stays out of the principal components, where it would crowd out the game's sensors.
        recalled = [(it.values - it.values.mean()) / (it.values.std() or 1) for it in self._memory]
        columns = [_kinds_of_situation(situations), *(_RECALL * each for each in recalled)]
        self._kinds = np.column_stack(columns) / SIZE
        nodes = situations.space.whole_language.nodes
        # An action has a column of its own, and more for each of its arguments.
        self._columns: dict[tuple[str, int, object], int] = {}
        for action in (node for node in nodes if node.operation is Operation.ACT):
            self._columns[action.name, -1, None] = len(self._columns)
            for at, kind in enumerate(action.arguments):
                choices = [node.name for node in nodes if node.type == kind]
                for part in range(2 * len(_FREQUENCIES)) if kind == NUMBER else choices:
                    self._columns[action.name, at, part] = len(self._columns)
        constants = [abs(node.operand) for node in nodes if node.operation is Operation.CONSTANT]
        self._unit = min(filter(None, constants), default=1)
        self._actions: Values = np.empty((0, len(self._columns)))
        self.length = len(self._columns) * self._kinds.shape[1]

    def features(self, teams: Sequence[Candidate]) -> Values:
        """A row for each team."""
        from scipy.sparse import csc_array

        if new := self._situations.actions[len(self._actions) :]:
            self._actions = np.vstack([self._actions, *map(self._described, new)])
        actions, count = self._actions, len(teams)
        decisions = np.array([team.decisions for team in teams])
        rows = (decisions + len(actions) * np.arange(count)[:, None]).T.ravel()
        shape = count * len(actions), SIZE
        taken = csc_array((np.ones(len(rows)), rows, count * np.arange(SIZE + 1)), shape)
        totals = np.asarray(taken @ self._kinds).reshape(count, len(actions), -1)
        if self._memory:
            # What a team does bears no relation to a word that it does not read, except by chance.
            read = [{node for root in {*it.plan()} for node in root.nodes()} for it in teams]
            is_read = np.array([[word.node in words for word in self._memory] for words in read])
            totals[:, :, -len(self._memory) :] *= is_read[:, None, :]
        return np.asarray(actions.T @ totals).reshape(count, -1)

    def _described(self, action: Piece) -> Values:
        row, name = np.zeros(len(self._columns)), action.node.name
        row[self._columns[name, -1, None]] = _VERB
        for at, argument in enumerate(action.arguments):
            if argument.node.type == NUMBER:
                size = np.arcsinh(argument.values.clip(-1e17, 1e17) / self._unit).mean()
                waves = np.exp(1j * size * _FREQUENCIES) / math.sqrt(len(_FREQUENCIES))
                first = self._columns[name, at, 0]
                row[first : first + 2 * len(waves)] = [*waves.real, *waves.imag]
            else:
                row[self._columns[name, at, argument.node.name]] = 1
        return np.asarray(row / np.linalg.norm(row))


def _kinds_of_situation(situations: Situations) -> Values:
    """A column of ones, the principal components of the sensors, and who decides."""
    columns = [np.zeros(SIZE)]
    for sensor in situations.sensors:
        if sensor.node.type == CONDITION:
            columns.append(2.0 * sensor.values)
        else:
            edges = np.unique(np.quantile(sensor.values, _QUANTILES, method="lower"))
            columns += [2 / math.sqrt(len(edges)) * (sensor.values > edge) for edge in edges]
    table = np.array(columns).T - np.mean(columns, axis=1)
    if len(columns) > SIZE:
        # A square table has the same components, and its cost does not grow with the sensors.
        variances, vectors = np.linalg.eigh(table @ table.T)
        table = vectors * np.sqrt(variances.clip(0))
    _, directions = np.linalg.eigh(table.T @ table)
    table = np.column_stack([np.ones(SIZE), _WHEN * table @ directions[:, ::-1][:, :_KINDS]])
    if (space := situations.space).size > 1:
        turns = _WHO * np.equal.outer(situations.turns, np.arange(space.size))
        own = turns[:, :, None] * table[:, None, : _KINDS_FOR_A_CLASS if space.owners else 1]
        table = np.column_stack([table, own.reshape(SIZE, -1)])
    return np.ascontiguousarray(table)
