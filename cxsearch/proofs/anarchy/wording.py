"""A price of anarchy and its certificate, in the words of a paper."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import groupby

from cxsearch.formats.names import indexed
from cxsearch.games.structures.resources import Resources
from cxsearch.problem.anarchy import Price, Step
from cxsearch.problem.question import Question
from cxsearch.text import visible


def _times(factor: Fraction, term: str) -> str:
    return term if factor == 1 else f"{factor}·{term}"


def _own(price: Price) -> str:
    return ("J̃" if price.links else "J") if price.structure.costs else "Ũ" if price.links else "U"


def setting(question: Question, price: Price) -> str:
    space = question.space
    blind = f" On the links {space.hide}, the observer takes the hidden agents to be absent." * bool(
        price.links
    )
    agents = f"{price.players} agent{'s' * (price.players > 1)}"
    things = " and resources" * isinstance(price.structure, Resources)
    return (
        f"Take any {visible(str(space.game_class))} game of {agents}, "
        f"with any numbers of actions{things}.{blind}"
    )


def conclusion(price: Price) -> str:
    if price.value is None:
        return "An equilibrium can cost any multiple of the least cost."
    order = "at most" if price.structure.costs else "at least"
    return f"In each equilibrium W is {order} {price.value} times the optimum, and a game meets that bound."


def inequality(price: Price) -> str | None:
    """None if there is no bound."""
    if price.value is None:
        return None
    u, order = _own(price), "≤" if price.structure.costs else "≥"
    return f"W(a) {order} {_times(price.value, 'W(a*)')} + Σ λ_i·({u}_i(a) − {u}_i(a*_i, a_-i))"


def multipliers(price: Price) -> str:
    """Neighbours with one multiplier stand together."""
    runs = [
        (y, [i for i, _ in run]) for y, run in groupby(enumerate(price.multipliers, 1), lambda pair: pair[1])
    ]
    if len(runs) == 1:
        return f"every λ_i = {runs[0][0]}"
    names = ((y, [f"λ_{i}" for i in run]) for y, run in runs)
    return ", ".join(
        " = ".join([*(own if len(own) < 4 else [own[0], "…", own[-1]]), str(y)]) for y, own in names
    )


def reason(price: Price) -> str:
    sign = "positive" if price.structure.costs else "negative"
    end = f"In an equilibrium a, no term of the sum is {sign}."
    if isinstance(price.structure, Resources):
        return (
            f"{end} Both sides are sums over the resources, and the checker verifies the inequality for one "
            "resource with each set of users in a and in a*."
        )
    return (
        f"{end} The inequality is the sum of these multiples of what the class grants, and of terms that are "
        "at least 0. A set lists the agents whose actions it holds, with * for those of a*."
    )


def set_text(actions: int) -> str:
    """A set of actions, where each agent has two."""
    members = (f"{x // 2 + 1}{'*' * (x % 2)}" for x in range(actions.bit_length()) if actions >> x & 1)
    return "{" + ", ".join(members) + "}"


def step_text(step: Step) -> str:
    def w(actions: int) -> str:
        return f"W{set_text(actions)}"

    match step.name, step.about:
        case "monotone", (small, large):
            return f"{w(large)} ≥ {w(small)}"
        case "submodular", (one, other):
            return f"{w(one)} + {w(other)} ≥ {w(one | other)}" + f" + {w(one & other)}" * bool(one & other)
        case "contribution", (i, played):
            rest = played & ~(3 << 2 * (i - 1))
            return f"{indexed('U', i - 1)}{set_text(played)} ≥ {w(played)}" + f" − {w(rest)}" * bool(rest)
    return f"{w(step.about[0])} ≥ Σ U{set_text(step.about[0])}"


def rule(price: Price) -> Iterator[str]:
    """The utility rule as numbers, and what is known of its being the best."""
    if isinstance(game := price.structure, Resources):
        for basis, f in zip(game.rules.bases, game.rules.f(price.players), strict=True):
            yield f"f = {_listed(f[1:])}" + f" for the basis {visible(basis)}" * (len(game.rules.bases) > 1)


def _listed(numbers: Sequence[Fraction]) -> str:
    return ", ".join(map(str, numbers))


def optimality(price: Price) -> str:
    if price.design:
        return "No rule does better: the certificate also holds a game that is as bad under every rule."
    return "This rule is the best where no link fails. Another may do better on these links."
