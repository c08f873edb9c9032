"""From array to answer, beside the SciPy pipeline. Games are drawn afresh, and the answers must agree."""

import time
from math import prod

import numpy as np

import cxsearch as cx
from baselines import scipy_pipeline
from cxsearch.games.shapes import shape_text
from measure import duration, row, table

RNG = np.random.default_rng()


def reduced(count, shape):
    """Identical-interest games after the failure of link 1:2 under max: many classes, and a real contest."""
    w = RNG.integers(0, 100, (count, *shape))
    return np.stack([np.broadcast_to(w.max(2, keepdims=True), w.shape), *[w] * (len(shape) - 1)], 1)


def general(count, shape):
    return RNG.integers(0, 100, (count, len(shape), *shape))


def timed(function, inputs):
    """The answers, and the best of three passes per input."""
    function(inputs[0])
    passes = []
    while len(passes) < 3 and sum(passes) < 3:
        start = time.perf_counter()
        answers = [function(x) for x in inputs]
        passes.append(time.perf_counter() - start)
    return answers, min(passes) / len(inputs)


def run():
    table("Batches, per game", "concept", "shape", "games", "SciPy", "cxsearch", "ratio")
    for concept, shape in [(c, s) for c in ("ss", "abr") for s in ((2, 2, 2), (3, 2, 3), (3, 3, 3))]:
        for draw in (reduced, general):
            stack = draw(20_000, shape)
            theirs, plain = timed(getattr(scipy_pipeline, concept), stack[:200])
            (ours,), whole = timed(getattr(cx.batch, concept), [stack])
            assert (ours[:200] == theirs).all()
            each = whole / len(stack)
            row(
                concept,
                shape_text(shape),
                draw.__name__,
                duration(plain),
                duration(each),
                f"{plain / each:.0f}",
            )
    table("One game, with building the `Game`", "concept", "shape", "games", "SciPy", "cxsearch", "ratio")
    shapes = [(10, 3, 10), (10, 10, 10), (2,) * 10, (50, 3, 50), (6,) * 5, (100, 100)]
    for concept, shape in [(c, s) for c in ("ss", "abr") for s in shapes]:
        for draw in (reduced, general):
            games = draw(max(4, 10_000 // prod(shape)), shape)
            theirs, plain = timed(getattr(scipy_pipeline, concept), games)
            ours, each = timed(lambda u, concept=concept: getattr(cx, concept)(cx.Game(u)), games)
            assert ours == [set(map(tuple, np.argwhere(mask))) for mask in theirs]
            row(
                concept,
                shape_text(shape),
                draw.__name__,
                duration(plain),
                duration(each),
                f"{plain / each:.1f}",
            )
