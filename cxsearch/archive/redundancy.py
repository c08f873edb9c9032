"""When a stored finding makes a new one redundant."""

from dataclasses import replace

from cxsearch.archive.document import facts
from cxsearch.archive.finding import Finding
from cxsearch.archive.recheck import recheck
from cxsearch.errors import ArchiveError
from cxsearch.games.canonical import same_up_to_relabelling
from cxsearch.games.links import parse_links
from cxsearch.games.shapes import fits
from cxsearch.problem.question import Objective, Question, Subject, conditions


def supersedes(old: Finding, new: Finding, question: Question | None) -> bool:
    """Whether `old` still checks, and says all that `new` does with a game that is no larger."""
    shape = new.space.shape
    if old.evaluator != new.evaluator or not fits(old.space.shape, shape):
        return False
    if parse_links(old.space.hide, len(shape)) != new.space.links:
        return False
    try:
        if question is None:
            covers = old.space.shape == shape and same_up_to_relabelling(old.game, new.game)
        else:
            covers = _as_good(old, new) and (question.encodable or _answers(old, question))
    except ArchiveError:
        return False
    return covers and not recheck(old).differences


def _as_good(old: Finding, new: Finding) -> bool:
    return (
        old.kind == new.kind
        and replace(old.space, shape=new.space.shape, hide=new.space.hide) == new.space
        and (old.value or 0) <= (new.value or 0)
        and _meaning(old.subject) == _meaning(new.subject)
    )


def _meaning(subject: Subject | None) -> object:
    """A subject without its name and its spelling."""
    assert subject is not None
    goal = (subject.measure, subject.concept) if isinstance(subject, Objective) else None
    return goal, [
        condition.text if condition.predicate else condition.tree for condition in conditions(subject)
    ]


def _answers(old: Finding, question: Question) -> bool:
    """Two Python functions can share a name, so the new one is run on the old game.

    It may index the game, and so it is only ever shown the shape that it was written for.
    """
    if old.space.shape != question.space.shape or question.value(old.witness) is None:
        return False
    return facts(old.subject, question.evaluation(old.witness).failure) == facts(old.subject, old.failure)
