"""Constructions: design ladders, keep the one with the smallest game, and judge that game at each ε."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from math import prod

from cxsearch.archive.construction_finding import lengths_of
from cxsearch.engines.ladders.designs import PERIODS_AND_BANDS, ROUNDS, WORK, brief_of, designs
from cxsearch.games.ladder import Instance, Ladder
from cxsearch.games.shapes import MAX_PROFILES, shape_text
from cxsearch.problem.constructions import Construction, Example
from cxsearch.problem.question import Question, Witness
from cxsearch.runtime.budget import Budget
from cxsearch.runtime.tasks import Lane, Steps, Task
from cxsearch.search.job import Job, Resources


class Constructing(Job[Construction]):
    def __init__(
        self, resources: Resources, command: str, questions: Sequence[Question], epsilons: Sequence[Fraction]
    ) -> None:
        self._settings, self._epsilons = resources.settings, epsilons
        late = ("no ladder was found in the time allowed",)
        self._results = {
            q: Construction(question=q, command=command, engine="ladder", notes=late) for q in questions
        }
        self._lanes = [Lane(self._steps(question)) for question in questions]

    def lanes(self) -> list[Lane]:
        return self._lanes

    def results(self) -> list[Construction]:
        return [replace(result, notes=result.notes or _unbuilt(result)) for result in self._results.values()]

    def _steps(self, question: Question) -> Steps:
        best = self._results[question]
        for round_ in range(ROUNDS):
            arguments = best, self._epsilons, self._settings.seed + round_, round_
            if (found := (yield Task(_designed, arguments, WORK))) is None:
                return
            if found.ladder and (found.every_length or not best.ladder):
                self._results[question] = best = found
            if best.every_length:
                break
        if best.ladder is None:
            period, band = PERIODS_AND_BANDS[-1]
            tried = f"no ladder was found with a block of up to {period} columns and {band} rows"
            self._results[question] = replace(best, notes=(f"{tried}; that does not prove that none exists",))
            return
        self._settings.progress(
            f"{best.evaluator}: a block that loses {best.loss_per_action}ε for each action"
        )
        examples = list(best.instances)
        for k, instance in enumerate(example.instance for example in best.instances):
            if prod(instance.shape) <= MAX_PROFILES:
                examples[k] = Example(instance, (yield Task(_judged, (question, instance), 1)))
                self._results[question] = replace(best, instances=tuple(examples))


def _designed(
    budget: Budget, blank: Construction, epsilons: Sequence[Fraction], seed: int, round_: int
) -> Construction:
    """Of the ladders that the checker accepts, the one whose games are smallest."""

    def shortest(ladder: Ladder, eps: Fraction) -> Instance:
        return Instance(ladder, ladder.repeats_for(eps), eps)

    def merit(ladder: Ladder) -> tuple[int, Fraction]:
        instances = [shortest(ladder, eps) for eps in epsilons]
        return prod(prod(x.shape) for x in instances), instances[0].bound

    found = []
    for ladder in sorted(
        designs(budget, brief_of(blank.question, blank.question.space.shape[1]), seed, round_), key=merit
    ):
        instances = tuple(Example(shortest(ladder, eps)) for eps in epsilons)
        if (lengths := lengths_of(blank.question, ladder)).checked:
            found.append(replace(blank, ladder=ladder, lengths=lengths, instances=instances, notes=()))
            if lengths.every:
                return found[-1]
    budget.check()
    return found[0] if found else blank


def _judged(budget: Budget, question: Question, instance: Instance) -> Fraction | None:
    value = question.at(instance.shape).within(instance.epsilon).value(Witness(instance.game()))
    return value if value is not None and value <= instance.bound else None


def _unbuilt(result: Construction) -> tuple[str, ...]:
    notes = []
    for example in (example for example in result.instances if example.value is None):
        size = prod(example.shape)
        reason = (
            f"it has {size:,} profiles, and the limit is {MAX_PROFILES:,}"
            if size > MAX_PROFILES
            else "the time ran out"
            if result.every_length
            else "the time ran out, or the ladder fails at that length"
        )
        notes.append(
            f"the {shape_text(example.shape)} game for ε = {example.epsilon} was not checked: {reason}"
        )
    return tuple(notes)
