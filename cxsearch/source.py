"""Expressions as users type them: Python's syntax, and errors that point at a place."""

import ast
import warnings
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

from cxsearch.errors import InputError, LimitError

MAX_CHARACTERS = 10_000
MAX_LEVELS = 100
TOO_DEEP = f"the claim is nested too deeply; the limit is {MAX_LEVELS} levels"

_PRINTED = str.maketrans(
    {"≥": ">=", "≤": "<=", "≠": "!=", "−": "-", "·": "*", "×": "*", "ε": "eps"}
    | {"∈": " in ", "∉": " not in ", "⊆": "<=", "⊇": ">=", "∩": "&", "∪": "|"}
)


def plain(text: str) -> str:
    """The text on one line, with the signs of a printed formula spelled in ASCII."""
    if len(text) > MAX_CHARACTERS:
        raise LimitError(f"the claim has {len(text):,} characters; the limit is {MAX_CHARACTERS:,}")
    return " ".join(text.translate(_PRINTED).split())


@dataclass(frozen=True)
class Source:
    text: str
    """As `plain` gives it."""
    role: str
    """What an error calls it, such as `claim` or `let gain`."""

    def at(self, node: ast.expr) -> "Place":
        return Place(self, node.col_offset, node.end_col_offset or 0)

    def syntax(self) -> ast.expr:
        """Python's tree of the text. Nothing in it is ever run."""
        for column, character in enumerate(self.text):
            if character == "#" or not " " <= character <= "~":
                raise Place(self, column, column + 1).error(
                    f"the character {character!r} has no meaning here"
                )
        # Brackets leave no trace in Python's tree, so their depth is counted here.
        if max(accumulate((c in "([{") - (c in ")]}") for c in self.text), default=0) > MAX_LEVELS:
            raise LimitError(TOO_DEEP)
        try:
            with warnings.catch_warnings(action="ignore"):
                return ast.parse(self.text, mode="eval").body
        except (RecursionError, MemoryError):
            raise LimitError(TOO_DEEP) from None
        except SyntaxError as error:
            if "Exceeds the limit" in error.msg:
                raise LimitError("a number is too long; the limit is 1,000 digits") from None
            column = error.offset - 1 if error.offset else len(self.text)
            hint = "; equality is written ==" if self.text[column : column + 1] == "=" else ""
            message = error.msg + hint if self.text else "it is empty"
            raise Place(self, column, column + 1).error(message) from None


class Place(NamedTuple):
    source: Source
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.source.text[self.start : self.end]

    def error(self, message: str, kind: type[InputError] = InputError) -> InputError:
        left = max(0, self.start - 50)
        marks = " " * (self.start - left) + "^" * max(1, min(self.end - self.start, 100 - self.start + left))
        line = self.source.text[left : left + 100]
        return kind(f"{self.source.role}, column {self.start + 1}: {message}\n  {line}\n  {marks}")
