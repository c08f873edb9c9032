"""The GAME argument: a file, a finding or a catalogue name."""

import os
import warnings
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import click

from cxsearch.cli.common import warn
from cxsearch.errors import ArchiveError, InputError, choice, unknown

if TYPE_CHECKING:
    from cxsearch.games.game import Game

keep_digits_option = click.option(
    "--keep-digits", is_flag=True, help="Read every number as written, even a double's rounding noise."
)
costs_option = click.option("--costs", is_flag=True, help="The numbers are costs, which are never shifted.")


def read_game(
    source: str,
    epsilon: str | None,
    welfare: str | None,
    findings: str | None,
    keep_digits: bool = False,
    costs: bool = False,
) -> tuple["Game", dict[str, str], Path | None]:
    """The game, the options that a finding brings, and its file. The game's notes go to standard error."""
    from cxsearch.archive.store import Archive, read_entry
    from cxsearch.catalog.games import GAMES, paper_game
    from cxsearch.formats.load import load
    from cxsearch.games.rounding import RoundingWarning

    path, stored = Path(source), dict[str, str]()
    if not os.path.exists(source) or os.path.isdir(source):
        with suppress(InputError):
            source = choice("catalogue game", source, GAMES)
        if source in GAMES:
            game = paper_game(source, "1/10" if epsilon is None else epsilon)
            game = game.as_costs() if costs else game
            return game if welfare is None else game.with_welfare(welfare), stored, None
        archive = Archive.locate(findings)
        if source and any(source in file.name for file in archive.paths()):
            path = archive.path_of(source)
        elif not path.suffix and os.sep not in source:
            raise InputError(unknown("file, finding or catalogue game", source, GAMES))
    with warnings.catch_warnings(action="ignore", category=RoundingWarning):
        game = load(path, welfare, keep_digits=keep_digits, costs=costs)
    for note in game.notes:
        warn(f"note: {path}: {note}; --keep-digits keeps them as they are")
    if path.suffix == ".json" and b"cxsearch-finding/" in path.read_bytes():
        with suppress(ArchiveError):
            entry = read_entry(path)
            stored = {"hide": entry.space.hide, **entry.dynamics.options}
    return game, stored, path
