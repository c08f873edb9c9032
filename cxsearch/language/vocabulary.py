"""The built-in names and functions. Those that the language can express are defined in it."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import partial
from types import MappingProxyType
from typing import Any, NamedTuple

from cxsearch.concepts.concept import Concept
from cxsearch.concepts.long_run import LongRun
from cxsearch.concepts.quality import Measure
from cxsearch.concepts.registry import CONCEPTS
from cxsearch.dynamics.failures import Outage
from cxsearch.dynamics.rules import Dynamics, Rule
from cxsearch.games.evaluators.single import Single
from cxsearch.games.invariance import Invariance
from cxsearch.language import schemas as s
from cxsearch.language import tree as t


class LinksText:
    """The kind of an argument such as "1:2,3:2"."""


class Function(NamedTuple):
    parameters: Mapping[str, type]
    """The kind of each."""
    meaning: Callable[..., t.Node] | str
    """What builds its node from the arguments, or a text of the language."""
    defaults: Mapping[str, Any] = MappingProxyType({})
    invariance: Invariance = Invariance.NONE
    """What its text cannot notice as a whole, though a part of it can. The contract test checks this."""
    reads_dynamics: bool = False
    """Whether its meaning takes the question's dynamics first."""


NAMES: dict[str, t.Node] = {
    "G": t.Nominal(),
    "Gf": t.Reduced(),
    "A": t.Everything(),
    "N": s.Everyone(),
    "optima": t.Optima(),
    "eps": t.Eps(),
    "profiles": s.Profiles(),
    "players": s.Players(),
}

_X: dict[str, type] = {"X": t.GameTerm}
_A: dict[str, type] = {"a": t.ProfileTerm}
_I: dict[str, type] = {"i": t.NumberTerm}
_S: dict[str, type] = {"S": t.SetTerm}
_IN_G = {"X": t.Nominal()}
# These compare a player's utilities along her own lines only, and treat all players alike.
_BY_GAINS = Invariance.LABELS | Invariance.SHIFTS


_RULE: dict[str, type] = {"rule": Rule}


def _quality(measure: Measure) -> Function:
    def build(own: Dynamics, concept: Concept, game: t.GameTerm | None, rule: Rule | None) -> t.Node:
        after, concept = t.Reduced(outage=own.outage), concept.under(rule or own.rule)
        if game in (None, after) and rule in (None, own.rule):
            return t.Quality(measure, concept, outage=own.outage)
        return t.QualityIn(measure, concept, game or after)

    return Function({"c": Concept, **_X, **_RULE}, build, {"X": None, "rule": None}, reads_dynamics=True)


def _solutions(concept: Concept) -> Function:
    def build(own: Dynamics, game: t.GameTerm, rule: Rule | None) -> t.Node:
        return t.Solutions(concept.under(rule or own.rule), game)

    if isinstance(concept, LongRun):
        return Function(_X | _RULE, build, {"rule": None}, reads_dynamics=True)
    return Function(_X, partial(t.Solutions, concept))


def _reduced(own: Dynamics, evaluator: Single | None, hide: str | None, failure: Outage | None) -> t.Node:
    return t.Reduced(evaluator, hide, failure or own.outage)


_REDUCTION: dict[str, type] = {"evaluator": Single, "hide": LinksText, "failure": Outage}

FUNCTIONS: dict[str, list[Function]] = {
    **{name: [_solutions(concept)] for name, concept in CONCEPTS.items()},
    "reduced": [Function(_REDUCTION, _reduced, dict.fromkeys(_REDUCTION), reads_dynamics=True)],
    "line": [Function(_A | _I, s.Line)],
    "replies": [
        Function(
            _A | _I | _X,
            "{b for b in line(a, i) if payoff(i, b, X) == max(payoff(i, c, X) for c in line(a, i))}",
            _IN_G,
            Invariance.ACTIONS | Invariance.SHIFTS,
        )
    ],
    "deviate": [Function(_A | _I | {"action": t.NumberTerm}, s.Deviation)],
    "range": [Function({"stop": t.NumberTerm}, partial(s.Range, t.Constant(Fraction(0))))],
    "actions": [Function(_I, s.Actions)],
    "W": [Function(_A, t.WelfareAt)],
    "U": [Function(_I | _A | _X, t.Utility, _IN_G)],
    "payoff": [Function(_I | _A | _X, t.Payoff, _IN_G)],
    "eps": [Function({"links": LinksText}, t.Eps)],
    "len": [Function(_S, t.Size), Function({"S": s.RangeTerm}, s.RangeSize)],
    "best": [Function(_S, partial(t.Welfare, True))],
    "worst": [Function(_S, partial(t.Welfare, False))],
    "q_minus": [_quality(Measure.MINUS)],
    "q_plus": [_quality(Measure.PLUS)],
    "poa": [Function(_X, "worst(pne(X)) / best(A)", _IN_G)],
    "pos": [Function(_X, "best(pne(X)) / best(A)", _IN_G)],
    "regret": [
        Function(
            _A | _X, "max(payoff(i, b, X) - payoff(i, a, X) for i in N for b in line(a, i))", _IN_G, _BY_GAINS
        )
    ],
    "gap": [
        Function(
            _X,
            "min(payoff(i, a, X) - payoff(i, b, X) for i in N for a in A "
            "if all(payoff(i, a, X) >= payoff(i, c, X) for c in line(a, i)) for b in line(a, i) if b != a)",
            _IN_G,
            _BY_GAINS,
        )
    ],
    "mpd": [Function(_X | {"Y": t.GameTerm}, t.Mpd)],
    "abs": [Function({"x": t.NumberTerm}, t.Abs)],
    "potential": [Function(_X, t.HasPotential)],
    "weakly_acyclic": [Function(_X, t.WeaklyAcyclic)],
    "best_reply_paths_end": [Function(_X, t.PathsEnd)],
    "improvement_paths_end": [Function(_X, t.ImprovementsEnd)],
    "aligned": [Function({"X": t.Reduced}, t.Aligned)],
    "implies": [Function({"premise": t.Test, "conclusion": t.Test}, lambda a, b: t.AnyOf((t.Not(a), b)))],
}
"""Each name's readings. The first that fits the arguments is taken."""
FUNCTIONS["range"].append(Function({"start": t.NumberTerm, "stop": t.NumberTerm}, s.Range))
FUNCTIONS["pne"].append(
    Function(_X | {"tolerance": t.NumberTerm}, "{a for a in A if regret(a, X) <= tolerance}")
)

OVER_GENERATORS = ("all", "any", "sum", "mean", "min", "max", "argmin", "argmax", "tuple")

KINDS = {
    t.GameTerm: "a game",
    t.Reduced: "a reduced game",
    t.SetTerm: "a set",
    t.NumberTerm: "a number",
    t.Test: "a test (true or false)",
    t.ProfileTerm: "a profile",
    s.RangeTerm: "a list of numbers",
}
