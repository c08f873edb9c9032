"""What the library raises on purpose. The command prints these without a traceback and exits 2."""

from collections.abc import Collection
from difflib import get_close_matches
from numbers import Integral
from typing import Any


class CxsearchError(Exception):
    """Base of every error that has a message meant for the user."""

    results: tuple[Any, ...] = ()
    """If the error ended a search, what that had found, which is saved already."""


class InputError(CxsearchError, ValueError):
    """An argument or a file that cannot be used."""


class LimitError(InputError):
    """A size past a stated limit."""


class ShapeError(InputError):
    """Something that is written for other shapes. A search that picks its own shapes passes this one by."""


class ArchiveError(CxsearchError):
    """A finding that could not be read or written."""


class WorkerError(CxsearchError):
    """Tasks cannot be run, because their workers keep dying or the cluster is gone."""


class Interrupted(KeyboardInterrupt):
    """Ctrl-C during a search. `results` holds what it had found, which is saved already."""

    def __init__(self, results: tuple[Any, ...]) -> None:
        super().__init__()
        self.results = results


def brief(value: object) -> str:
    """A value as it may stand in a one-line message."""
    text = repr(value)
    return text if len(text) <= 60 else text[:57] + "..."


def unknown(what: str, name: object, known: Collection[str]) -> str:
    """The message for a name outside `known`, with the nearest name if one is near."""
    near = get_close_matches(str(name).lower()[:100], known, 1)
    remedy = f"did you mean {near[0]!r}?" if near else f"choose from {', '.join(known)}"
    return f"unknown {what} {brief(name)}; {remedy}"


def whole_number(value: object, what: str, least: int | None = 1) -> int:
    if not isinstance(value, Integral) or (least is not None and int(value) < least):
        raise InputError(
            f"{what} {brief(value)}: give a whole number{'' if least is None else f', {least} or more'}"
        )
    return int(value)


def choice(what: str, name: object, known: Collection[str]) -> str:
    """The member of `known` that `name` spells, in any letter case and with _ or -."""
    spellings = {member.replace("_", "-"): member for member in known}
    if (spelled := str(name).strip().lower().replace("_", "-")) not in spellings:
        raise InputError(unknown(what, name, known))
    return spellings[spelled]
