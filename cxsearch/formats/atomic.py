"""Writing a file so that a crash or a full disk leaves the old one whole."""

import os
from pathlib import Path
from uuid import uuid4

PathLike = str | os.PathLike[str]


def write_atomically(path: PathLike, data: bytes) -> None:
    """Put `data` at `path`, making its folder if need be."""
    given = Path(path)
    if given.exists() and not given.is_file():
        # A pipe or a device is written to; renaming over it would destroy it.
        given.write_bytes(data)
        return
    target = Path(os.path.realpath(given))
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".{uuid4().hex}.part")
    try:
        with draft.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(given)) from None
    finally:
        if draft.exists():
            draft.unlink()
