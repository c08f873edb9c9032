"""The smallest shape that reaches a target: find one that does, then work inwards from both sides."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from math import inf, prod

from cxsearch.games.shapes import Shape, fits
from cxsearch.lemmas.registry import floor
from cxsearch.problem.bound import Bound
from cxsearch.problem.conclusions import minimum
from cxsearch.problem.found import Found
from cxsearch.problem.question import Question
from cxsearch.problem.results import Extremum
from cxsearch.runtime.tasks import Lane
from cxsearch.search.campaign import Campaign, bounding
from cxsearch.search.job import Resources
from cxsearch.search.minima import Minima

# Proofs work upwards, in turn on this many of the smallest open shapes, and get this share of the time.
_AT_ONCE, _PROOF_SHARE = 3, 0.25
# Searches work downwards from the winner, on the roomiest shapes below these shares of its size.
_STEPS_DOWN = (1, 0.7)


class SmallestShapes(Minima):
    """One series of shapes for each evaluator and ε. A cell is opened only when its series needs it."""

    def __init__(
        self, resources: Resources, command: str, series: Sequence[Sequence[Question]], target: Fraction
    ) -> None:
        super().__init__(resources, command, (), target, is_map=True)
        self._series = [_Series(self, questions, target) for questions in series]

    def heard(self, source: Campaign, found: Found) -> None:
        for series in self._series:
            series.consider(found)

    def searching(self) -> list[Lane]:
        return [lane for series in self._series for lane in series.lanes()]

    def results(self) -> list[Extremum]:
        return [result for series in self._series for result in series.results()]

    def byproducts(self) -> list[Extremum]:
        return [result for series in self._series for result in series.overtaken()]


class _Series:
    def __init__(self, cells: Minima, questions: Sequence[Question], target: Fraction) -> None:
        """`questions` differ only in shape, and come smallest first."""
        self._cells, self._target = cells, target
        self._questions = {question.space.shape: question for question in questions}
        self._untried = {
            shape: replace(minimum(question, None, floor(bounding(question))), command=cells.command)
            for shape, question in self._questions.items()
        }
        goal = questions[0].sense.signed(target)
        self._possible = [shape for shape, result in self._untried.items() if result.reaches(goal) is None]
        self._room = {shape: _room(self._questions[shape]) for shape in self._possible}
        self._campaigns: dict[Shape, Campaign] = {}
        self._searched: set[Shape] = set()

    def _campaign(self, shape: Shape) -> Campaign:
        if shape not in self._campaigns:
            self._campaigns[shape] = self._cells.open(
                self._questions[shape], enough=Bound(self._target, True)
            )
        return self._campaigns[shape]

    @property
    def _winner(self) -> Shape | None:
        return min((shape for shape, c in self._campaigns.items() if c.reached), key=prod, default=None)

    def consider(self, found: Found) -> None:
        """Open the smallest shape that holds a game that reaches the target. The cells pass the game on."""
        if found.value <= self._target:
            shape = next((shape for shape in self._possible if fits(found.witness.game.shape, shape)), None)
            if shape and prod(shape) < prod(self._winner or [inf]):
                self._campaign(shape)

    def lanes(self) -> list[Lane]:
        while True:
            chosen = [self._campaign(shape) for shape in self._wanted()]
            if not any(campaign.done or campaign.exhausted for campaign in chosen):
                return [lane for campaign in dict.fromkeys(chosen) for lane in campaign.lanes]

    def _wanted(self) -> list[Shape]:
        size = prod(self._winner or [inf])
        over = {shape for shape, campaign in self._campaigns.items() if campaign.done or campaign.exhausted}
        undecided = [shape for shape in self._possible if prod(shape) < size and shape not in over]
        below = ([shape for shape in undecided if prod(shape) < size * share] for share in _STEPS_DOWN)
        searched = [max(shapes, key=self._room.__getitem__) for shapes in below if shapes]
        self._searched.update(searched)
        spent = {shape: campaign.spent for shape, campaign in self._campaigns.items()}
        proving = sum(time for shape, time in spent.items() if shape not in self._searched)
        lowest = sorted(undecided[:_AT_ONCE], key=lambda shape: spent.get(shape, 0))[:1]
        # The first second of proofs is free.
        return searched + lowest * (proving < _PROOF_SHARE * sum(spent.values()) + 1)

    def _shown(self) -> list[Shape]:
        """Every shape smaller than the winner, and the winner last; all of them if there is none."""
        if (winner := self._winner) is None:
            return list(self._questions)
        return [*(shape for shape in self._questions if prod(shape) < prod(winner)), winner]

    def results(self) -> list[Extremum]:
        tried = {shape: self._cells.result(campaign) for shape, campaign in self._campaigns.items()}
        return [tried.get(shape) or self._untried[shape] for shape in self._shown()]

    def overtaken(self) -> list[Extremum]:
        """The cells that a smaller winner has made needless. Their games may still be the worst known."""
        shown = set(self._shown())
        return [
            self._cells.result(campaign) for shape, campaign in self._campaigns.items() if shape not in shown
        ]


def _room(question: Question) -> tuple[float, int]:
    """A descent uses up actions of all but the hidden players, at about the same pace."""
    shape, hidden = question.space.shape, {j for _, j in question.space.links}
    counts = [k for i, k in enumerate(shape) if i not in hidden] or shape
    return prod(counts) / sum(counts), -prod(shape)
