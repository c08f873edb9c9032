"""Structures from what users give, in Python or in a file. Each mistake is named."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from numbers import Integral
from typing import Any

import numpy as np

from cxsearch.errors import InputError, LimitError, brief, unknown
from cxsearch.games import exact
from cxsearch.games.shapes import MAX_AGENTS, Shape
from cxsearch.games.structures.resources import Resources
from cxsearch.games.structures.rules import RuleLike, Rules
from cxsearch.games.structures.set_functions import SetFunction, check_actions

MAX_RESOURCES = 100_000

Read = Callable[[Any, str], Any]
"""Reads an entry; the text says which, for an error."""


def amount(given: Any, what: str) -> Fraction:
    if (value := exact.rational(given, what)) < 0:
        raise InputError(f"{what} is {value}; it may not be negative")
    return value


def _is_list(given: Any) -> bool:
    return isinstance(given, Iterable) and not isinstance(given, str | Mapping)


def resources(
    values: Any,
    actions: Any,
    basis: RuleLike = None,
    utility: RuleLike = None,
    costs: bool = False,
    names: Sequence[Any] = (),
    read: Read = amount,
) -> Resources:
    if isinstance(values, Mapping):
        names, values = list(values), values.values()
    if not _is_list(values):
        raise InputError(f"values {brief(values)}: give a list, or a mapping from each resource's name")
    values, labels, rules = list(values), tuple(map(str, names)), Rules.usual(costs).given(basis, utility)
    if len(values) > MAX_RESOURCES:
        raise LimitError(f"{len(values):,} resources given; the limit is {MAX_RESOURCES:,}")
    if labels and not len(set(labels)) == len(labels) == len(values):
        raise InputError(f"resources: give {len(values)} different names, one for each value")
    known = {label: r for r, label in enumerate(labels or (f"r{r}" for r in range(len(values))))}

    def value(name: str, given: Any) -> tuple[Any, ...]:
        parts = list(given) if _is_list(given) else [given]
        if len(parts) != len(rules.bases):
            raise InputError(
                f"the resource {brief(name)} has {len(parts)} value(s); give one for each basis "
                f"({'; '.join(rules.bases)}), or name another basis"
            )
        return tuple(read(x, f"the value of the resource {brief(name)}") for x in parts)

    def index(i: int, given: Any) -> int:
        if str(given) in known:
            return known[str(given)]
        # Where some names are numbers, a number that is no name is more likely a slip than a position.
        if isinstance(given, Integral) and not isinstance(given, bool) and not numbered:
            if 0 <= int(given) < len(values):
                return int(given)
            raise InputError(f"Player {i + 1}: unknown resource {given}; there are {len(values)}, from 0")
        raise InputError(f"Player {i + 1}: {unknown('resource', given, list(known)[:50])}")

    def action(i: int, given: Any) -> tuple[int, ...]:
        members = [index(i, x) for x in (given if _is_list(given) else [given])]
        if len(set(members)) < len(members):
            raise InputError(f"Player {i + 1}: the action {brief(given)} holds a resource twice")
        return tuple(sorted(members))

    numbered, agents = any(label.isdecimal() for label in labels), list(actions) if _is_list(actions) else []
    if len(agents) > MAX_AGENTS:
        raise LimitError(f"{len(agents):,} agents given; the limit is {MAX_AGENTS}")
    chosen = tuple(tuple(action(i, x) for x in own) if _is_list(own) else () for i, own in enumerate(agents))
    if not (chosen and all(chosen)):
        raise InputError(
            "actions: give each agent a list of one action or more, each a list of resources, as in "
            "[[[0], [1]], [[0], []]]"
        )
    rules.check(len(chosen))
    return Resources(rules.fixed(len(chosen)), tuple(map(value, known, values)), chosen, labels)


def set_function(shape: Shape, sets: Any, shares: Any = None, read: Read = amount) -> SetFunction:
    """Whether it is submodular is for the class to say."""
    check_actions(shape)
    given = np.array(sets, object), np.array([] if shares is None else shares, object)
    if given[0].shape != (2 ** sum(shape),):
        raise InputError(f"sets: give W of each of the {2 ** sum(shape):,} sets of actions")
    if shares is not None and given[1].shape != (len(shape), *(k + 1 for k in shape)):
        raise InputError("shares: give each player a table with one more action for everyone, to be absent")
    own, theirs = (tuple(read(x, "an entry of sets or shares") for x in part.flat) for part in given)
    return SetFunction(shape, own, theirs)
