"""An evaluator applied to unknown payoffs."""

from collections.abc import Sequence

from cxsearch.games.evaluators import Weighted
from cxsearch.solvers.linear import Lin, total
from cxsearch.solvers.model import Model


def evaluated(model: Model, f: Weighted, payoffs: Sequence[Lin], name: str = "proxy_") -> Lin:
    weights = f.weights(len(payoffs))
    if len(set(weights)) == 1:
        return total(payoffs) * weights[0]
    if any(weights[1:-1]):
        return total(x * w for x, w in zip(in_order(model, payoffs), weights, strict=True))
    least = -model.maximum([-x for x in payoffs], f"minus_min_{name}") if weights[0] else Lin()
    greatest = model.maximum(payoffs, f"max_{name}") if weights[-1] else Lin()
    return least * weights[0] + greatest * weights[-1]


def in_order(model: Model, payoffs: Sequence[Lin]) -> list[Lin]:
    """Least first, by bubble sort, whose comparisons do not depend on the values."""
    ordered = list(payoffs)
    for end in range(len(ordered) - 1, 0, -1):
        for k in range(end):
            pair = ordered[k : k + 2]
            greater = model.maximum(pair)
            ordered[k : k + 2] = total(pair) - greater, greater
    return ordered
