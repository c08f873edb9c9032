"""A proof as a folder for a referee: an SMT-LIB file for each case, and a page that explains them."""

import re
from collections.abc import Iterator
from hashlib import sha256
from importlib.resources import files
from pathlib import Path
from uuid import uuid4

from cxsearch.games.evaluators import name_of
from cxsearch.games.shapes import shape_text, shapes_text
from cxsearch.lemmas.registry import LEMMAS, LEVELS, TWO_ACTIONS
from cxsearch.problem.bound import ANYTHING
from cxsearch.problem.proof import Exclusion
from cxsearch.problem.question import Question
from cxsearch.problem.results import Extremum, Result, Verdict
from cxsearch.problem.sense import Sense
from cxsearch.problem.subjects import ALWAYS, Claim, Objective, uses_evaluator
from cxsearch.proofs.anarchy import wording
from cxsearch.text import visible


def export(result: Result, folder: Path) -> Path:
    """Write the proof to a new folder inside `folder`. It is named after its content, and appears whole."""
    assert result.proof is not None
    texts = {
        name: case.script or ""
        for part in result.proof.parts
        for name, case in zip(_names(part), part.cases, strict=True)
    }
    prices = [x for x in getattr(result, "prices", [result]) if x.price]
    texts["README.md"] = "\n".join(_certificates(prices) if prices else _page(result)) + "\n"
    last = prices[-1] if prices else result if isinstance(result, Extremum) else result.proof.parts[-1]
    question = last.question
    words = [
        _title(question)[:40],
        str(question.space.game_class)[:40],
        name_of(question.evaluator)[:20],
        f"{question.space.players} players" if prices else shape_text(question.space.shape),
    ]
    name = re.sub("[^a-z0-9]+", "-", "-".join(map(str, words)).lower()).strip("-")
    target = folder / f"{name}-{sha256(repr(texts).encode()).hexdigest()[:8]}"
    if not target.exists():
        (draft := folder / f".{uuid4().hex}.part").mkdir(parents=True)
        for file, text in texts.items():
            (draft / file).write_text(text, encoding="utf-8")
        draft.rename(target)
    return target


def _title(question: Question) -> str:
    subject = question.subject
    if isinstance(subject, Objective):
        return subject.source.text
    return subject.name or subject.test.text


def _is_denial(part: Exclusion) -> bool:
    return isinstance(part.question.subject, Claim) and part.question.subject.test.negated


def _names(part: Exclusion) -> list[str]:
    stem, width = (
        shape_text(part.question.space.shape) + "-vacuous" * _is_denial(part),
        len(str(len(part.cases))),
    )
    return [f"{stem}-case-{k:0{width}}.smt2" for k in range(1, len(part.cases) + 1)]


def _code(text: str) -> str:
    """Users' text as Markdown that can only be text."""
    return "`" + visible(text).replace("`", "'") + "`"


def _certificates(results: list[Extremum]) -> Iterator[str]:
    yield from ("# A price of anarchy", "", "No solver takes part. The checker verifies the finding.")
    for result in results:
        assert result.price is not None
        price = result.price
        yield from ("", f"## {price.players} agents", "", _code(wording.setting(result.question, price)))
        yield from (
            "",
            wording.conclusion(price),
            *(f"    {line}" for line in ("", *wording.rule(price))),
            "",
        )
        yield from (f"    {wording.inequality(price)}", f"    with {wording.multipliers(price)}", "")
        yield from (
            wording.reason(price),
            "",
            *(f"    {x.multiplier} × {wording.step_text(x)}" for x in price.steps),
        )
    yield from ("", "## What it assumes", "", f"- **{TWO_ACTIONS.name}.** {TWO_ACTIONS.says}")


def _page(result: Result) -> Iterator[str]:
    assert result.proof is not None
    proof, question = result.proof, result.proof.parts[0].question
    yield from (f"# A proof about {_code(_title(question))}", "", "## The statement", "")
    yield from _scope(question)
    yield from ("", *_conclusion(result), "", "## What it assumes", "")
    yield "The definitions of the paper, as the queries spell them out. " + (
        "And these lemmas, whose hypotheses were checked for this question:"
        if proof.lemmas
        else "And no lemma."
    )
    for name in proof.lemmas:
        yield from ("", f"- **{name}.** {LEMMAS[name].says}")
    if not proof.solver:
        yield from ("", "The bound follows from a lemma alone, so there is no query.")
        return
    yield from ("", "## The queries", "")
    yield (
        f"Z3 found each query unsatisfiable{', and cvc5 agreed' * proof.cross_checked}. To repeat one, run "
        "`z3 FILE` or `cvc5 FILE`, which must answer `unsat`. Each group of assertions has a comment."
    )
    for part in proof.parts:
        yield from _cases(part)
    yield from ("", "## The variables", "", files(__package__).joinpath("variables.md").read_text("utf-8"))


def _scope(question: Question) -> Iterator[str]:
    space, subject = question.space, question.subject
    name, *rules = space.game_class.options.items()
    given = "".join(f", {key} {_code('; '.join(texts))}" for key, texts in rules)
    yield f"- Class: {name[1]}{given}, with real payoffs, W ≥ 0 and max W = 1."
    yield f"- Links (observer:hidden): {space.hide}."
    if question.dynamics.text:
        yield f"- Dynamics: {question.dynamics.text}."
    over = f", over the links {space.coupling}" if space.coupling else ""
    yield f"- ε: {'any' if space.epsilon is None else f'at most {space.epsilon}'}{over}."
    if uses_evaluator(subject):
        yield f"- Evaluator: {_code(name_of(question.evaluator))}."
    if subject.assume != ALWAYS:
        yield f"- Assumption: {_code(subject.assume.text)}."
    for word, text in dict(pair for expression in subject.expressions for pair in expression.let).items():
        yield f"- Name: {_code(f'{word} = {text}')}."


def _conclusion(result: Result) -> Iterator[str]:
    assert result.proof is not None
    part = result.proof.parts[0]
    subject, shape = part.question.subject, shape_text(part.question.space.shape)
    if isinstance(result, Verdict):
        claim = _code(result.statement.claim.test.text)
        if result.proved:
            yield f"On {shapes_text(result.proved, None)}, no such game makes {claim} false."
            yield "Each of them has a game that makes it true, which was checked exactly."
        if result.empty:
            yield f"On {shapes_text(result.empty, None)}, no such game makes {claim} either true or false."
    elif isinstance(subject, Claim):
        truth = str(subject.exists).lower()
        yield f"No such game of the shape {shape} makes {_code(subject.test.text)} {truth}."
    elif part.bound == ANYTHING:
        yield f"No such game of the shape {shape} has {_code(_title(part.question))} defined."
    else:
        sense = part.question.sense
        title = _title(part.question) if subject.quality else f"({_title(part.question)})"
        bound = _code(f"{title} {sense.order(part.bound.inclusive)} {sense.signed(part.bound.finite)}")
        yield f"Every such game of the shape {shape} has {bound}, where that is defined."
    if isinstance(result, Extremum) and result.question != part.question:
        yield "A game that is bad for all evaluators is bad for max."
        yield f"So this bounds the family {result.evaluator} too."
    if isinstance(result, Extremum) and result.extremum is not None:
        yield f"The bound is the {result.question.sense.extremum}: " + (
            "the witness attains it."
            if result.attained
            else "an exact linear program shows that the games with the witness's pattern approach it."
        )


def _cases(part: Exclusion) -> Iterator[str]:
    subject = part.question.subject
    sought = "a game with a value within the case's bound"
    if isinstance(subject, Claim):
        sought = f"a game that makes the claim {str(subject.exists or _is_denial(part)).lower()}"
    yield from (
        "",
        f"### {shape_text(part.question.space.shape)}: there is no {sought.removeprefix('a ')}",
        "",
    )
    yield f"Lemmas: {', '.join(sorted(part.lemmas)) or 'none'}."
    if part.lemmas == {LEVELS.name}:
        yield "The query has no payoffs, only the levels that such a game would have."
    elif len(part.cases) > 1 and "path" not in part.lemmas:
        yield "One assertion about a witness is a disjunction, and the cases share out all of its parts."
    elif len(part.cases) > 1:
        yield (
            "By the lemma path, any such game can be renumbered so that its path starts at the first "
            "profile, and each mover picks an action that the path has met or her first unused one. Each "
            "beginning below that is not listed as a case of its own is split into the path that ends there "
            "and all its next steps. So every game falls under one of these cases."
        )
    if part.question.sense is Sense.GREATEST:
        yield "The queries minimise, so each value in them and in this table is the objective's negative."
    yield from ("", "| File | Case | Excludes |", "|---|---|---|")
    for name, case in zip(_names(part), part.cases, strict=True):
        excluded = (
            "all"
            if case.bound == ANYTHING
            else f"values {'up to' if case.bound.inclusive else 'below'} {case.bound.value}"
        )
        yield f"| {name} | {case.text} | {excluded} |"
