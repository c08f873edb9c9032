"""Checking where outputs will go, so that a bad name is refused before the work. Nothing is created."""

import os
import stat
from collections.abc import Collection, Iterable
from pathlib import Path

from cxsearch.errors import InputError
from cxsearch.formats.atomic import PathLike, refuse_finding

# An ending outside these, such as .txt, promises no format, and so suits any.
_KNOWN_SUFFIXES = {
    *(".json", ".nfg", ".efg", ".npz", ".npy", ".tex", ".csv", ".xlsx", ".html", ".htm", ".md"),
    *(".png", ".svg", ".pdf", ".jpg", ".jpeg", ".py", ".ipynb", ".toml", ".smt2"),
}


def check_output(path: PathLike, suffixes: Collection[str] | None = None) -> None:
    """Refuse a file that cannot or must not be written.

    `suffixes`, such as `[".csv"]`, are the endings of what it will hold. Another format's is refused.
    """
    mode = _mode(path)
    if mode is not None and stat.S_ISDIR(mode):
        raise InputError(f"{path} is a folder; name a file")
    refuse_finding(path)
    suffix = Path(path).suffix.lower()
    if suffixes and suffix in _KNOWN_SUFFIXES and suffix not in suffixes:
        raise InputError(
            f"{path}: {suffix} is another format's ending; end the name in {' or '.join(suffixes)}"
        )
    if mode is not None and not os.access(path, os.W_OK):
        raise InputError(f"{path} is not writable; name another file")
    # A pipe or a device is written in place, but a file's draft needs room beside it.
    if mode is None or stat.S_ISREG(mode):
        _check_room(path, Path(os.path.realpath(path)).parent)


def refuse_twice(paths: Iterable[PathLike]) -> None:
    seen = set()
    for path in paths:
        if (place := os.path.realpath(path)) in seen:
            raise InputError(f"{path} is named twice; give each output its own file")
        seen.add(place)


def check_folder(path: PathLike) -> None:
    """Refuse a folder that cannot be made or written in."""
    if os.path.islink(path) and _mode(path) is None:
        raise InputError(f"{path} is a link that leads nowhere; name a folder")
    if (mode := _mode(path)) is not None and not stat.S_ISDIR(mode):
        raise InputError(f"{path} is a file; name a folder")
    _check_room(path, Path(os.path.realpath(path)))


def _mode(path: PathLike) -> int | None:
    """None if nothing is there yet."""
    try:
        return Path(path).stat().st_mode
    except FileNotFoundError:
        return None
    except NotADirectoryError:
        file = next(filter(os.path.exists, Path(path).parents))
        raise InputError(f"{path}: {file} is a file, not a folder; name another place") from None
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}; name another place") from None


def _check_room(path: PathLike, folder: Path) -> None:
    nearest = next(filter(os.path.exists, (folder, *folder.parents)))
    if not os.access(nearest, os.W_OK | os.X_OK):
        raise InputError(f"{path}: the folder {nearest} is not writable; name another place")
