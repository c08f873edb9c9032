"""Writing a file so that a crash or a full disk leaves the old one whole, and never over a finding."""

import json
import os
import re
import stat
from pathlib import Path
from uuid import uuid4

from cxsearch.errors import InputError

PathLike = str | os.PathLike[str]

FINDING_FORMAT = "cxsearch-finding/"
_FINDING_KEY = re.compile(r'"format"\s*:\s*"cxsearch-finding\\?/')


def write_atomically(path: PathLike, data: bytes) -> None:
    """Write a user's output, unless it would replace a finding."""
    refuse_finding(path)
    replace_file(path, data)


def refuse_finding(path: PathLike) -> None:
    """A finding is known by its content, so its name, its folder and links to it make no difference."""
    if not os.path.isfile(path):
        return
    try:
        data = Path(path).read_bytes()
    except OSError as error:
        raise InputError(
            f"{path}: {error.strerror}; a file that cannot be read may be a finding, so name another"
        ) from None
    if _is_finding(data.decode(json.detect_encoding(data), "replace")):
        raise InputError(f"{path} is a finding, which no output replaces; name another file")


def _is_finding(text: str) -> bool:
    if not _FINDING_KEY.search(text):
        return False
    try:
        document = json.loads(text, parse_int=str)
    except (ValueError, RecursionError):
        # A damaged finding may be the only copy of its game.
        return True
    return isinstance(document, dict) and str(document.get("format")).startswith(FINDING_FORMAT)


def replace_file(path: PathLike, data: bytes) -> None:
    """Put `data` at `path` whatever is there, making its folder if need be. A file keeps its mode."""
    given = Path(path)
    if given.exists() and not given.is_file():
        # A pipe or a device is written to; renaming over it would destroy it.
        given.write_bytes(data)
        return
    target = Path(os.path.realpath(given))
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".{uuid4().hex}.part")
    replacing = target.exists()
    mode = stat.S_IMODE(target.stat().st_mode) if replacing else 0o666
    try:
        # The draft is born with the mode, since whoever opened it before a chmod could go on reading it.
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if replacing:
            # The umask may have narrowed it.
            draft.chmod(mode)
        draft.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(given)) from None
    finally:
        if draft.exists():
            draft.unlink()
