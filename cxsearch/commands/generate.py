"""`generate`: games of a space that meet a condition, distinct up to relabelling."""

from collections import defaultdict
from contextlib import suppress
from fractions import Fraction
from itertools import count as counting
from random import Random
from typing import Unpack

from cxsearch.engines import cpsat as gridding
from cxsearch.engines.sampling import draw_witnesses
from cxsearch.engines.scoring import Tally
from cxsearch.errors import InputError, Interrupted, LimitError, brief, whole_number
from cxsearch.games.canonical import fingerprint, same_up_to_relabelling
from cxsearch.games.evaluators import EvaluatorLike, parse_evaluator
from cxsearch.games.exact import Number
from cxsearch.games.game import Game
from cxsearch.games.links import HideLike
from cxsearch.games.shapes import ShapeLike
from cxsearch.games.space import Space
from cxsearch.problem.question import Claim, Condition, Predicate, Question, Witness
from cxsearch.proofs.query import Query, Symmetry
from cxsearch.runtime.budget import Budget, Undecided
from cxsearch.runtime.scheduler import Lane, Scheduler, Steps, Task
from cxsearch.search.settings import Options, Settings
from cxsearch.solvers.linear import no

MAX_COUNT = 100_000


def _sampled(budget: Budget, question: Question, seed: int, wanted: int) -> list[Game]:
    games: set[Game] = set()

    def see(witness: Witness) -> float | None:
        tally = Tally(question, "hypothesis")
        score = tally.score(witness)
        if tally.best:
            games.add(witness.game)
        return None if len(games) > 2 * wanted else 0 if tally.best else score

    draw_witnesses(budget, question, seed, see)
    return sorted(games, key=fingerprint)


def _solved(budget: Budget, question: Question, seed: int, wanted: int, denominator: int) -> list[Game]:
    from cxsearch.solvers.cpsat_grid import Grid

    rng, games = Random(seed), list[Game]()
    query = Query(question, budget, Symmetry.NONE)
    solver, welfare = Grid(query.model, denominator, seed), query.unknowns.welfare
    with suppress(Undecided):
        while len(games) < wanted:
            # Left to itself the solver returns near copies, so a few values of W are pinned at random.
            pins = [
                w.equals(Fraction(rng.randint(0, denominator), denominator))
                for w in rng.sample(welfare, min(2, len(welfare)))
            ]
            if not (witness := query.find(solver, pins) or query.find(solver)):
                break
            games.append(witness.game)
            query.model.add(no(query.unknowns.equal_to(witness)))
            budget.work -= question.space.profiles / 1000
    return games


def _none_exists(budget: Budget, question: Question) -> bool:
    from cxsearch.solvers.z3_reals import Reals

    query = Query(question, budget, Symmetry.ORDERED)
    return query.find(Reals(query.model)) is None


class _Collection:
    def __init__(self, question: Question, count: int, settings: Settings) -> None:
        self.question, self.count, self.settings = question, count, settings
        self.games: list[Game] = []
        self.impossible = False
        self.hard = settings.engine == "cpsat"
        """Whether sampling has been seen to hit too seldom."""
        self._by_fingerprint: dict[str, list[Game]] = defaultdict(list)
        self._rng = Random(settings.seed)

    @property
    def wanted(self) -> int:
        return 0 if self.impossible else self.count - len(self.games)

    def _add(self, games: list[Game] | None) -> int:
        before = len(self.games)
        for game in games or ():
            alike = self._by_fingerprint[fingerprint(game)]
            if self.wanted and not any(same_up_to_relabelling(game, other) for other in alike):
                alike.append(game)
                self.games.append(game)
        if added := len(self.games) - before:
            self.settings.progress(f"{len(self.games)} of {self.count} games")
        return added

    def sampling(self) -> Steps:
        while True:
            added = self._add(
                (yield Task(_sampled, (self.question, self._rng.getrandbits(31), self.wanted), 0.4))
            )
            self.hard |= added < 20

    def solving(self) -> Steps:
        while not self.hard:
            yield None
        if not (self.games or self.question.certified):
            self.impossible = bool((yield Task(_none_exists, (self.question,), 1)))
        grids, level = gridding.denominators(self.question), 0
        for turn in counting():
            arguments = self.question, self._rng.getrandbits(31), self.wanted, grids[level]
            if not self._add((yield Task(_solved, arguments, 1 + turn / 4))):
                level = (level + 1) % len(grids)


def generate(
    count: int = 10,
    *,
    game_class: str = "potential",
    shape: ShapeLike = (2, 2, 2),
    epsilon: Number | None = "1/10",
    where: str | Predicate | None = None,
    evaluator: EvaluatorLike = "max",
    hide: HideLike = "1:2",
    **options: Unpack[Options],
) -> tuple[Game, ...]:
    """`count` games, or fewer if the budget ends first. `evaluator` is the one that `Gf` means in `where`."""
    if (count := whole_number(count, "count")) > MAX_COUNT:
        raise LimitError(f"{count:,} games asked for; the limit is {MAX_COUNT:,}")
    space = Space.parse(game_class, shape, epsilon, hide)
    question = Question(Claim(Condition.parse(where), exists=True), space, parse_evaluator(evaluator))
    settings = Settings.parse(options)
    if settings.engine in ("anneal", "z3"):
        raise InputError(f"generate has no {settings.engine} engine; choose from auto, hypothesis, cpsat")
    settings.check(question)
    scheduler, collection = Scheduler(settings, question.encodable), _Collection(question, count, settings)
    lanes = [
        Lane(collection.sampling(), 0.3) for _ in range(settings.jobs or 2) if settings.uses("hypothesis")
    ]
    lanes += [Lane(collection.solving())] if settings.uses("cpsat") and question.encodable else []
    scheduler.run(lambda: lanes if collection.wanted else [])
    if collection.impossible:
        raise InputError(f"no game of this class, shape and ε meets {brief(where)}; Z3 has proved it")
    if scheduler.interrupted:
        raise Interrupted(tuple(collection.games))
    return tuple(collection.games)
