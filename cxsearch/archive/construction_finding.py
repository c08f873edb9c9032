"""A construction as its file holds it: the block and its ends, and no table."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from math import prod
from pathlib import Path
from typing import Any

from cxsearch.archive.entry import TEXT, Entry, check_head, conform, number, reading, space_of
from cxsearch.errors import InputError, whole_number
from cxsearch.games import exact
from cxsearch.games.evaluators import name_of
from cxsearch.games.game import Game
from cxsearch.games.ladder import Column, Instance, Ladder
from cxsearch.games.shapes import MAX_PROFILES
from cxsearch.problem.constructions import Construction, Example, Lengths
from cxsearch.problem.question import Question, Witness
from cxsearch.problem.subjects import Objective

_PARTS = ("top", "block", "bottom")
_LAYOUT = {
    "scope": {"class": str, "shape": list, "epsilon": TEXT, "hide": str, "evaluator": str},
    "ladder": {**dict.fromkeys(_PARTS, list), "drop": str, "trim": list, "peak": str, "rest": str},
    "shows": {"loss_per_action": str, "every_length": bool, "lengths": list, "reference": int | None},
    "instances": list,
    "provenance": {"command": str, "seed": int | None},
}
# A longer reference gives paths more room to turn back. Five repeats are enough for the blocks met so far.
_REFERENCES = (3, 5, 7, 9)


def ladder_json(ladder: Ladder) -> dict[str, Any]:
    def column(c: Column) -> dict[str, Any]:
        return {"welfare": [list(map(str, row)) for row in c.welfare], "own": list(map(str, c.own))}

    parts = {part: list(map(column, getattr(ladder, part))) for part in _PARTS}
    numbers = {key: str(getattr(ladder, key)) for key in ("drop", "peak", "rest")}
    return {**parts, "trim": list(ladder.trim), **numbers}


def lengths_of(question: Question, ladder: Ladder) -> Lengths:
    """Ask the independent checker. Nothing else in cxsearch says that a ladder works at every length."""
    from cxsearch.checker import ladders

    q = question.subject.quality if isinstance(question.subject, Objective) else None
    assert q is not None
    own = ladders.Ladder(
        ladder_json(ladder),
        question.space.game_class.name,
        name_of(question.evaluator),
        q.measure,
        q.concept.name,
    )
    reference = next(filter(own.stretches, _REFERENCES), None)
    return Lengths(tuple(filter(own.works, range(1, (reference or _REFERENCES[-1]) + 1))), reference)


def _ladder(given: dict[str, Any]) -> Ladder:
    def column(c: dict[str, Any]) -> Column:
        rows = (tuple(map(exact.rational, row)) for row in c["welfare"])
        return Column(tuple(rows), tuple(map(exact.rational, c["own"])))

    top, block, bottom = (tuple(map(column, given[part])) for part in _PARTS)
    drop, peak, rest = (exact.rational(given[key]) for key in ("drop", "peak", "rest"))
    first, last = (whole_number(x, "trim", 0) for x in given["trim"])
    sizes = {(len(c.welfare), len(row)) for c in (*top, *block, *bottom) for row in (*c.welfare, c.own)}
    if len(sizes) != 1 or not block or drop <= 0 or peak + drop <= 0:
        raise ValueError
    return Ladder(top, block, bottom, drop, (first, last), peak, rest)


@dataclass(frozen=True, eq=False)
class ConstructionFinding(Entry):
    """Its space and value are those of its largest instance that can be built."""

    ladder: Ladder
    lengths: Lengths
    instances: tuple[Instance, ...]

    @classmethod
    def parse(cls, path: Path, document: Any) -> "ConstructionFinding":
        check_head(path, document)
        with reading(path):
            conform(document, _LAYOUT)
            scope, shows = document["scope"], document["shows"]
            space = space_of(scope, scope["shape"], scope["epsilon"])
            try:
                ladder = _ladder(document["ladder"])
                lengths = Lengths(tuple(map(int, shows["lengths"])), shows["reference"])
                instances = tuple(
                    Instance(
                        ladder, whole_number(x["repeats"], "repeats"), 1 / (1 / exact.rational(x["epsilon"]))
                    )
                    for x in document["instances"]
                )
            except (ArithmeticError, LookupError, TypeError, ValueError):
                raise InputError("the ladder or an instance cannot be read") from None
            return cls(
                path,
                "construction",
                space,
                number(document.get("value")),
                document,
                ladder,
                lengths,
                instances,
            )

    @cached_property
    def question(self) -> Question:
        return self.asked(self.space)

    @property
    def built(self) -> list[Instance]:
        return [instance for instance in self.instances if prod(instance.shape) <= MAX_PROFILES]

    @cached_property
    def game(self) -> Game:
        if not self.built:
            raise InputError(f"{self.path}: each of its games has over {MAX_PROFILES:,} profiles")
        return max(self.built, key=lambda instance: instance.repeats).game()

    @cached_property
    def result(self) -> Construction:
        """With each instance that can be built judged afresh."""
        examples = (
            Example(
                x,
                self.question.at(x.shape).within(x.epsilon).value(Witness(x.game()))
                if x in self.built
                else None,
            )
            for x in self.instances
        )
        return Construction(
            question=self.question,
            ladder=self.ladder,
            lengths=self.lengths,
            instances=tuple(examples),
            finding=self.path,
        )

    def differences(self) -> Iterator[str]:
        for example in (x for x in self.result.instances if x.instance in self.built):
            if example.value is None or example.value > example.instance.bound:
                bound = example.instance.bound
                yield f"at ε = {example.epsilon}: expected Q ≤ {bound}, actual {example.value}"

    @property
    def shows(self) -> str:
        lengths = "every length" if self.lengths.every else f"{len(self.lengths.checked)} lengths"
        return f"loses {self.ladder.loss_per_action}ε for each action, at {lengths}"
