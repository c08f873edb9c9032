"""Reading a game from a file of any format."""

import re
from pathlib import Path

from cxsearch.errors import InputError
from cxsearch.formats import json_game, nfg, npz
from cxsearch.formats.atomic import PathLike
from cxsearch.games.game import Game


def load(
    path: PathLike, welfare: str | None = None, *, keep_digits: bool = False, costs: bool = False
) -> Game:
    """The game in a JSON game, a finding, a Gambit .nfg or a NumPy .npz.

    `welfare="potential"` or `"sum"` replaces the file's own W, or the default choice. Rounding noise in
    doubles is removed, with a `RoundingWarning`, unless `keep_digits` is true. With `costs`, the numbers
    are costs.
    """
    try:
        game = _read(Path(path), keep_digits, costs)
        game = game.as_costs() if costs else game
        return game if welfare is None else game.with_welfare(welfare)
    except UnicodeDecodeError:
        raise InputError(f"{path}: not UTF-8 text; save it as UTF-8") from None
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except InputError as error:
        raise type(error)(f"{path}: {error}") from None


def _read(path: Path, keep_digits: bool, costs: bool) -> Game:
    with path.open("rb") as file:
        head, suffix = file.peek(), path.suffix.lower()
        if not head:
            raise InputError("the file is empty")
        if suffix == ".npz" or head.startswith((b"PK", b"\x93NUMPY")):
            return npz.read(file, keep_digits)
        if suffix == ".nfg" or re.match(rb"(?i)[^{\w]*[NE]FG", head):
            return nfg.read(file.read(), keep_digits)
        return json_game.read(file.read(), keep_digits, costs)
