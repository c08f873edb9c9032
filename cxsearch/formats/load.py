"""Reading a game from a file of any format."""

import io
import re
from pathlib import Path

from cxsearch.errors import InputError
from cxsearch.formats import csv_game, json_game, matlab, nfg, npz
from cxsearch.formats.atomic import PathLike
from cxsearch.games.game import Game

_FORMATS = f"JSON, Gambit .nfg, NumPy .npz, MATLAB .mat, and CSV with a header such as {csv_game.EXAMPLE}"


def load(
    path: PathLike, welfare: str | None = None, *, keep_digits: bool = False, costs: bool = False
) -> Game:
    """The game in a JSON game, a finding, a Gambit .nfg, a NumPy .npz, a MATLAB .mat or a CSV file.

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
        if suffix == ".npz" or re.match(rb"(?s)PK.{0,200}\.npy|\x93NUMPY", head):
            return npz.read(file, keep_digits)
        if suffix == ".mat" or head.startswith(b"MATLAB "):
            return matlab.read(io.BytesIO(file.read()), keep_digits)
        if suffix == ".nfg" or re.match(rb"(?i)[^{\w]*[NE]FG", head):
            return nfg.read(file.read(), keep_digits)
        if suffix == ".json" or re.match(rb"\W*{", head):
            return json_game.read(file.read(), keep_digits, costs)
        if suffix in (".csv", ".tsv") or re.search(rb"(?i)\ba1\W+(a2|u1|w)\b", head):
            return csv_game.read(file.read(), keep_digits)
        raise InputError(f"not a format that holds a game here; those are {_FORMATS}")
