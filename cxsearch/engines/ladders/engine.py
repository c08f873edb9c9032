"""The engine that fits a ladder to the shape asked for."""

from dataclasses import replace
from fractions import Fraction
from itertools import permutations
from math import prod

from cxsearch.engines.engine import Engine, View, descends
from cxsearch.engines.ladders.designs import (
    CLASSES,
    MOST_HIDDEN,
    ROUNDS,
    WORK,
    brief_of,
    designs,
    fitted,
    serves,
)
from cxsearch.games.exact import Table
from cxsearch.games.game import Game
from cxsearch.games.ladder import Instance
from cxsearch.games.shapes import MAX_PROFILES
from cxsearch.problem.found import Found, judged
from cxsearch.problem.question import Question, Witness
from cxsearch.runtime.budget import Budget
from cxsearch.runtime.tasks import Lane, Steps, Task
from cxsearch.witnesses.embedding import embeddings
from cxsearch.witnesses.polish import POLISHED_PROFILES, polish

# Two ends and one block.
_FEWEST_ACTIONS = 4
# Its first round is over in a second, and seldom improved on.
_HEAD_START = -3

NEEDS = (
    "a ladder needs Q under abr or ss, potential or identical interests, an ε above 0, every or an "
    "evaluator that weighs the sorted payoffs, and three players "
    f"with one link among them, of whom the observer and the third have {_FEWEST_ACTIONS} actions or more"
)

Roles = tuple[int, int, int]
"""The observer, the player hidden from her, and the player who picks the column."""


def roles(question: Question) -> Roles | None:
    """The three players who make the longest ladder; None if there is no room for one."""
    space = question.space
    if not (descends(question) and space.game_class in CLASSES and space.epsilon):
        return None
    casts = [
        (i, j, k)
        for i, j in space.links
        for k in set(range(space.players)) - {i, j}
        if set(permutations((i, j, k), 2)) & set(space.links) == {(i, j)}
        and min(space.shape[i], space.shape[k]) >= _FEWEST_ACTIONS
        and space.shape[j] > 1
        and _hidden_actions(question, j)
    ]
    return max(casts, key=lambda cast: min(space.shape[cast[0]], space.shape[cast[2]]), default=None)


def _hidden_actions(question: Question, j: int) -> list[int]:
    """How many actions of the hidden player j a ladder may have, best first. The rest are copies."""
    count = question.space.shape[j]
    # Copies of two actions serve every evaluator only if each is copied equally often.
    own = count <= MOST_HIDDEN and (count % 2 or not serves(question.evaluator, 2))
    return [k for k in dict.fromkeys([count if own else 2, 2]) if serves(question.evaluator, k)]


class Ladders(Engine):
    options = ("ladder", "cpsat")
    most_profiles = MAX_PROFILES

    def applies(self, view: View) -> bool:
        return roles(view.question) is not None

    def lanes(self, view: View) -> list[Lane]:
        return [Lane(_rounds(view), delay=_HEAD_START)]

    def blind_spot(self, question: Question) -> str:
        return "the ladder engine looks only at games in which one block repeats down a diagonal"


def _rounds(view: View) -> Steps:
    question, cast = view.question, roles(view.question)
    assert cast is not None
    for hidden in _hidden_actions(question, cast[1]):
        for round_ in range(ROUNDS):
            while not view.searching:
                yield None
            if found := (yield Task(_best, (question, cast, hidden, view.target, view.seed(), round_), WORK)):
                view.offer(found)
                if question.space.profiles <= POLISHED_PROFILES:
                    view.offer((yield Task(_polished, (question, found, view.target), 1)))
                return


def _polished(budget: Budget, question: Question, found: Found, target: Fraction | None) -> Found | None:
    return polish(budget, question.at(found.witness.game.shape), found, target, enveloped=True)


def _best(
    budget: Budget,
    question: Question,
    cast: Roles,
    hidden: int,
    target: Fraction | None,
    seed: int,
    round_: int,
) -> Found | None:
    """The best ladder that passes the judge, with only the rows and columns that it needs."""
    space = question.space
    assert space.epsilon
    room = space.shape[cast[0]], space.shape[cast[2]], space.epsilon, target
    instances = (fitted(x, *room) for x in designs(budget, brief_of(question, hidden), seed, round_))
    for instance in sorted(
        filter(None, instances), key=lambda x: (max(x.bound, target or 0), prod(x.shape), x.bound)
    ):
        budget.check()
        witness = Witness(_recast(instance, cast, space.players))
        shape = tuple(space.shape[i] if i == cast[1] else k for i, k in enumerate(witness.game.shape))
        for copy in embeddings(witness, space.game_class, shape):
            found = judged(question.at(shape), copy, "ladder")
            if found and found.value <= instance.bound:
                return replace(found, instance=instance)
    return None


def _recast(instance: Instance, cast: Roles, players: int) -> Game:
    """The game with these three in its roles. Any other has one action, and is paid as the observer."""
    game, order = instance.game(), [*cast, *(i for i in range(players) if i not in cast)]
    back = [order.index(i) for i in range(players)]
    w, u = (
        Table(x.numerators.reshape(*x.shape, *[1] * (players - 3)).transpose(back), x.unit)
        for x in (game.welfare, game.utilities[0])
    )
    return Game.from_tables([w if i in cast[1:] else u for i in range(players)], w)
