"""Concepts for many games at once: integers (games, players, *shape) in, Booleans (games, *shape) out."""

from fractions import Fraction
from typing import Any

import numpy as np

from cxsearch.concepts.impaired import NO_EVALUATOR
from cxsearch.dynamics.failures import States
from cxsearch.dynamics.play import Play, check_moves, count_moves
from cxsearch.dynamics.rules import PAPER
from cxsearch.errors import InputError
from cxsearch.games import exact, rounding
from cxsearch.games.evaluators import EvaluatorLike, Family, name_of, parse_evaluator
from cxsearch.games.evaluators.absent import Absent
from cxsearch.games.evaluators.single import Single
from cxsearch.games.exact import Array, Mask, Table
from cxsearch.games.links import HideLike, hidden_from, hidden_shapes, parse_links
from cxsearch.games.reduction import multisets
from cxsearch.games.shapes import check_size
from cxsearch.kernels.dispatch import ABR, PNE, SS, sweep

__all__ = ["abr", "pne", "ss"]

_MOVES_AT_ONCE = 500_000


def _stack(utilities: Any, keep_digits: bool) -> Array:
    array = exact.as_array(utilities, "batch")
    if array.ndim < 3 or array.shape[1] != array.ndim - 2 or 0 in array.shape[1:]:
        raise InputError(f"batch: expected an array (games, players, *shape), got one of shape {array.shape}")
    check_size(array.shape[2:])
    if array.dtype.kind in "iu" or not array.size:
        return exact.narrow(array)
    tables, _, note = rounding.exact_tables({"batch": array}, keep_digits)
    if note:
        rounding.announce(note)
    return tables["batch"]


def pne(utilities: Any, *, keep_digits: bool = False) -> Mask:
    """The pure Nash equilibria of each game."""
    return sweep(_stack(utilities, keep_digits), PNE)


def _long_run(
    code: int,
    stack: Array,
    rule: str,
    failure: str | None,
    evaluator: EvaluatorLike | None,
    hide: HideLike | None,
) -> Mask:
    shape, dynamics = stack.shape[2:], PAPER.given(rule, failure)
    outage, failing = dynamics.outage, any(x is not None for x in (failure, evaluator, hide))
    if not failing and dynamics == PAPER:
        return sweep(stack, code)
    states = States(
        shape, parse_links("1:2" if hide is None else hide, len(shape)) if failing else (), outage
    )
    check_moves(states, dynamics.rule)
    if evaluator is not None and not outage.uses_proxies:
        raise InputError(NO_EVALUATOR)
    if isinstance(f := parse_evaluator("max" if evaluator is None else evaluator), Family | Absent):
        raise InputError(f"batch takes tables and one evaluator of them, such as max, and not {name_of(f)}")
    marks = np.empty((len(stack), *shape), np.bool_)
    step = max(_MOVES_AT_ONCE // count_moves(states, dynamics.rule), 1)
    for start in range(0, len(stack), step):
        play = _play(states, stack[start : start + step], f)
        found = play.process(dynamics.rule, code == SS).solve(code)
        marks[start : start + step] = found.reshape(-1, *shape, states.memories).any(-1)
    return marks


def _play(states: States, stack: Array, f: Single) -> Play:
    observers = hidden_from(states.links if states.outage.uses_proxies else ())
    proxies = (
        f.apply(
            Table(multisets(stack[:, i], tuple(j + 1 for j in hidden)), Fraction(1)),
            hidden_shapes(states.links, states.shape)[i],
        )
        for i, hidden in observers.items()
    )
    (nominal, *own), _ = exact.common([Table(stack, Fraction(1)), *proxies])
    return Play(
        states,
        nominal,
        {i: np.broadcast_to(x, stack[:, i].shape) for i, x in zip(observers, own, strict=True)},
    )


def abr(
    utilities: Any,
    rule: str = "logit",
    *,
    failure: str | None = None,
    evaluator: EvaluatorLike | None = None,
    hide: HideLike | None = None,
    keep_digits: bool = False,
) -> Mask:
    """The recurrent states of each game. If a `failure`, an `evaluator` or links are given, links fail."""
    return _long_run(ABR, _stack(utilities, keep_digits), rule, failure, evaluator, hide)


def ss(
    utilities: Any,
    rule: str = "logit",
    *,
    failure: str | None = None,
    evaluator: EvaluatorLike | None = None,
    hide: HideLike | None = None,
    keep_digits: bool = False,
) -> Mask:
    """The stochastically stable states of each game. The keywords are those of `abr`."""
    return _long_run(SS, _stack(utilities, keep_digits), rule, failure, evaluator, hide)
