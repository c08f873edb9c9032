"""The `[[expect]]` tables of a run: reading them, holding results to them, and writing them."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from cxsearch.errors import InputError, brief
from cxsearch.formats.toml_file import keyed
from cxsearch.games.evaluators import name_of, parse_evaluator
from cxsearch.games.exact import rational
from cxsearch.games.links import parse_hide
from cxsearch.games.shapes import parse_shape, shape_text
from cxsearch.games.space import parse_epsilon
from cxsearch.problem.results import Extremum
from cxsearch.runs.facts import Row, Values
from cxsearch.source import plain

_EXTREMA = ("infimum", "supremum", "attained", "unbounded", "empty")
_AT_LEAST = ("reaches", "lower_bound", "upper_bound")
"""Of a result that need not be settled. A run may do better than these."""
_KEYS = {
    "formula": (("evaluator", "shape", "for"), _EXTREMA),
    "construct": (("evaluator", "epsilon"), ("loss_per_action", "every_length", "shape")),
}
"""For a command, the keys that choose rows, and those that are expected of them."""
_OTHERS = (("evaluator", "shape", "players", "epsilon", "hide"), (*_EXTREMA, *_AT_LEAST))
_FLAGS = ("attained", "unbounded", "empty", "every_length")
_SPELLINGS: dict[str, Callable[[Any], str]] = {
    "evaluator": lambda given: name_of(parse_evaluator(str(given))),
    "shape": lambda given: shape_text(parse_shape(given)),
    "epsilon": lambda given: "any" if (bound := parse_epsilon(str(given))) is None else str(bound),
    "hide": parse_hide,
}


def _spelled(key: str, given: Any, command: str) -> str | int:
    """As a row would spell it."""
    if isinstance(given, bool) != (key in _FLAGS):
        raise InputError(
            f"expect: {key} = {brief(given)}: give {'true or false' if key in _FLAGS else 'a value'}"
        )
    if isinstance(given, bool):
        return given
    if key in _SPELLINGS:
        return _SPELLINGS[key](given)
    return plain(str(given)) if command == "formula" else str(rational(str(given), key))


def _same(one: object, other: object) -> bool:
    return re.sub(r"\s", "", str(one)) == re.sub(r"\s", "", str(other))


def _text(values: Values) -> str:
    return ", ".join(f"{key} {str(x).lower() if isinstance(x, bool) else x}" for key, x in values.items())


@dataclass(frozen=True)
class Expectation:
    about: Values
    """It is about every row that agrees with these."""
    expected: Values

    @classmethod
    def parse(cls, given: Any, command: str) -> "Expectation":
        choosing, expecting = _KEYS.get(command, _OTHERS)
        table = keyed(given, (*choosing, *expecting), "each expect")
        about, expected = (
            {key: _spelled(key, table[key], command) for key in keys if key in table}
            for keys in (choosing, expecting)
        )
        if not expected:
            raise InputError(f"an expect table expects nothing; give one of {', '.join(expecting)}")
        return cls(about, expected)

    def covers(self, row: Row) -> bool:
        return all(_same(x, row.about.get(key)) for key, x in self.about.items())

    def differences(self, rows: Sequence[Row]) -> Iterator[str]:
        if not (own := list(filter(self.covers, rows))):
            yield f"{_text(self.about) or 'the run'}: expected {_text(self.expected)}, actual no such result"
        for row in own:
            for key, wanted in self.expected.items():
                if actual := _shortfall(row, key, wanted):
                    yield f"{_text(row.about)}: expected {_text({key: wanted})}, actual {actual}"


def _shortfall(row: Row, key: str, wanted: str | int) -> str | None:
    """What the row has instead, if it does not give what is wanted."""
    if row.extremum and key in _AT_LEAST:
        return _bound_shortfall(row.extremum, key, Fraction(wanted))
    if not row.settled:
        return "not settled; a longer time may settle it"
    actual = row.settled.get(key, False if key in ("unbounded", "empty") else None)
    return None if _same(actual, wanted) else _text(row.settled)


def _bound_shortfall(result: Extremum, key: str, wanted: Fraction) -> str | None:
    sense = result.question.sense
    if key == "reaches":
        return None if result.reaches(wanted) else f"value {'none' if result.value is None else result.value}"
    if result.bound is None or key != sense.bound:
        return None if result.empty else "none"
    return None if sense.signed(result.bound) >= sense.signed(wanted) else str(result.bound)


def recorded(rows: Sequence[Row], target: Fraction | None) -> Iterator[str]:
    """TOML for what these rows have settled. Of an open one, it is only that a game reaches the target."""
    for row in rows:
        reached = target is not None and row.extremum and row.extremum.reaches(target)
        # A search stops at its target, so whether it has proved more by then is chance.
        if expected := {"reaches": str(target)} if reached else row.settled if target is None else {}:
            lines = (
                f"{key} = {json.dumps(x, ensure_ascii=False)}" for key, x in (row.about | expected).items()
            )
            yield "\n".join(["", "[[expect]]", *lines, ""])
