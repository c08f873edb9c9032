"""What a finding's file says, worked out with the product's kernels, and how it is laid out."""

import json
import platform
from collections.abc import Sequence
from functools import cache
from importlib.metadata import version
from typing import Any

import numpy as np

from cxsearch.archive.entry import FORMAT
from cxsearch.archive.finding import Provenance
from cxsearch.archive.proof_finding import Shown, bounds_json
from cxsearch.concepts.definitions.ss import SS
from cxsearch.concepts.impaired import Played
from cxsearch.concepts.long_run import StableUnder
from cxsearch.concepts.quality import Failure, Measure
from cxsearch.concepts.registry import standard
from cxsearch.concepts.solutions import state_potentials
from cxsearch.dynamics.failures import Outage
from cxsearch.dynamics.rules import PAPER, Dynamics
from cxsearch.formats.json_game import to_json
from cxsearch.games import exact
from cxsearch.games.evaluators import Evaluator, name_of
from cxsearch.games.evaluators.single import Custom
from cxsearch.games.exact import Mask
from cxsearch.games.game import Game
from cxsearch.games.reduction import sorted_dominance
from cxsearch.games.shapes import Shape
from cxsearch.games.space import Space, epsilon
from cxsearch.language import tree as t
from cxsearch.language.evaluate import Evaluation
from cxsearch.problem.proof import Proof
from cxsearch.problem.question import Question, Witness
from cxsearch.problem.sense import Sense
from cxsearch.problem.subjects import ALWAYS, Expression, Objective, Subject, terms

_LIBRARIES = ("cxsearch", "hypothesis", "numba", "numpy", "ortools", "z3-solver")
_WIDTH = 110
# With many players, breaking every level would make a file mostly spaces and brackets.
_DEEPEST_INDENT = 10


def compose(subject: Subject | None, space: Space, failure: Failure, how: Provenance) -> dict[str, Any]:
    kind, described = _subject(subject)
    derived = facts(subject, failure)
    return {
        "format": FORMAT,
        "kind": kind,
        "subject": described,
        "scope": _scope(space, failure.evaluator, failure.dynamics, shape=list(space.shape)),
        "value": derived.pop("value"),
        "game": to_json(failure.game),
        **derived,
        "provenance": {
            "command": how.command,
            "engine": how.engine,
            "seed": how.seed,
            **bounds_json(
                subject.sense if isinstance(subject, Objective) else Sense.LEAST, how.lower_bound, how.infimum
            ),
            "attained": how.attained,
            "versions": _versions(),
        },
    }


def compose_proof(
    question: Question,
    shapes: Sequence[Shape],
    shown: Shown,
    proof: Proof,
    witness: Witness | None,
    how: Provenance,
) -> dict[str, Any]:
    return {
        "format": FORMAT,
        "kind": "proof",
        "subject": _subject(question.subject)[1],
        "scope": _scope(
            question.space, question.evaluator, question.dynamics, shapes=list(map(list, shapes))
        ),
        "shows": {
            "vacuous_on": list(map(list, shown.vacuous_on)),
            **bounds_json(shown.sense, shown.lower_bound, shown.infimum),
            "strict": shown.strict,
            "attained": shown.attained,
        },
        "proof": how_proved(proof),
        "game": witness and to_json(witness.game),
        "provenance": {"command": how.command, "seed": how.seed, "versions": _versions()},
    }


def framed(kind: str, question: Question, body: dict[str, Any], how: Provenance) -> dict[str, Any]:
    """A theorem's own parts, between those that all findings have."""
    space = question.space
    size = {"players": space.players} if kind == "certificate" else {"shape": list(space.shape)}
    return {
        "format": FORMAT,
        "kind": kind,
        "subject": _subject(question.subject)[1],
        "scope": _scope(space, question.evaluator, question.dynamics, **size),
        **body,
        "provenance": {"command": how.command, "seed": how.seed, "versions": _versions()},
    }


def how_proved(proof: Proof) -> dict[str, Any]:
    return {"lemmas": list(proof.lemmas), "solver": proof.solver, "cross_checked": proof.cross_checked}


def _scope(space: Space, evaluator: Evaluator, dynamics: Dynamics, **shapes: object) -> dict[str, Any]:
    return {
        **space.game_class.options,
        **shapes,
        "epsilon": exact.text(space.epsilon),
        "hide": space.hide,
        **({"coupling": space.coupling} if space.coupling else {}),
        "evaluator": name_of(evaluator),
        **dynamics.options,
    }


def facts(subject: Subject | None, failure: Failure) -> dict[str, Any]:
    """The parts of a finding that follow from its game."""
    tabulated = failure.reduced if failure.proxy or isinstance(failure.evaluator, Custom) else None
    concepts = standard(failure.dynamics.rule)
    value = (
        subject.sense.signed(subject.value(Evaluation(failure))) if isinstance(subject, Objective) else None
    )
    return {
        "value": exact.text(value),
        "record": {
            "epsilon": exact.text(epsilon(failure.game, failure.coupling)),
            "nominal": {c.name: _listed(failure.nominal[c]) for c in concepts},
            "reduced": {c.name: _listed(failure.states(c)) for c in concepts},
            **{
                m.replace("-", "_"): {c.name: exact.text(failure.bound(m, c)) for c in concepts}
                for m in Measure
            },
        },
        "certificates": {
            "sorted_dominance": sorted_dominance(failure.game, failure.hide),
            "proxy": _tables(tabulated.game) if tabulated else None,
            "potentials": potentials(subject, failure),
        },
    }


def _tables(game: Game) -> dict[str, Any]:
    return {key: part for key, part in to_json(game).items() if key in ("costs", "welfare", "utilities")}


def _listed(states: Mask | None) -> Any:
    return None if states is None else np.argwhere(states).tolist()


def potentials(subject: Subject | None, failure: Failure) -> dict[str, Any]:
    """One table for each set of stable states that matters, under its name in the claim language.

    Under the paper's dynamics the name is the game's alone. Any other table has a last axis for the memory.
    """
    evaluation, own, tables = Evaluation(failure), failure.dynamics, {}
    recorded = [t.Solutions(SS.under(own.rule), game) for game in (t.Nominal(), t.Reduced(outage=own.outage))]
    for solutions in dict.fromkeys(
        [*recorded, *(x for _, x in t.sets_in(terms(subject) if subject else ()))]
    ):
        concept, game = solutions.concept, solutions.game
        if not isinstance(concept, StableUnder):
            continue
        played: Played | None = failure.game
        name, outage = "G", Outage.PERMANENT
        if isinstance(game, t.Reduced):
            after, outage = evaluation(game), game.outage
            unsized = after.certified and outage.uses_proxies and not concept.by_best_replies
            played, name = None if unsized else after.played, _name(game, failure)
        if played is None:
            continue
        table = state_potentials(played, concept.rule)
        if own == Dynamics(concept.rule, outage) == PAPER:
            tables[name] = table[..., 0].strings()
        else:
            tables[f"ss({name}, rule='{concept.rule}')"] = table.strings()
    return tables


def _name(game: t.Reduced, failure: Failure) -> str:
    words = [] if game.outage is failure.dynamics.outage else [f"failure='{game.outage}'"]
    if game.evaluator or game.hide:
        hide, f = game.hide or failure.hide, name_of(game.evaluator or failure.evaluator)
        words.insert(0, f"'{f}', '{hide}'" if game.outage.uses_proxies else f"hide='{hide}'")
    return f"reduced({', '.join(words)})" if words else "Gf"


def _subject(subject: Subject | None) -> tuple[str, dict[str, Any]]:
    if subject is None:
        return "game", {}
    assume = None if subject.assume.text == ALWAYS.text else _condition(subject.assume)
    if isinstance(subject, Objective):
        if q := subject.quality:
            return "objective", {"measure": q.measure.value, "concept": q.concept.name, "assume": assume}
        greatest = subject.sense is Sense.GREATEST
        return "objective", {"objective": _condition(subject.source), "maximize": greatest, "assume": assume}
    kind = "witness" if subject.exists else "counterexample"
    return kind, {"name": subject.name, "claim": _condition(subject.test), "assume": assume}


def _condition(condition: Expression) -> dict[str, Any]:
    return {"text": condition.text} | ({"let": dict(condition.let)} if condition.let else {})


@cache
def _versions() -> dict[str, str]:
    return {"python": platform.python_version()} | {name: version(name) for name in _LIBRARIES}


def layout(value: Any, indent: str = "", taken: int = 0) -> str:
    """JSON in which whatever fits on a line stands on one, so that tables read as tables."""
    inner, nested = indent + "  ", isinstance(value, dict) or (isinstance(value, list) and _is_table(value))
    if not nested or len(indent) > _DEEPEST_INDENT:
        return json.dumps(value)
    if _entries(value) < _WIDTH and len(indent) + taken + len(flat := json.dumps(value)) < _WIDTH:
        return flat
    if isinstance(value, dict):
        lines = [f"{inner}{json.dumps(key)}: {layout(x, inner, len(key) + 4)}" for key, x in value.items()]
    else:
        lines = [inner + layout(x, inner) for x in value]
    opening, closing = "{}" if isinstance(value, dict) else "[]"
    return opening + "\n" + ",\n".join(lines) + "\n" + indent + closing


def _is_table(value: list[Any]) -> bool:
    return bool(value) and isinstance(value[0], list | dict)


def _entries(value: Any) -> int:
    """How many numbers it holds, without reading a large table through."""
    if isinstance(value, dict):
        return sum(map(_entries, value.values()))
    return len(value) * _entries(value[0]) if isinstance(value, list) and value else 1
