"""The smallest shape that reaches a target: find one that does, then work inwards from both sides."""

from collections.abc import Sequence
from fractions import Fraction
from math import inf, prod

from cxsearch.games.shapes import Shape, fits
from cxsearch.lemmas.loss_bound import floor
from cxsearch.problem.question import Question
from cxsearch.problem.results import Minimum
from cxsearch.runtime.scheduler import Lane
from cxsearch.search.campaign import Campaign
from cxsearch.search.minima import Cells
from cxsearch.witnesses.polish import Found

_AT_ONCE = 3


class Smallest:
    def __init__(self, cells: Cells, questions: Sequence[Question]) -> None:
        """`questions` differ only in shape, and come smallest first."""
        assert cells.target is not None
        self.cells, self.target = cells, cells.target
        self.questions = {question.space.shape: question for question in questions}
        self.campaigns: dict[Shape, Campaign] = {}
        self._possible = [shape for shape, q in self.questions.items() if not floor(q).covers(self.target)]
        self._reaching: list[Found] = []
        self._searched: set[Shape] = set()
        self.winner: Shape | None = None

    def _campaign(self, shape: Shape) -> Campaign:
        if shape not in self.campaigns:
            self.campaigns[shape] = campaign = self.cells.add(self.questions[shape])
            campaign.only_target = True
            campaign.listeners.append(self._note)
            self._reaching += [found for found in campaign.library.values() if found.value <= self.target]
        return self.campaigns[shape]

    def _note(self, found: Found) -> None:
        if found.value <= self.target:
            self._reaching.append(found)

    def _update_winner(self) -> None:
        while self._reaching:
            small = self._reaching.pop().witness.game.shape
            shape = next((shape for shape in self._possible if fits(small, shape)), None)
            if (
                shape
                and (not self.winner or prod(shape) < prod(self.winner))
                and self._campaign(shape).reached
            ):
                self.winner = shape

    def lanes(self) -> list[Lane]:
        self._update_winner()
        self.cells.checkpoint()
        undecided = [
            shape
            for shape in self._possible
            if not (self.winner and prod(shape) >= prod(self.winner))
            and not (
                shape in self.campaigns and (self.campaigns[shape].done or self.campaigns[shape].exhausted)
            )
        ]
        # Searches work downwards, by a small step and by a large one. Proofs work upwards from the smallest,
        # with a quarter of the time.
        sizes = [prod(self.winner) * share for share in (1, 0.7)] if self.winner else [inf]
        below = ([shape for shape in undecided if prod(shape) < size] for size in sizes)
        searched = [max(shapes, key=self._room) for shapes in below if shapes]
        self._searched.update(searched)
        spent = {shape: campaign.spent for shape, campaign in self.campaigns.items()}
        proving = sum(time for shape, time in spent.items() if shape not in self._searched)
        lowest = sorted(undecided[:_AT_ONCE], key=lambda shape: spent.get(shape, 0))[:1]
        wanted = searched + lowest * (4 * proving < sum(spent.values()) + 4)
        chosen = {shape: self._campaign(shape) for shape in wanted}
        if self._reaching or any(campaign.done for campaign in chosen.values()):
            return self.lanes()
        return [lane for campaign in chosen.values() for lane in campaign.lanes]

    def _room(self, shape: Shape) -> tuple[Fraction, int]:
        """A descent uses up actions of all but the hidden players, at about the same pace."""
        hidden = {j for _, j in self.questions[shape].space.links}
        counts = [k for i, k in enumerate(shape) if i not in hidden] or shape
        return Fraction(prod(counts), sum(counts)), -prod(shape)

    def results(self) -> list[Minimum]:
        """Every shape smaller than the winner, and the winner last; all of them if there is none."""
        self._update_winner()
        shapes = [shape for shape in self.questions if not self.winner or prod(shape) < prod(self.winner)]
        shapes += [self.winner] if self.winner else []
        tried = [shape for shape in shapes if shape in self.campaigns]
        results = dict(
            zip(tried, self.cells.results([self.campaigns[shape] for shape in tried]), strict=True)
        )
        untried = {
            s: Minimum(question=q, lower_bound=Fraction(floor(q).value)) for s, q in self.questions.items()
        }
        return [results.get(shape) or untried[shape] for shape in shapes]
