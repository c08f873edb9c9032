"""Sentences and phrases that the terminal, the notebook and the report share."""

from collections.abc import Sequence
from fractions import Fraction
from math import nan
from typing import Any

import numpy as np

from cxsearch.concepts.quality import extreme
from cxsearch.formats.json_game import structure_json, to_json
from cxsearch.formats.names import player_name, profile_name
from cxsearch.games.exact import Mask
from cxsearch.games.game import Game
from cxsearch.games.shapes import Shape, shape_text, shapes_text
from cxsearch.language import tree as t
from cxsearch.problem.proof import Proof
from cxsearch.problem.question import Question
from cxsearch.problem.results import Extremum, Result, Verdict
from cxsearch.problem.subjects import Objective
from cxsearch.text import visible

MEASURE_NAMES = {"q-minus": "Q⁻", "q-plus": "Q⁺"}
# Beyond this many profiles a game is summarised.
MAX_SHOWN = 150
# Beyond this many it is left out of a result's JSON, which would take many seconds to write.
MAX_IN_JSON = 1_000_000
_HUGE = Fraction(10**300)

_SOURCES = {
    "supplied": "supplied with the game",
    "common": "the common payoff",
    "potential": "the exact potential, with minimum 0",
    "sum": "the sum of the payoffs",
}


def number(value: Fraction | None) -> str:
    return "undefined" if value is None else str(value)


def decimal(value: Fraction) -> str:
    if value.denominator == 1 or abs(value) > 10**9:
        return str(value)
    return f"{value} {'=' if 10**6 % value.denominator == 0 else '≈'} {float(value):.6g}"


def as_float(value: Fraction | None) -> float:
    """For an axis or a spreadsheet. An exact number can pass what a float holds."""
    return nan if value is None else float(max(-_HUGE, min(value, _HUGE)))


def worst_loss_text(result: Extremum) -> str | None:
    """Without a proof, the worst game may lose more than the witness does."""
    text = loss_text(result.loss)
    return text and "≥ " * (result.extremum is None) + text


def loss_text(loss: Fraction | None) -> str | None:
    """1 − Q in units of ε: exact if that is short."""
    if loss is None or loss == 0:
        return None if loss is None else "0"
    if abs(loss) < 10**9 and loss.denominator > 1:
        return (
            f"{'' if 10**4 % loss.denominator == 0 else '≈'}{float(loss):.4f}".rstrip("0").rstrip(".") + "ε"
        )
    return f"{loss}ε"


def game_json(game: Game | None) -> dict[str, Any] | None:
    return to_json(game) if game and game.profiles <= MAX_IN_JSON else None


def witness_json(result: Result) -> dict[str, Any] | None:
    """A game that is too large for tables still has its resources."""
    return game_json(result.game) or (structure_json(result.structure) if result.structure else None)


def shape_of(result: Extremum) -> str:
    return result.question.space.all_shapes_text if result.all_shapes else shape_text(result.shape)


def covered_text(result: Verdict, shapes: Sequence[Shape]) -> str:
    """Where all shapes were asked for, each of these stands for all of its number of players."""
    if result.prices and result.verdict != "refuted":
        return f"all of {', '.join(str(len(shape)) for shape in shapes)} players" if shapes else "none"
    return shapes_text(shapes)


def sentence(note: str) -> str:
    """A note that starts with the name of an evaluator keeps its spelling."""
    first = note.split(" ", 1)[0]
    return f"{first.capitalize() if first.isalpha() else first}{note.removeprefix(first)}."


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def set_text(game: Game, states: Mask | None, shown: int = 4) -> str:
    """The first few profiles of a set, and the range of W over all of it."""
    if states is None:
        return "depends on the evaluator"
    if not len(members := np.flatnonzero(states)):
        return "empty"
    profiles = [profile_name(game, tuple(map(int, np.unravel_index(a, game.shape)))) for a in members[:shown]]
    rest = f" and {len(members) - shown:,} more" if len(members) > shown else ""
    low, high = extreme(game, states, greatest=False), extreme(game, states, greatest=True)
    low, high = (high, low) if game.costs else (low, high)
    return f"{', '.join(profiles)}{rest}, " + (f"W = {low}" if low == high else f"W from {low} to {high}")


def welfare_text(game: Game) -> str:
    """How W was chosen."""
    how = game.normalisation
    source = "what the structure gives" if game.structure else _SOURCES[how.source]
    source = source.replace("payoff", "cost") if game.costs else source
    text = "The numbers are costs. " * game.costs + f"W is {source}; shift {how.shift}, scale {how.scale}."
    if not game.welfare.max():
        return f"{text} It is 0 everywhere, so nothing is scaled and Q is undefined."
    return text if how.scale == 1 else f"{text} W and all utilities are divided by the scale."


def arrangement_text(game: Game) -> str:
    """Who chooses the rows, the columns and the matrix."""
    names = [player_name(game, i) for i in range(game.players)]
    roles = {"Rows": names[:1], "Columns": names[1:2], "Matrices": names[2:]}
    text = " ".join(f"{role}: {', '.join(players)}." for role, players in roles.items() if players)
    return text + " The numbers are costs." * game.costs


def summary_text(game: Game) -> str:
    """What stands in for the matrices of a large game."""
    low, high = min(u.min() for u in game.utilities), max(u.max() for u in game.utilities)
    return (
        f"A {shape_text(game.shape)} game has {game.profiles:,} profiles, too many to show. "
        f"Utilities lie between {low} and {high}. Optima: {set_text(game, game.optima, 2)}."
    )


def subject_text(question: Question) -> str:
    """`Q⁻ under ABR`, an objective as it is written, or the claim's name."""
    subject = question.subject
    if isinstance(subject, Objective):
        q = subject.quality
        return (
            f"{MEASURE_NAMES[q.measure]} under {q.concept.name.upper()}"
            if q
            else visible(subject.source.text)
        )
    return visible(subject.name or subject.test.text)


def scope_text(question: Question, with_links: bool = True) -> str:
    """The class, the links, the assumption, and what the `let` names mean."""
    space, assume = question.space, question.subject.assume.text
    where = "" if assume == "True" else f", where {visible(assume)}"
    matter = space.epsilon is not None or any(
        isinstance(x, t.Quotient | t.Reduced | t.Eps) for x in question.nodes
    )
    links = f", links {space.hide}" * (with_links and matter) + f", coupling {space.coupling}" * bool(
        space.coupling
    )
    dynamics = f", with {question.dynamics.text}" * bool(question.dynamics.text)
    let = dict(pair for expression in question.subject.expressions for pair in expression.let)
    names = "".join(f", with {visible(name)} = {visible(text)}" for name, text in let.items())
    return f"{visible(str(space.game_class))} games{links}{dynamics}{where}{names}"


def value_name(question: Question) -> str:
    return "Q" if isinstance(question.objective, t.Quality) else "value"


def under(evaluator: str | None, text: str) -> str:
    """A heading, led by the evaluator if it matters."""
    return f"{visible(evaluator)}: {text}" if evaluator else text


def proof_json(proof: Proof | None) -> dict[str, object] | None:
    if proof is None:
        return None
    how = {"lemmas": list(proof.lemmas), "solver": proof.solver, "cross_checked": proof.cross_checked}
    return how | {
        "finding": proof.finding and str(proof.finding),
        "queries": proof.queries and str(proof.queries),
    }


def proof_text(proof: Proof) -> str:
    """`by Z3, with the lemmas ...`, and where its files are."""
    places = {"archived as": proof.finding, "exported to": proof.queries}
    return f"by {proof}" + "".join(f"; {verb} {visible(str(path))}" for verb, path in places.items() if path)
