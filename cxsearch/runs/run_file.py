"""A run as its file states it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from inspect import signature
from pathlib import Path
from typing import Any

from cxsearch.commands.construct import construct
from cxsearch.commands.formula import formula
from cxsearch.commands.frontier import frontier
from cxsearch.commands.minimize import maximize, minimize
from cxsearch.errors import InputError, brief, choice
from cxsearch.formats.atomic import PathLike
from cxsearch.formats.toml_file import keyed, let_table, listed, toml_file
from cxsearch.report.export import Output
from cxsearch.runs.expectations import Expectation

SEARCHES: dict[str, Callable[..., tuple[Any, ...]]] = {
    search.__name__: search for search in (minimize, maximize, frontier, formula, construct)
}
# The other settings say where a search runs and saves, which is not the file's business.
_SETTINGS = ("time", "work", "seed", "engine", "without", "cross_check")
_SYNONYMS = {"game_class": "class", "assume": "where"} | {
    f"{key}s": key for key in ("evaluator", "shape", "epsilon")
}
_FLAGS, _NUMBERS = ("maximize", "cross_check"), ("players", "max_profiles", "seed")
_LISTS = (
    "evaluator",
    "shape",
    "epsilon",
    "players",
    "hide",
    "coupling",
    "graphs",
    "basis",
    "utility",
    "without",
)


@dataclass(frozen=True)
class Run:
    path: Path
    command: str
    options: dict[str, Any]
    """The keywords of the command's function."""
    outputs: tuple[Output, ...]
    expected: tuple[Expectation, ...]


def load_run(path: Path) -> Run:
    with toml_file(path) as given:
        if not (named := [value for key, value in given.items() if key.lower() == "run"]):
            raise InputError(
                f"the key 'run' must name one of {', '.join(SEARCHES)}; verify takes a claim file"
            )
        command = choice("run", named[0], SEARCHES)
        own = [
            name.removeprefix("game_")
            for name in signature(SEARCHES[command]).parameters
            if name != "options"
        ]
        table = keyed(given, ["run", "description", "out", "expect", *own, *_SETTINGS], "the file", _SYNONYMS)
        if command == "maximize" and "objective" not in table:
            raise InputError("maximize needs the key 'objective'")
        return Run(
            path,
            command,
            {
                "game_class" if key == "class" else key: _checked(key, table[key])
                for key in table
                if key in (*own, *_SETTINGS)
            },
            tuple(Output.named(path.parent / _checked("out", name)) for name in listed(table.get("out", []))),
            tuple(Expectation.parse(row, command) for row in listed(table.get("expect", []))),
        )


def _checked(key: str, value: Any) -> Any:
    """The searches check what a value says. They do not expect each of TOML's types in each place."""
    if key == "let":
        return let_table(value)
    if key in _LISTS and isinstance(value, list):
        return [_checked(key, member) for member in value]
    kinds, wanted = (
        ((bool,), "true or false") if key in _FLAGS else ((int, str), "a number or text in quotes")
    )
    if type(value) not in kinds or "\0" in str(value):
        raise InputError(f"{key} = {brief(value)}: give {wanted}")
    # A shape or a link may be a list of numbers.
    return value if key in (*_FLAGS, *_NUMBERS, "shape", "hide", "coupling", "graphs") else str(value)


def runs_in(places: Iterable[PathLike]) -> list[Run]:
    """A folder stands for its own TOML files that have the key `run`, by name."""
    paths = []
    for place in map(Path, places):
        own = sorted(filter(_holds_a_run, place.iterdir())) if place.is_dir() else [place]
        if not own:
            raise InputError(f"{place} holds no TOML file with the key 'run'")
        paths += own
    return list(map(load_run, dict.fromkeys(paths)))


def _holds_a_run(path: Path) -> bool:
    if path.suffix.lower() != ".toml" or path.name.startswith("."):
        return False
    with toml_file(path) as table:
        return "run" in map(str.lower, table)
