"""What is said of a result, before the terminal, HTML or LaTeX lays it out."""

from collections.abc import Sequence
from dataclasses import dataclass

from cxsearch.formats.matrices import Matrix


@dataclass(frozen=True)
class Section:
    """A sentence, followed by aligned rows or by groups of matrices that belong side by side."""

    heading: str
    rows: Sequence[Sequence[str]] = ()
    matrices: tuple[tuple[Matrix, ...], ...] = ()
    headed: bool = False
    """Whether the first row names the columns."""
    formulas: bool = False
    """Whether each row is one line of our own mathematics, in which _ opens a subscript."""


@dataclass(frozen=True)
class Part:
    title: str
    sections: Sequence[Section]


def table(rows: Sequence[Sequence[str]], heading: str = "") -> Section:
    return Section(heading, rows, headed=True)
