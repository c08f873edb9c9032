"""Collecting games that meet a condition, distinct up to relabelling."""

from collections import defaultdict
from collections.abc import Callable
from itertools import count, cycle
from random import Random

from cxsearch.engines import generating
from cxsearch.engines.cpsat import denominators
from cxsearch.engines.engine import AUTO
from cxsearch.engines.proving import attempt
from cxsearch.games.canonical import fingerprint, same_up_to_relabelling
from cxsearch.games.game import Game
from cxsearch.problem.bound import ANYTHING
from cxsearch.problem.proof import Exclusion, Ledger, Proof
from cxsearch.problem.question import Question
from cxsearch.problem.results import Collection
from cxsearch.runtime.tasks import Lane, Steps, Task
from cxsearch.search.job import Job, Resources

_SAMPLING_WORK, _SAMPLING_SHARE = 0.4, 0.3
# A sample with fewer new games than this calls in the solvers.
_GOOD_SAMPLE = 20


class Collecting(Job[Collection]):
    def __init__(
        self, resources: Resources, question: Question, wanted: int, found: Callable[[Game], None]
    ) -> None:
        """`found` is called with each new game, so that it can be written at once."""
        self._question, self._count, self._found = question, wanted, found
        self._settings = settings = resources.settings
        self._games: list[Game] = []
        self._seen: set[Game] = set()
        self._by_fingerprint: dict[str, list[Game]] = defaultdict(list)
        self._ledger, self._rng = Ledger(Exclusion(question)), Random(settings.seed)
        self._hard = not settings.uses("hypothesis")
        """Whether sampling has been seen to hit too seldom."""
        self._lanes = [
            Lane(self._sampling(), _SAMPLING_SHARE) for _ in range(0 if self._hard else resources.jobs)
        ]
        if settings.uses("cpsat") and question.encodable:
            self._lanes.append(Lane(self._solving()))

    @property
    def _wanted(self) -> int:
        return 0 if self._ledger.floor == ANYTHING else self._count - len(self._games)

    def lanes(self) -> list[Lane]:
        return self._lanes if self._wanted and not any(lane.error for lane in self._lanes) else []

    def results(self) -> list[Collection]:
        proof = Proof.of([self._ledger.exclusion]) if self._ledger.floor == ANYTHING else None
        return [Collection(question=self._question, games=tuple(self._games), proof=proof)]

    def _add(self, games: list[Game] | None) -> int:
        before = len(self._games)
        for game in games or ():
            if not self._wanted:
                break
            if game in self._seen:
                continue
            self._seen.add(game)
            alike = self._by_fingerprint[fingerprint(game)]
            if not any(same_up_to_relabelling(game, other) for other in alike):
                alike.append(game)
                self._games.append(game)
                self._found(game)
        if added := len(self._games) - before:
            self._settings.progress(f"{len(self._games)} of {self._count} games")
        return added

    def _arguments(self) -> tuple[Question, int, int]:
        return self._question, self._rng.getrandbits(31), self._wanted

    def _sampling(self) -> Steps:
        while True:
            added = self._add((yield Task(generating.sampled, self._arguments(), _SAMPLING_WORK)))
            self._hard |= added < _GOOD_SAMPLE

    def _solving(self) -> Steps:
        while not self._hard:
            yield None
        question, settings = self._question, self._settings
        # Sorted dominance leaves games out, so under a family Z3 cannot show that there is none.
        if not (self._games or question.certified) and (
            tried := (yield Task(attempt, (question, None, ANYTHING, 0, None, settings.scrutiny), 1))
        ):
            self._ledger = self._ledger.after(tried)
        # A source is used until it runs dry. Under `auto`, Z3 takes a turn after each grid.
        kinds = (True, False) if settings.engine == AUTO else (True,)
        sources = cycle([(grid, on_grid) for grid in denominators(question) for on_grid in kinds])
        source = next(sources)
        for turn in count():
            if not self._add((yield Task(generating.solved, (*self._arguments(), *source), 1 + turn / 4))):
                source = next(sources)
