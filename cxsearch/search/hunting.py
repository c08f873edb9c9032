"""Statements, each shape by shape, smallest first, until a witness or the last proof."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

from cxsearch.catalog.statements import constructed
from cxsearch.engines.scoring import MEMBERS, witness_of
from cxsearch.errors import LimitError, ShapeError
from cxsearch.games.evaluators import name_of
from cxsearch.games.game import Game
from cxsearch.games.shapes import MAX_SEARCH_PROFILES, Shape, shape_text
from cxsearch.problem.conclusions import verdict
from cxsearch.problem.found import Found, judged
from cxsearch.problem.results import Extremum, Sampling, Verdict
from cxsearch.problem.statement import Statement
from cxsearch.problem.subjects import uses_evaluator
from cxsearch.runtime.tasks import Lane, Steps, Task
from cxsearch.search.all_shapes import PriceHunt
from cxsearch.search.campaign import Campaign
from cxsearch.search.job import Job, Resources
from cxsearch.search.journal import Journal
from cxsearch.search.stage import Stage
from cxsearch.witnesses.shrinking import shrink

# The next shape opens when each open one has had this much, times the number that are open.
_TURN = 1.5
# Shrinking is all that is left to do for its hunt, so it goes before every other lane.
_SHRINKING_WORK, _SHRINKING_SHARE = 3, 1e6
# Shrinking a larger ladder takes long, and would only spoil its pattern.
_SHRUNK_LADDER_PROFILES = 200
# An evaluator may fall short in another way on each shape. The smallest shapes stand for the rest.
_MOST_REMARKS = 2
# Trying the archived games may take this share of the time.
_ARCHIVE_SHARE = 0.5


@dataclass(frozen=True)
class Plan:
    """A statement with one evaluator, and where to look."""

    statement: Statement
    shapes: tuple[Shape, ...]
    """Smallest first."""
    named: bool = True
    """Whether the user chose these very shapes. If not, any archived game within `most` may be a witness."""
    most: int | None = None
    command: str = ""
    all_shapes: bool = False
    """Whether each of `shapes` stands for all of its number of players."""
    players: tuple[int, ...] = ()
    """If any are given, the numbers of players that a witness may have."""
    notes: tuple[str, ...] = ()

    def covers(self, game: Game) -> bool:
        if self.named:
            return game.shape in self.shapes
        enough = game.players >= max(2, self.statement.players_needed)
        enough = game.players in self.players if self.players else enough
        return enough and (self.most is None or game.profiles <= self.most)


class Hunts(Job[Verdict]):
    def __init__(self, resources: Resources, plans: Sequence[Plan], from_archive: bool = True) -> None:
        self._journal = Journal(resources.settings)
        self._hunts = [
            PriceHunt(plan.statement, plan.shapes, plan.command)
            if plan.all_shapes
            else _Hunt(plan, resources, self._journal)
            for plan in plans
        ]
        searches, settings = [hunt for hunt in self._hunts if isinstance(hunt, _Hunt)], resources.settings
        for game in settings.archive.games(MAX_SEARCH_PROFILES) if from_archive and searches else ():
            for hunt in searches:
                if resources.budget.seconds < (settings.seconds - settings.reserve) * (1 - _ARCHIVE_SHARE):
                    return
                hunt.try_game(game)
            if all(hunt.found for hunt in searches):
                return

    def lanes(self) -> list[Lane]:
        return [lane for hunt in self._hunts for lane in hunt.lanes()]

    def results(self) -> list[Verdict]:
        return [hunt.verdict() for hunt in self._hunts]

    def byproducts(self) -> list[Extremum]:
        return [result for hunt in self._hunts if isinstance(hunt, PriceHunt) for result in hunt.byproducts()]

    def checkpoint(self, last: bool) -> None:
        self._journal.record(last)


class _Hunt:
    def __init__(self, plan: Plan, resources: Resources, journal: Journal) -> None:
        self._journal = journal
        self._plan, self._statement, self._resources = plan, plan.statement, resources
        self._stages: list[Stage] = []
        self._waiting = list(plan.shapes)
        """The shapes that are not open yet. One that the statement does not fit is dropped."""
        self._too_large: str | None = None
        self._shrinking = Lane(self._shrink(), _SHRINKING_SHARE)
        self._found_in: Shape | None = None
        self.found: Found | None = None

    @cached_property
    def _constructions(self) -> tuple[tuple[Fraction, bool], ...]:
        """Checked at the first look at the results, so that the workers need not wait for it."""
        return tuple(constructed(self._statement))

    def try_game(self, game: Game) -> None:
        if self.found or not self._plan.covers(game):
            return
        with suppress(ShapeError, LimitError):
            question = self._statement.question(game.shape)
            question.space.game_class.check_search(game.shape)
            for member in range(MEMBERS if question.needs_proxy else 1):
                self.found = self.found or judged(question, witness_of(question, game, member), "archive")

    def _take(self, campaign: Campaign, found: Found) -> None:
        self.found = self.found or found

    def _shrink(self) -> Steps:
        assert self.found is not None
        self._found_in = shape = self.found.witness.game.shape
        self._say(f"a witness of shape {shape_text(shape)} ({self.found.engine})")
        if self.found.instance and self.found.witness.game.profiles > _SHRUNK_LADDER_PROFILES:
            return
        # That a game of a named shape exists is not shown by a smaller one.
        keep_shape = (self._statement.claim.exists and self._plan.named) or bool(self._plan.players)
        smaller = yield Task(
            shrink, (self._statement.question(shape), self.found, keep_shape), _SHRINKING_WORK
        )
        self.found = smaller or self.found

    def _say(self, message: str) -> None:
        statement = self._statement
        under = f" under {name_of(statement.evaluators[0])}" if uses_evaluator(statement.claim) else ""
        self._resources.settings.progress(f"{statement.name}{under}: {message}")

    def lanes(self) -> list[Lane]:
        if self.found:
            return [self._shrinking]
        if any(campaign.error for stage in self._stages for campaign in stage.campaigns):
            return []
        busy = [due for stage in self._stages if (due := stage.due())]
        while self._waiting and not self._too_large and all(_has_had(due, _TURN * len(busy)) for due in busy):
            if stage := self._open_next():
                busy.append(stage.due())
            elif self._resources.budget.seconds <= 0:
                break
        return [lane for due in busy for campaign in due for lane in campaign.lanes]

    def _open_next(self) -> Stage | None:
        try:
            question = self._statement.question(self._waiting[0]).check()
        except ShapeError:
            del self._waiting[0]
            return None
        except LimitError as error:
            self._too_large = str(error).partition("\n")[0]
            return None
        self._say(f"shape {shape_text(self._waiting.pop(0))}")
        self._stages.append(Stage(question, self._resources, self._take))
        self._journal.restore(self._stages[-1].main)
        return self._stages[-1]

    def verdict(self) -> Verdict:
        stages = self._stages
        result = verdict(
            self._statement,
            len(stages) + len(self._waiting),
            [stage.evidence() for stage in stages],
            self.found,
        )
        # The notes of the last shape stand for the others, which differ only in size.
        notes = stages[-1].main.notes() if stages and result.verdict == "unrefuted" else []
        notes += [self._too_large] if self._too_large and not self.found else []
        notes += () if self.found else self._plan.notes
        asked = [result.question] if result.question else [stage.question for stage in stages]
        notes += [remark for question in asked for remark in question.remarks][:_MOST_REMARKS]
        notes += [note for stage in stages for x in stage.campaigns if x.error for note in x.notes()]
        return replace(
            result,
            found_in=self._found_in,
            sampling=sum((stage.main.sampling for stage in stages), Sampling()),
            constructions=self._constructions,
            command=self._plan.command,
            notes=tuple(dict.fromkeys(notes)),
        )


def _has_had(campaigns: list[Campaign], turn: float) -> bool:
    return sum(c.spent for c in campaigns) >= turn or all(c.exhausted for c in campaigns)
