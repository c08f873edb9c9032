"""What sampled games say about a question: the best witness, a tally, and a score to steer by."""

from dataclasses import dataclass, field
from fractions import Fraction
from math import atan

import numpy as np

from cxsearch.games.evaluators import Family
from cxsearch.games.exact import Table
from cxsearch.games.game import Game
from cxsearch.games.links import hidden_from
from cxsearch.games.reduction import reduce, with_proxies
from cxsearch.language.evaluate import Evaluation
from cxsearch.problem.found import Found, judged
from cxsearch.problem.goals import capped
from cxsearch.problem.question import Question, Witness
from cxsearch.problem.results import Sampling
from cxsearch.problem.subjects import Claim, Objective

_BOUNDED = ("max", "min", "mean", "hurwicz:1/3")
MEMBERS = 8
"""How many members of a family `witness_of` can choose from, apart from random tables."""

# Scores, to be raised. A game of the space beats one outside it, one that meets the assumption beats one that
# does not, and one on which all is defined beats the rest. `_soft` keeps a slack between those levels.
_OUTSIDE, _UNASSUMED, _UNDEFINED, _WORST_VALUE = -8, -6, -5, Fraction(4)
# Exact numbers can pass what a float holds.
_FAR = Fraction(10**9)


def witness_of(question: Question, game: Game, member: int = 0) -> Witness:
    """The game; and, if the question is about a family, its reduction by one member of the family."""
    if not question.needs_proxy:
        return Witness(game)
    names = _BOUNDED if question.evaluator is Family.BOUNDED else (*_BOUNDED, "sum")
    if question.evaluator is not Family.PROXY or member % MEMBERS < len(names):
        return Witness(game, reduce(game, names[member % MEMBERS % len(names)], question.space.hide))
    proxies, rng = {}, np.random.default_rng(member)
    for i, hidden in hidden_from(question.space.links).items():
        hoped = game.welfare.numerators.max(hidden, keepdims=True)
        random = Table(rng.integers(0, 4, hoped.shape), Fraction(3))
        proxies[i] = Table(hoped, game.unit) if member % 2 else random
    return Witness(game, with_proxies(game, proxies))


def _soft(slack: Fraction | float) -> float:
    return atan(max(-_FAR, min(_FAR, slack)))


@dataclass
class Tally:
    question: Question
    engine: str
    best: Found | None = None
    sampling: Sampling = field(default_factory=Sampling)

    @property
    def settled(self) -> bool:
        return self.best is not None and isinstance(self.question.subject, Claim)

    def score(self, witness: Witness) -> float:
        """Count the game, keep it if it is the best so far, and say how near it is to what is wanted."""
        question, subject = self.question, self.question.subject
        if witness.game not in question.space:
            return _OUTSIDE
        evaluation = question.evaluation(witness)
        if not (assumed := subject.assume.holds(evaluation)):
            self.sampling += Sampling(1, undefined=assumed is None)
            return _UNASSUMED - abs(_soft(subject.assume.slack(evaluation)))
        if isinstance(subject, Objective):
            value = subject.value(evaluation)
            self.sampling += Sampling(1, value is None, value is not None)
            if value is not None and (self.best is None or value < self.best.value):
                self.best = judged(question, witness, self.engine) or self.best
            return _UNDEFINED if value is None else -float(max(-_FAR, min(value, _WORST_VALUE)))
        if (truth := subject.test.holds(evaluation)) is None:
            self.sampling += Sampling(1, undefined=1)
            return _UNDEFINED
        if truth is subject.exists:
            self.best = self.best or judged(self.question, witness, self.engine)
        slack = subject.test.slack(evaluation)
        held = slack if isinstance(slack, Fraction) and truth and not subject.exists else None
        tightness = None if subject.exists else _tightness(question, evaluation)
        self.sampling += Sampling(1, 0, 1, held, tightness is not None, tightness)
        # The slack of a bound in ε is least where ε is 0 or the bound is empty, and neither says anything.
        return float(min(tightness, _FAR)) if tightness is not None else -abs(_soft(slack))


def _tightness(question: Question, evaluation: Evaluation) -> Fraction | None:
    """Where a claim's lower bound on Q bites, the share of the permitted loss that this game loses."""
    if (cap := capped(question)) is None:
        return None
    q, bound = evaluation(cap.left), evaluation(cap.right)
    if q is None or bound is None or not 0 < bound < 1:
        return None
    return Fraction(max(1 - q, 0) / (1 - bound))
