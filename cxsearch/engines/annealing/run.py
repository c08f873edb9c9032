"""One annealing run, which can be put down in one task and taken up in another."""

from dataclasses import dataclass, replace
from fractions import Fraction
from math import ceil, floor, lcm, prod
from random import Random

import numpy as np

from cxsearch.engines.annealing import board
from cxsearch.games import exact
from cxsearch.games.evaluators.weighted import Weighted
from cxsearch.games.exact import Array
from cxsearch.games.game import Game
from cxsearch.games.invariance import Invariance
from cxsearch.games.links import hidden_shapes
from cxsearch.games.space import Space
from cxsearch.problem.question import Question

# With no bound on ε, W spans this many steps.
_STEPS_WITHOUT_EPSILON = 4
# In units of ε, one for each run: a little room below W = 0 lets a descent finish. Polishing takes it back.
_ROOM = (3, 3, 4, 5, 6)
# Weights with a longer denominator could overflow the kernel, so sorted dominance stands in for them.
_LONGEST_DENOMINATOR = 10**6
# In units of one step's loss. With many players each move upsets more lines, and needs more heat to pass.
_HEAT, _HEAT_FOR_MANY_PLAYERS, _MANY_PLAYERS = 0.1, 0.125, 5


@dataclass
class Run:
    space: Space
    rules: board.Rules
    tables: Array
    peak: int
    lift: int
    rng: Array
    heat: float
    record: int = 0
    """The greatest loss so far, in the kernel's units."""
    spells: int = 0

    @classmethod
    def start(cls, question: Question, step: int, seed: int, epsilon: Fraction | None, depth: int) -> "Run":
        """A blank game in which `epsilon` is `step` units, and W spans `depth` times ε at most.

        A wider span is easier to descend, but then the pattern needs that span, and will not fit between 0
        and 1 at the end of a long descent.
        """
        space = question.space
        unit = ceil(step / epsilon) if epsilon else _STEPS_WITHOUT_EPSILON * step
        top = min(unit, depth * step) + _ROOM[seed % len(_ROOM)] * step * question.encodable
        evaluator = question.evaluator if isinstance(question.evaluator, Weighted) else None
        counts = map(prod, hidden_shapes(space.links, space.shape).values())
        weights = [w for count in counts for w in evaluator.weights(count)] if evaluator else []
        if (
            lcm(*{w.denominator for w in weights}) * max([1, *(ceil(abs(w)) for w in weights)])
            > _LONGEST_DENOMINATOR
        ):
            evaluator = None
        eps = step if epsilon else 0 if epsilon == 0 else top
        # Where action 0 is special, the optimum is tried at both ends.
        special = Invariance.FIRST_ACTION not in space.game_class.invariance
        peak = space.profiles - 1 if special and seed % 2 else 0
        return cls(
            space,
            board.rules(space, evaluator, top, eps, step),
            board.blank(space, top, peak),
            peak,
            max(unit - top, 0),
            np.array([Random(seed).getrandbits(62) + 1]),
            _HEAT_FOR_MANY_PLAYERS if space.players >= _MANY_PLAYERS else _HEAT,
        )

    def moved_to(self, game: Game, parts: int) -> "Run":
        """A run from this game, in steps of ε cut into `parts`; or this run, if its numbers are long."""
        rows, unit = exact.common([*game.utilities, game.welfare])
        epsilon = Fraction(1) if self.space.epsilon is None else self.space.epsilon
        finer = ceil(parts / (epsilon * unit or 1))
        top, tables = unit * finer, np.array(rows, object).reshape(len(rows), -1) * finer
        if max(top, ceil(top * epsilon), int(abs(tables).max())) > _LONGEST_DENOMINATOR:
            return self
        eps = floor(epsilon * top)
        rules = self.rules._replace(top=top, eps=eps, step=max(eps // parts, 1))
        return replace(
            self, rules=rules, tables=tables.astype(np.int64), peak=int(tables[-1].argmax()), lift=0
        )

    @property
    def value(self) -> Fraction:
        """The Q that the record is worth before polishing gains anything."""
        step = self.rules.step
        return 1 - self.record * (self.space.epsilon or Fraction(step, self.rules.top)) / step
