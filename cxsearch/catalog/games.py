"""The constructions of Brown, Borowski and Marden, for any parameter."""

from collections.abc import Callable
from fractions import Fraction
from math import ceil

import numpy as np

from cxsearch.errors import InputError, choice
from cxsearch.games import exact
from cxsearch.games.exact import Array, Number, Table
from cxsearch.games.game import Game, Labels
from cxsearch.games.shapes import check_size

_RECONSTRUCTED = "reconstructed from the paper's prose"


def _below_one(steps: Array, step: Fraction, where: Array) -> Array:
    """1 + steps·step where marked and 0 elsewhere, over the denominator of `step`."""
    scaled = exact.roomy(steps, step.numerator + step.denominator) * step.numerator + step.denominator
    return exact.narrow(scaled * where)


def theorem_5(epsilon: Fraction) -> Game:
    """Figures 1 and 2: a potential game with Q⁻ ≤ ε under ABR and SS for every acceptable evaluator."""
    if not 0 < epsilon < Fraction(6, 7):
        raise InputError(f"theorem-5 needs 0 < epsilon < 6/7, not {epsilon}")
    half = epsilon / 12
    m = ceil(1 / (2 * half) - 8)
    check_size((m + 2, 3, m + 1))
    row, column, level = np.ogrid[: m + 2, :3, : m + 1]
    steps = np.array([(1, -13, -7), (0, -14, -8), (-4, -6, -6)])[np.clip(row - level + 1, 0, 2), column]
    w = _below_one(steps - 2 * level, half, abs(row - level) <= 1)
    u = exact.narrow(w + exact.times(np.array([0, 8, -4])[column] + 2 * level, half.numerator))
    first, welfare = (Table(x, Fraction(half.denominator)) for x in (u, w))
    return Game.from_tables([first, welfare, welfare], welfare, Labels(f"Theorem 5 at ε = {epsilon}"))


def theorem_10(epsilon: Fraction) -> Game:
    """Figure 3, reconstructed from the prose: identical interest, with Q⁻ ≤ ε under SS."""
    if not 0 < epsilon < 1:
        raise InputError(f"theorem-10 needs 0 < epsilon < 1, not {epsilon}")
    half = epsilon / 4
    m = ceil(1 / (2 * half) - 3)
    check_size((2 * m + 3, 2, 2 * m + 2))
    row, column, level = np.ogrid[: 2 * m + 3, :2, : 2 * m + 2]
    offset = row - level
    steps = np.where(level % 2, np.where(offset == 0, 3, 2), np.where(offset == column, 0, 4))
    w = _below_one(-steps - 2 * (level // 2), half, (offset == 0) | (offset == 1))
    welfare = Table(w, Fraction(half.denominator))
    return Game.from_tables([welfare] * 3, welfare, Labels(f"Theorem 10 at ε = {epsilon}, {_RECONSTRUCTED}"))


def introduction(delta: Fraction) -> Game:
    """The game of Section I, reconstructed from the prose: Q⁻ = 5δ/(3 − δ) under ABR."""
    if not 0 < delta < Fraction(1, 2):
        raise InputError(f"introduction needs a parameter 0 < δ < 1/2, not {delta}")
    first = [[[1 - delta, 0], [0, 2 * delta]], [[delta, 3 * delta], [1, delta]]]
    others = [[[1, 2 * delta], [0, delta]], [[0, delta], [delta, 2 * delta]]]
    labels = Labels(f"The introduction's game at δ = {delta}, {_RECONSTRUCTED}")
    return Game([first, others, others], "sum", labels=labels)


GAMES: dict[str, Callable[[Fraction], Game]] = {
    "theorem-5": theorem_5,
    "theorem-10": theorem_10,
    "introduction": introduction,
}


def paper_game(name: str, epsilon: Number = "1/10") -> Game:
    """A game of the paper. The parameter is the true ε of Definition 4, or δ for `introduction`."""
    return GAMES[choice("catalogue game", name, GAMES)](exact.rational(epsilon, "epsilon"))
