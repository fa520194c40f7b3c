"""What each role contributes: the wins that are lost when its tree gives way to a team mate's."""

from collections import defaultdict
from dataclasses import replace

from fireteam._errors import count
from fireteam.reports._figures import Cell, Table
from fireteam.runs._game import Evaluator
from fireteam.search._trials import Trial
from fireteam.statistics._intervals import Interval, paired_win_difference
from fireteam.trees import Team

# All the swaps share this many games, which is twice those of the validation.
_GAMES, _FEWEST_GAMES, _MOST_GAMES = 2000, 100, 1000
# With many roles, each tries only the trees of the roles that have the most agents.
_MOST_SWAPS = 20


def roles_of(team: Team) -> dict[str, list[int]]:
    """Return the agents of each class or, without classes, those who share a tree."""
    groups: dict[object, list[int]] = defaultdict(list)
    for agent, key in enumerate(team.classes or team.trees):
        groups[key].append(agent)
    return {
        team.classes[agents[0]]
        if team.classes
        else f"agent{'s' * (len(agents) > 1)} {', '.join(str(n + 1) for n in agents)}": agents
        for agents in groups.values()
    }


def wins_lost(team: Team, evaluator: Evaluator) -> tuple[dict[tuple[str, str], Interval], int]:
    """Return the points that each role loses with each other role's tree, and the games played."""
    roles = roles_of(team)
    lenders = sorted(roles, key=lambda name: -len(roles[name]))[
        : max(_MOST_SWAPS // len(roles), 1) + 1
    ]
    swaps = {}
    for role, agents in roles.items():
        for lender in lenders:
            if (lent := team.trees[roles[lender][0]]) != team.trees[agents[0]]:
                trees = (lent if n in agents else own for n, own in enumerate(team.trees))
                swaps[role, lender] = replace(team, trees=tuple(trees))
    if not swaps:
        return {}, 0
    seeds = range(min(max(_GAMES // len(swaps), _FEWEST_GAMES), _MOST_GAMES))
    batch = evaluator.play([Trial(each, seeds) for each in (team, *swaps.values())])
    whole, *others = (results.measures["wins"].tolist() for results in batch)
    losses = (paired_win_difference(wins, whole).scaled(100) for wins in others)
    return dict(zip(swaps, losses, strict=True)), len(seeds)


def contributions(team: Team, evaluator: Evaluator) -> Table | None:
    """Tabulate what each role contributes, or return None if all the agents follow one tree."""
    losses, games = wins_lost(team, evaluator)
    if not losses:
        return None
    roles = [*roles_of(team)]
    lenders = [name for name in roles if any(name == lender for _, lender in losses)]

    def cell(lost: Interval | None) -> Cell:
        return Cell(f"{lost:z.0f}", max(lost.mean, 0) / 100) if lost else Cell("")

    return Table(
        "Wins lost when a role takes a team mate's tree",
        ["Role", *(f"With the tree of {name}" for name in lenders)],
        [(role, [cell(losses.get((role, lender))) for lender in lenders]) for role in roles],
        f"In percentage points, with 95% intervals, over the same {count(games, 'unseen game')}. "
        "A stronger shade is a greater loss. Where an interval includes 0, the role is not shown "
        "to need a tree of its own.",
    )
