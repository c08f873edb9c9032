"""The terms of a claim or an objective, as written, with their values on a witness."""

from collections.abc import Iterator

import numpy as np

from cxsearch.errors import InputError
from cxsearch.language import schemas as s
from cxsearch.language import tree as t
from cxsearch.language.evaluate import Evaluation
from cxsearch.language.expand import Bindings, expand, instances
from cxsearch.problem.results import Result
from cxsearch.report.wording import number, set_text

# Their values are plain from the game or from the text.
_UNSHOWN = (t.GameTerm, t.ProfileTerm, t.Everything, s.Listed, s.RangeTerm)


def term_values(result: Result) -> dict[str, str]:
    if not (result.question and result.witness):
        return {}
    evaluation = result.question.evaluation(result.witness)
    nodes = (node for tree in result.question.subject.trees for node in t.walk(tree) if _shown(node))
    return {node.text: text for node in nodes for text in _value(node, evaluation)}


def _shown(node: t.Node) -> bool:
    literal = all(isinstance(x, t.Constant | t.Arithmetic) for x in t.walk(node)) and not node.text.isalpha()
    return node.text not in ("", "True") and not (literal or node.free or isinstance(node, _UNSHOWN))


def _value(node: t.Node, evaluation: Evaluation) -> Iterator[str]:
    try:
        value = evaluation(expand(node, evaluation.game.shape))
    except InputError:
        # The claim itself keeps this term away from the shape.
        return
    if isinstance(node, t.SetTerm):
        yield "undefined" if value is None else set_text(evaluation.game, value)
    else:
        yield (str(value).lower() if isinstance(value, bool) else number(value)) + _where(
            node, value, evaluation
        )


def _where(node: t.Node, value: object, evaluation: Evaluation) -> str:
    """The first values of the variables that decide a quantifier, or give a least or a greatest number."""
    deciding = isinstance(node, s.Quantified) and value is not node.universal
    extreme = isinstance(node, s.Folded) and node.fold is not s.Fold.SUM
    if isinstance(node, s.Quantified | s.Folded) and (deciding or extreme) and value is not None:
        for bound, guard, body in instances(node.over, evaluation.game.shape):
            if evaluation(guard) and evaluation(body) == value:
                return _bindings(bound, evaluation)
    return ""


def _bindings(bound: Bindings, evaluation: Evaluation) -> str:
    def text(value: t.Node) -> object:
        if isinstance(value, t.Profile):
            return tuple(map(int, np.unravel_index(value.index, evaluation.game.shape)))
        return evaluation(value)

    # The variables of a built-in function have no names that the user knows.
    named = [f"{variable.text} = {text(value)}" for variable, value in bound.items() if variable.text]
    return f", at {', '.join(named)}" if named else ""
