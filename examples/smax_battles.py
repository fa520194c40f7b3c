"""Evolve a team for SMAX, JaxMARL's battles after the StarCraft Multi-Agent Challenge.

    pip install jaxmarl
    python examples/smax_battles.py 3s_vs_5z --out runs/smax

The trees travel into one compiled function as arrays, so a new team needs no new compilation.
docs/explanation/smax.md describes the words and gives the results.
"""

import argparse
import os
from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

# JAX reads these as it starts. The arrays are small, so one thread and whole compiled loops play
# about three times as many steps for each second of processor time.
os.environ.setdefault("PJRT_NPROC", "1")
os.environ.setdefault(
    "XLA_FLAGS", "--xla_backend_extra_options=xla_cpu_small_while_loop_byte_threshold=1000000"
)

import jax
import jax.numpy as jnp
import numpy as np
from jaxmarl.environments.smax import HeuristicEnemySMAX
from jaxmarl.environments.smax.smax_env import MAP_NAME_TO_SCENARIO
from smax_units import LANGUAGE, Array, View

from fireteam.own_game import OwnGame
from fireteam.trees import Operation, Team, TreeArrays, to_arrays

# JAX compiles afresh for each shape. So a call always takes BATCH games, with ROOM nodes for each
# tree or a multiple of it. It plays LANES games at a time, and starts the next as each one ends.
BATCH, ROOM, LANES = 256, 64, 16
LARGEST = float(np.finfo(np.float32).max)


def decide(trees: TreeArrays, readings: Array, longest: Array) -> tuple[Array, Array]:
    """One tree's action and that action's argument, as `fireteam.trees.decide` gives them.

    One pass works out every node, from the last to the first. The value of an action is its own
    place, so the `if`s hand the place of the chosen action up to the root.
    """

    def work_out(done: Array, values: Array) -> Array:
        place = longest - 1 - done
        operand, (a, b, c) = trees.operand[place], values[trees.children[place]]
        results = {
            Operation.IF: jnp.where(a != 0, b, c),
            Operation.ACT: place,
            Operation.CHOICE: operand,
            Operation.SENSE: readings[operand.astype(int)],
            Operation.CONSTANT: operand,
            Operation.NOT: a == 0,
            Operation.AND: (a != 0) & (b != 0),
            Operation.OR: (a != 0) | (b != 0),
            Operation.GREATER: a > b,
            Operation.SMALLER: a < b,
            Operation.ADD: a + b,
            Operation.SUBTRACT: a - b,
            Operation.MULTIPLY: a * b,
            Operation.DIVIDE: jnp.where(b != 0, a / b, 1),
            Operation.MODULUS: jnp.where(b != 0, jnp.fmod(a, b), 1),
            Operation.POWER: jnp.abs(a) ** b,
            Operation.ABS: jnp.abs(a),
            Operation.MIN: jnp.minimum(a, b),
            Operation.MAX: jnp.maximum(a, b),
        }
        value = jax.lax.select_n(
            trees.operation[place], *(jnp.asarray(results[each], float) for each in Operation)
        )
        return jax.lax.dynamic_update_index_in_dim(values, jnp.nan_to_num(value), place, 0)

    values = jax.lax.fori_loop(0, longest, work_out, jnp.zeros(len(trees.operand)))
    action = values[0].astype(int)
    return trees.operand[action].astype(int), values[trees.children[action][0]]


class Lanes(NamedTuple):
    """The games in play, with an entry for each lane in every field."""

    game: Array  # Its place in the batch.
    state: Any
    score: Array


class Battles:
    """One scenario against SMAX's scripted enemy, with all of SMAX's default rules.

    A game's score is SMAX's own return: the share of the enemy's health taken, plus 1 for a win.
    """

    def __init__(self, scenario: str) -> None:
        self._game = HeuristicEnemySMAX(scenario=MAP_NAME_TO_SCENARIO[scenario])
        self._play_batch = jax.jit(self._batch)
        self.team_size: int = self._game.num_allies

    def play(
        self, teams: Sequence[Team], seeds: Sequence[int]
    ) -> tuple[list[float], dict[str, list[float]]]:
        """Each game's score, with whether it was won and how many steps it took."""
        rows = []
        for start in range(0, len(teams), BATCH):
            batch = teams[start : start + BATCH]
            longest = max(len(tree) for team in batch for tree in team.trees)
            padding = BATCH - len(batch)
            room = -(-longest // ROOM) * ROOM
            trees = to_arrays([*batch, *[batch[0]] * padding], self.team_size, nodes=room)
            trees = trees._replace(operand=trees.operand.clip(-LARGEST, LARGEST))
            keys = [divmod(seed % 2**64, 2**32) for seed in seeds[start : start + BATCH]]
            keys += [(0, 0)] * padding
            results = self._play_batch(trees, np.array(keys, np.uint32), len(batch))
            rows += np.asarray(results)[: len(batch)].tolist()
        scores, wins, steps = ([row[column] for row in rows] for column in range(3))
        # Rewards are summed in single precision, so two wins would differ in their last digits.
        return [round(score, 4) for score in scores], {"won": wins, "steps": steps}

    def _batch(self, trees: TreeArrays, keys: Array, games: Array) -> Array:
        """The score, win and steps of each of the first `games` games."""
        start_keys, play_keys = jax.vmap(jax.random.split, out_axes=1)(keys)
        starts = jax.vmap(self._game.reset)(start_keys)[1]

        def step(carried: tuple[Lanes, Array, Array]) -> tuple[Lanes, Array, Array]:
            lanes, started, results = carried
            own_trees, own_keys = _rows((trees, play_keys), lanes.game)
            longest = own_trees.size.max()
            state, reward = jax.vmap(self._step, (0, 0, 0, None))(
                own_keys, lanes.state, own_trees, longest
            )
            score, battle = lanes.score + reward, state.state
            ours, theirs = jnp.split(battle.unit_alive, [self.team_size], axis=1)
            won = ours.any(axis=1) & ~theirs.any(axis=1)
            # A lane with nothing left to play runs on past the end, where writes are dropped.
            outcomes = jnp.stack([score, won, battle.step], axis=1)
            results = results.at[lanes.game].set(outcomes, mode="drop")
            following = started + jnp.cumsum(battle.done) - 1
            fresh = Lanes(following, _rows(starts, following), jnp.zeros(LANES))
            keep = jax.vmap(lambda done, new, old: jax.tree.map(partial(jnp.where, done), new, old))
            lanes = keep(battle.done, fresh, Lanes(lanes.game, state, score))
            return lanes, started + battle.done.sum(), results

        first = Lanes(jnp.arange(LANES), _rows(starts, jnp.arange(LANES)), jnp.zeros(LANES))
        carried = first, jnp.int32(LANES), jnp.zeros((BATCH, 3))
        return jax.lax.while_loop(lambda each: (each[0].game < games).any(), step, carried)[2]

    def _step(self, key: Array, state: Any, trees: TreeArrays, longest: Array) -> tuple[Any, Array]:
        """One step of one game: each unit looks, decides and acts."""
        game = self._game

        def act(number: Array, observation: Array, legal: Array, tree: TreeArrays) -> Array:
            view = View(game, number, observation, legal)
            return view.perform(*decide(tree, view.readings(), longest))

        observations, legal = (
            jnp.stack([each[agent] for agent in game.agents])
            for each in (game.get_obs(state), game.get_avail_actions(state))
        )
        actions = jax.vmap(act)(jnp.arange(self.team_size), observations, legal, trees)
        key = jax.random.fold_in(key, state.state.step)
        _, state, rewards, *_ = game.step_env(
            key, state, dict(zip(game.agents, actions, strict=True))
        )
        return state, rewards[game.agents[0]]


def _rows(arrays: Any, rows: Array) -> Any:
    return jax.tree.map(lambda array: jnp.take(array, rows, axis=0, mode="clip"), arrays)


def main() -> None:
    parser = argparse.ArgumentParser(description="Evolve a team for a scenario of SMAX.")
    parser.add_argument("scenario", choices=MAP_NAME_TO_SCENARIO, metavar="SCENARIO")
    parser.add_argument("--budget", type=int, default=10_000, help="games for the search")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", help="a new folder for the run and its report")
    given = parser.parse_args()
    battles = Battles(given.scenario)
    game = OwnGame(LANGUAGE, battles.play, battles.team_size, batched=True)
    run = game.evolve(seed=given.seed, search={"budget": given.budget}, out=given.out)
    print(run.team)
    print(f"It won {run.validation.measures['won']:.1%} of unseen games.")


if __name__ == "__main__":
    main()
