"""The sharper Theorem 13: on the way down from an optimum, only observers lose welfare, and little."""

from collections import defaultdict
from fractions import Fraction
from itertools import accumulate, chain
from math import ceil, prod

import numpy as np

from cxsearch.concepts.constraints.stability import Potentials
from cxsearch.games.evaluators import MAX, Family
from cxsearch.games.evaluators.weighted import Weighted
from cxsearch.games.links import hidden_from
from cxsearch.lemmas.lemma import Draft, Lemma
from cxsearch.lemmas.path import path_kind, process_after, steps
from cxsearch.problem.bound import NOTHING, Bound
from cxsearch.problem.question import Question
from cxsearch.solvers.linear import Lin, no, some, total
from cxsearch.solvers.model import Model, Range

# A deeper loss than this many ε is out of a proof's reach.
_MOST_LEVELS = 12


class LossBound(Lemma):
    name = "loss-bound"
    says = (
        "The sharper Theorem 13. In an exact potential game, let the height of a profile be W, plus its "
        "stochastic potential under SS. Along a shortest path from an optimum to the set, only an observer's "
        "move loses height, and each of her lines is used once at most. With h players hidden from her, such "
        "a move loses at most h·d·ε, where d = 2 − w₁ − w_k for an evaluator with weights w₁, …, w_k on the "
        "sorted payoffs that are at least 0 and sum to 1, and d = 2 for any bounded evaluator. "
        "The same holds if the failure is intermittent, and under last-seen with d = 2."
    )
    needs = ("path",)
    as_claims = (
        "q_plus(ss) >= 1 - 2*eps*profiles/actions(1)",
        "q_plus(ss) >= 1 - eps*profiles/actions(1)",
        "q_plus(ss) >= max(0, 1 - 8*eps*((profiles + 1) - 1))",
    )

    def hypothesis(self, question: Question) -> bool:
        return question.space.game_class.exact_potential and path_kind(question) is not None

    def errors(self, question: Question) -> dict[int, Fraction | None]:
        """For each observer, in units of ε, the most by which her proxies misjudge a change of payoff.

        None where there is no such bound.
        """
        # Under sorted dominance, every acceptable evaluator has the best replies of max.
        f = MAX if question.certified else question.evaluator
        errors: dict[int, Fraction | None] = {}
        for i, hidden in hidden_from(question.space.links).items():
            count = prod(question.space.shape[j] for j in hidden)
            if not {(i, j) for j in hidden} <= set(question.space.coupled):
                errors[i] = None
            elif not question.dynamics.outage.uses_proxies:
                errors[i] = Fraction(2 * len(hidden))
            elif isinstance(f, Weighted) and f.acceptable(count):
                # Scaling the proxies changes no best reply, but it changes the resistances.
                scaled = sum(f.weights(count)) != 1 and path_kind(question) == "tight"
                errors[i] = None if scaled else len(hidden) * sum(f.errors(count), Fraction(0))
            else:
                errors[i] = Fraction(2 * len(hidden)) if f is Family.BOUNDED else None
        return errors

    def floor(self, question: Question) -> Bound:
        """Q's denominator is at most 1, so a bound on its numerator bounds it."""
        space, loss = question.space, Fraction(0)
        for i, error in self.errors(question).items():
            if error is None or space.epsilon is None:
                return NOTHING
            if space.shape[i] > 1:
                loss += space.epsilon * error * space.profiles / space.shape[i]
        return Bound(1 - loss)

    def constrain(self, draft: Draft) -> None:
        assert draft.stand_in is not None
        unknowns, question, model = draft.terms.unknowns, draft.terms.question, draft.terms.model
        process, height = process_after(draft), unknowns.welfare
        game = process.source.blind or process.source.nominal
        if path_kind(question) == "tight":
            height = [w + v for w, v in zip(height, process.once(Potentials).least, strict=True)]
        space = question.space
        eps = unknowns.eps(space.coupled) if space.epsilon is None else Lin(space.epsilon)
        errors, hidden = self.errors(question), hidden_from(space.links)
        drops: dict[tuple[int, ...], list[Lin]] = defaultdict(list)
        for line in (line for line in game.lines if line.player in errors):
            # The height lost on this line: that of its move, or 0 if the path does not use it.
            drop = model.real(Range(0, 1), game.label(f"drop{line.player + 1}", line.cells[0]))
            seen = np.delete(np.unravel_index(line.cells[0], game.shape), hidden[line.player])
            drops[line.player, *seen].append(drop)
            model.add(some([drop <= 0, *(draft.moves[step] for step in steps(line))]))
            model.add(*(some([no(draft.moves[a, b]), drop <= height[a] - height[b]]) for a, b in steps(line)))
            if (error := errors[line.player]) is not None:
                model.add(drop <= eps * error)
        model.add(total(chain(*drops.values())) >= height[0] - draft.stand_in.top)
        if None not in errors.values():
            alike = [(total(own), len(own) * (errors[key[0]] or 0)) for key, own in drops.items()]
            _name_levels(model, eps, alike, [1 - x for x in height])


def _name_levels(model: Model, eps: Lin, alike: list[tuple[Lin, Fraction | int]], depths: list[Lin]) -> None:
    """A solver learns only in terms of the comparisons that it is given. With these it can learn once that
    she loses at most 2ε on some lines that she cannot tell apart, and need not find that out for each path.

    `alike` has the loss on each such set of lines, and the most that it can be in units of ε.
    """
    so_far = list(accumulate(alike, lambda a, b: (a[0] + b[0], a[1] + b[1])))
    deepest = so_far[-1][1] if so_far else 0
    with model.group("Names for round levels of loss. They rule nothing out."):
        for loss, most in (*alike, *so_far[1:-1], *((depth, deepest) for depth in depths)):
            for level in range(min(ceil(most), _MOST_LEVELS)):
                model.define(loss <= eps * level, "level_")
