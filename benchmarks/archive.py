"""The archive.

Listing and checking are timed through the command, start-up included, on 1,000 findings of mixed shapes.
"""

import tempfile
from collections.abc import Callable
from fractions import Fraction
from itertools import cycle, islice
from pathlib import Path
from time import perf_counter

import numpy as np

from cxsearch import Game, checker, paper_game
from cxsearch.archive.document import compose, layout
from cxsearch.archive.finding import Finding, Provenance
from cxsearch.archive.store import Archive
from cxsearch.concepts.quality import Failure
from cxsearch.games.canonical import same_up_to_relabelling
from cxsearch.games.evaluators import DEFAULT_EVALUATORS, parse_evaluator
from cxsearch.games.space import Space, epsilon
from cxsearch.problem.question import Question, Witness
from cxsearch.problem.subjects import Objective
from measure import CXSEARCH, duration, process, row, table

SHAPES = [(2, 2), (2, 2, 2), (3, 3), (3, 2, 3), (2, 2, 2, 2)]
OBJECTIVE = Objective.of("q-minus", "ss")
PROVENANCE = Provenance("python benchmarks/run.py archive", "random")


def potential_game(random: np.random.Generator, shape: tuple[int, ...]) -> Game:
    welfare = random.integers(1, 100, shape)
    return Game([welfare + random.integers(0, 10, shape).take([0], i) for i in range(len(shape))], welfare)


def fill(folder: Path, count: int, random: np.random.Generator) -> None:
    """Written directly, because `save` would keep only the few worst games."""
    for k, (shape, f) in enumerate(islice(zip(cycle(SHAPES), cycle(DEFAULT_EVALUATORS)), count)):
        game = potential_game(random, shape)
        document = compose(
            OBJECTIVE, Space.parse("potential", shape, epsilon(game)), Failure(game, f), PROVENANCE
        )
        (folder / f"game-{k}.json").write_text(layout(document))


def command(*words: str) -> None:
    assert process(CXSEARCH, *words).status == 0


def save(archive: Archive, game: Game) -> Path:
    question = Question(OBJECTIVE, Space.parse("general", game.shape), parse_evaluator("mean"))
    return archive.save(question, Witness(game), PROVENANCE)


def run() -> None:
    random = np.random.default_rng()
    table("The archive", "work", "time")

    def timed(label: str, work: Callable[[], object]) -> None:
        start = perf_counter()
        work()
        row(label, duration(perf_counter() - start))

    with tempfile.TemporaryDirectory() as folder:
        fill(Path(folder), 1000, random)
        timed("findings list, 1,000 findings", lambda: command("findings", "list", "--findings", folder))
        timed("findings check, 1,000 findings", lambda: command("findings", "check", "--findings", folder))
        timed(
            "save 2x2x2 beside 1,000 findings",
            lambda: save(Archive(folder), potential_game(random, (2, 2, 2))),
        )
        unlike = np.frompyfunc(Fraction, 2, 1)(*random.integers(1, 10**6, (2, 1000)).astype(object))
        large = {
            "theorem-5, 8,586 profiles": paper_game("theorem-5", "1/10"),
            "8,192 profiles, 13 players": potential_game(random, (2,) * 13),
            "10,000 profiles, all tied": Game(welfare=np.ones((100, 100), int)),
            "1,000 profiles, unlike denominators": Game(welfare=unlike.reshape(10, 10, 10)),
        }
        for label, game in large.items():
            archive = Archive(Path(folder) / label)
            timed(f"save {label}", lambda archive=archive, game=game: save(archive, game))
            document = Finding.read(archive.paths()[0]).document
            timed(f"checker, {label}", lambda document=document: checker.check(document))
    identity = np.eye(100, dtype=int)
    pair = Game(welfare=identity), Game(welfare=random.permutation(identity))
    timed("match two relabellings of the 100x100 identity", lambda: same_up_to_relabelling(*pair))
