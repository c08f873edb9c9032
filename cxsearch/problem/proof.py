"""Proofs as values: what was excluded, by which solver, and assuming which lemmas."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from cxsearch.problem.bound import ANYTHING, NOTHING, Bound
from cxsearch.problem.found import Found, beyond
from cxsearch.problem.question import Question

CaseNumber = tuple[int, ...]
"""A case of the query, then one of its parts, one of that one's parts, and so on."""


@dataclass(frozen=True)
class ClosedCase:
    """One query that a solver found unsatisfiable."""

    text: str
    """Which games the case is about."""
    bound: Bound
    script: str | None = field(default=None, repr=False)
    """The query as SMT-LIB, if it is to be exported."""


@dataclass(frozen=True)
class Exclusion:
    """No real-valued game is a witness of the question with a value within `bound`."""

    question: Question
    bound: Bound = NOTHING
    lemmas: frozenset[str] = frozenset()
    solver: str | None = None
    cross_checked: bool = False
    cases: tuple[ClosedCase, ...] = ()


@dataclass(frozen=True)
class Proof:
    """What a result's `proved`, `vacuous`, lower bound or infimum rests on."""

    lemmas: tuple[str, ...]
    solver: str | None
    """None if lemmas alone give the bound."""
    cross_checked: bool
    """Whether cvc5 agreed with every query."""
    finding: Path | None = None
    queries: Path | None = None
    """The folder to which it was exported."""
    parts: tuple[Exclusion, ...] = field(default=(), repr=False)

    @classmethod
    def of(cls, parts: Iterable[Exclusion], more_lemmas: Iterable[str] = ()) -> "Proof":
        parts = tuple(parts)
        own = [cls(tuple(part.lemmas), part.solver, part.cross_checked) for part in parts]
        return replace(cls.joined([*own, cls(tuple(more_lemmas), None, False)]), parts=parts)

    @classmethod
    def joined(cls, proofs: Sequence["Proof"]) -> "Proof":
        """All that they rest on."""
        solved = [proof for proof in proofs if proof.solver]
        lemmas = tuple(sorted({name for proof in proofs for name in proof.lemmas}))
        return cls(
            lemmas,
            solved[0].solver if solved else None,
            bool(solved) and all(p.cross_checked for p in solved),
        )

    def __str__(self) -> str:
        lemmas = (
            f"the lemma{'s' * (len(self.lemmas) > 1)} {', '.join(self.lemmas)}" if self.lemmas else "no lemma"
        )
        if self.solver is None:
            return f"{lemmas}, with no solver"
        return f"{self.solver.upper()}{' and cvc5' * self.cross_checked}, with {lemmas}"


@dataclass(frozen=True)
class Attempt:
    """What one task of a solver achieved on a question that it splits into `cases` cases."""

    question: Question
    cases: int = 0
    """0 if the task ended before it had built its query."""
    lemmas: frozenset[str] = frozenset()
    solver: str | None = None
    cross_checked: bool = False
    closed: Mapping[CaseNumber, ClosedCase] = field(default_factory=dict)
    found: Found | None = None
    stuck: CaseNumber | None = None
    """The case at which the task ended."""
    parts: int = 0
    """Into how many that case is to be split; 0 if it stays whole."""


@dataclass(frozen=True)
class Ledger:
    """All that has been excluded for one question. Only a solver's "unsatisfiable" closes a case."""

    known: Exclusion
    """From a lemma, or from an earlier run."""
    cases: Mapping[CaseNumber, ClosedCase | None] = field(default_factory=dict)
    """Empty until a task has said how many there are. Together they cover the space."""
    last: Attempt | None = None
    """All attempts on a question build the same query, so any one says what the cases assume."""
    reached: Bound = ANYTHING
    """What the solver's own witnesses leave to be excluded."""
    tried: bool = False

    @property
    def question(self) -> Question:
        return self.known.question

    def after(self, attempt: Attempt) -> "Ledger":
        cases: dict[CaseNumber, ClosedCase | None] = {}
        for number, old in (self.cases or {(k,): None for k in range(attempt.cases)}).items():
            # Another task may have split the case meanwhile. What holds of a case holds of its parts.
            new = (attempt.closed.get(number[:end]) for end in range(1, len(number) + 1))
            best = max(filter(None, [old, *new]), key=lambda closed: closed.bound, default=None)
            parts = [(*number, k) for k in range(attempt.parts)] if number == attempt.stuck else []
            cases |= dict.fromkeys(parts or [number], best)
        last, reached = attempt if attempt.cases else self.last, min(self.reached, beyond(attempt.found))
        return replace(self, cases=cases, last=last, reached=reached, tried=True)

    def open_cases(self, bound: Bound) -> list[CaseNumber]:
        return [k for k, case in self.cases.items() if case is None or case.bound < bound]

    @cached_property
    def exclusion(self) -> Exclusion:
        """The better of what was known and what holds in every case. One open case spoils the latter."""
        if self.last is None or not all(self.cases.values()):
            return self.known
        closed = tuple(dict.fromkeys(filter(None, self.cases.values())))
        if (bound := min(case.bound for case in closed)) <= self.known.bound:
            return self.known
        how = self.last
        return Exclusion(self.question, bound, how.lemmas, how.solver, how.cross_checked, closed)

    @property
    def floor(self) -> Bound:
        return self.exclusion.bound

    def closed(self, goal: Bound) -> bool:
        """Whether the solver is through with `goal`: it has excluded it, or has a witness in the way."""
        return self.floor >= min(goal, self.reached)
