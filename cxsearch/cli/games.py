"""The GAME argument: a file, a finding or a catalogue name."""

import os
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from cxsearch.errors import ArchiveError, InputError, choice, unknown

if TYPE_CHECKING:
    from cxsearch.games.game import Game


def read_game(
    source: str, epsilon: str | None, welfare: str | None, findings: str | None
) -> tuple["Game", str | None, Path | None]:
    """The game, the links that it comes with, and its file."""
    from cxsearch.archive.finding import Finding
    from cxsearch.archive.store import Archive
    from cxsearch.catalog.games import GAMES, paper_game
    from cxsearch.formats.load import load

    path, links = Path(source), None
    if not os.path.exists(source) or os.path.isdir(source):
        with suppress(InputError):
            source = choice("catalogue game", source, GAMES)
        if source in GAMES:
            game = paper_game(source, "1/10" if epsilon is None else epsilon)
            return game if welfare is None else game.with_welfare(welfare), links, None
        archive = Archive.locate(findings)
        if source and any(source in stored.name for stored in archive.paths()):
            path = archive.path_of(source)
        elif not path.suffix and os.sep not in source:
            raise InputError(unknown("file, finding or catalogue game", source, GAMES))
    game = load(path, welfare)
    if path.suffix == ".json" and b"cxsearch-finding/" in path.read_bytes():
        with suppress(ArchiveError):
            links = Finding.read(path).space.hide
    return game, links, path
