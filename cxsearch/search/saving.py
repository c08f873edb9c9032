"""The end of a search: archiving its witnesses, and handing them over even after Ctrl-C."""

import shlex
from dataclasses import replace
from math import inf
from typing import TypeVar

from cxsearch.archive.finding import Provenance
from cxsearch.errors import ArchiveError, Interrupted
from cxsearch.games.evaluators import name_of
from cxsearch.games.shapes import shape_text
from cxsearch.problem.question import ALWAYS, Claim, Question
from cxsearch.problem.results import Minimum, Result
from cxsearch.runtime.scheduler import Scheduler
from cxsearch.search.settings import Settings

R = TypeVar("R", bound=Result)


def _command(question: Question, settings: Settings) -> str:
    """A command that asks the question again, with nothing in it that belongs to this machine."""
    subject, space = question.subject, question.space
    assume = None if subject.assume == ALWAYS else subject.assume.text
    options: dict[str, object] = {"class": space.game_class, "shape": shape_text(space.shape)}
    options |= {"epsilon": space.epsilon, "evaluator": name_of(question.evaluator), "hide": space.hide}
    if isinstance(subject, Claim):
        words = ["hunt", subject.name or subject.test.text]
        options["assume"] = assume
    else:
        words = ["minimize", "--measure", subject.measure, "--concept", subject.concept]
        options["where"] = assume
    options |= {"engine": settings.engine, "seed": settings.seed}
    options["work"] = settings.work if settings.work < inf else None
    words += [
        word for key, value in options.items() if value is not None for word in (f"--{key}", str(value))
    ]
    return shlex.join(["cxsearch", *words])


def saved(result: R, question: Question | None, settings: Settings) -> R:
    """The result with its finding. If the archive fails, the result says why and keeps its witness."""
    if not (settings.save and question and result.witness):
        return result
    provenance = Provenance(_command(question, settings), result.engine or "", settings.seed)
    if isinstance(result, Minimum):
        provenance = replace(
            provenance, lower_bound=result.lower_bound, infimum=result.infimum, attained=result.attained
        )
    try:
        return replace(result, finding=settings.archive.save(question, result.witness, provenance))
    except ArchiveError as error:
        return replace(result, unsaved=str(error))


def delivered(results: list[R], scheduler: Scheduler) -> tuple[R, ...]:
    if scheduler.interrupted:
        raise Interrupted(tuple(results))
    return tuple(results)
