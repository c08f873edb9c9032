"""How a notebook shows a game or a result, without those knowing of the code that lays them out."""

from collections.abc import Callable
from typing import ClassVar, TypeVar

T = TypeVar("T")


class Displayed:
    """The package sets `render` when it is imported."""

    render: ClassVar[Callable[[object], str]]

    def _repr_html_(self) -> str:
        return Displayed.render(self)


class Results(tuple[T, ...], Displayed):
    """The results of one search: a tuple, which a notebook shows as a table."""
