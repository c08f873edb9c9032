"""NumPy's .npz, with the arrays `utilities`, `welfare` or both. Pickles are never loaded."""

import io
import json
import zlib
from math import prod
from tokenize import TokenError
from typing import IO, Any
from zipfile import BadZipFile, ZipFile, ZipInfo

import numpy as np
from numpy.lib import format as npy

from cxsearch.errors import InputError, LimitError, choice
from cxsearch.formats import json_game
from cxsearch.games import exact
from cxsearch.games.exact import Array
from cxsearch.games.game import Game
from cxsearch.games.shapes import check_size

_NAMES = ("utilities", "welfare", "labels")
_MAX_TEXT_BYTES = 2**30


def read(file: IO[bytes], keep_digits: bool = False) -> Game:
    try:
        with ZipFile(file) as archive:
            members = {choice("array", m.filename.removesuffix(".npy"), _NAMES): m for m in archive.filelist}
            if len(members) < len(archive.filelist):
                raise InputError("two arrays have the same name")
            for name, member in members.items():
                _check_header(archive, member, name)
            arrays = {name: _array(archive, member) for name, member in members.items()}
    except InputError:
        raise
    except (BadZipFile, EOFError, RuntimeError, SyntaxError, TokenError, ValueError, zlib.error) as error:
        raise InputError(
            f"not a readable .npz file ({str(error)[:100]}); write it with numpy.savez"
        ) from None
    fields = json_game.parse(str(arrays.get("labels", "{}")).encode(errors="replace"))
    return json_game.with_tables(fields, arrays.get("utilities"), arrays.get("welfare"), keep_digits, False)


def _check_header(archive: ZipFile, member: ZipInfo, name: str) -> None:
    """NumPy allocates whatever a header declares, so the limits come first."""
    with archive.open(member) as file:
        header = npy.read_array_header_1_0 if npy.read_magic(file) == (1, 0) else npy.read_array_header_2_0
        shape, _, dtype = header(file)
    if dtype.hasobject:
        raise InputError(f"{name} holds pickled objects, which are never loaded; save fractions as text")
    if dtype.kind not in "biufU":
        raise InputError(f"{name} has the type {dtype}; save integers, floats or text such as '1/3'")
    check_size(shape[1:] if name == "utilities" else shape)
    if name == "utilities" and shape[:1] != (len(shape) - 1,):
        raise InputError(f"utilities has the shape {shape}; it must be (players, *actions of each player)")
    size = prod(shape) * dtype.itemsize
    if dtype.kind == "U" and size > _MAX_TEXT_BYTES:
        raise LimitError(f"{name} holds {size:,} bytes of text; the limit is {_MAX_TEXT_BYTES:,}")
    if size > member.file_size:
        raise InputError(f"{name} is cut short: its header declares {size:,} bytes")


def _array(archive: ZipFile, member: ZipInfo) -> Array:
    with archive.open(member) as file:
        return npy.read_array(file, allow_pickle=False)


def write(game: Game) -> bytes:
    """Integers, since dividing by max W restores the game; text where they would not fit or W is 0."""
    arrays: dict[str, Any] = {"utilities": game.stated, "welfare": game.welfare.numerators}
    if any(a.dtype == object for a in arrays.values()) or game.unit not in (1, int(arrays["welfare"].max())):
        arrays = {name: np.array(exact.Table(a, game.unit).strings()) for name, a in arrays.items()}
    if labels := {
        key: x for key, x in json_game.beside_tables(game).items() if x != json_game.FORMAT or key != "format"
    }:
        arrays["labels"] = np.array(json.dumps(labels))
    buffer = io.BytesIO()
    np.savez(buffer, **arrays)
    return buffer.getvalue()
