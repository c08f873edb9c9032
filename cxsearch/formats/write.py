"""Writing a game in any format. All of them hold the normalised values, exactly."""

from pathlib import Path

from cxsearch.errors import InputError, choice
from cxsearch.formats import json_game, latex, nfg, npz
from cxsearch.formats.atomic import PathLike, write_atomically
from cxsearch.formats.gambit_labels import gambit_labels
from cxsearch.games.game import Game

_WRITERS = {"json": json_game.write, "nfg": nfg.write, "npz": npz.write, "latex": latex.write}
SUFFIXES = {"json": ".json", "nfg": ".nfg", "npz": ".npz", "latex": ".tex"}
FORMATS = tuple(_WRITERS)


def parse_format(format: str) -> str:
    name = str(format).strip().lower().removeprefix(".")
    return choice("format", "latex" if name == "tex" else name, FORMATS)


def format_of(path: PathLike, format: str | None = None) -> str:
    """`format` if it is given, else the one that the file's name ends in."""
    suffix = Path(path).suffix.lower()
    if format is None and suffix not in SUFFIXES.values():
        raise InputError(f"{path}: end the name in {', '.join(SUFFIXES.values())}, or name the format")
    return parse_format(format or suffix)


def render(game: Game, format: str) -> bytes:
    return _WRITERS[parse_format(format)](game)


def caveat(game: Game, format: str) -> str | None:
    """What a user must be told if reading the file back would give another W or other labels."""
    if parse_format(format) != "nfg":
        return None
    costs = ".nfg holds payoffs, so the costs are negated, and it cannot hold W. JSON and .npz keep both"
    notes = [costs if game.costs else _welfare_caveat(game)]
    notes += [".nfg holds the tables alone, and not what they were made from"] * bool(game.structure)
    if gambit_labels(game.labels) != game.labels:
        notes.append("labels were changed, since Gambit reads only unique, nonempty, printable ASCII ones")
    return "; ".join(filter(None, notes)) or None


def _welfare_caveat(game: Game) -> str | None:
    def restores(rule: str | None) -> bool:
        back = Game(game.payoffs, rule)
        return bool((back.welfare.numerators == game.welfare.numerators).all())

    if restores(None):
        return None
    if restores("sum"):
        return ".nfg cannot hold W; read the file back with --welfare sum to get this game"
    return (
        ".nfg cannot hold W; read back, the game gets another W, so ε and Q can differ. JSON and .npz keep W"
    )


def save(game: Game, path: PathLike, format: str | None = None) -> str | None:
    """Write the game in the format that the name ends in. Returns a note if that format loses anything."""
    format = format_of(path, format)
    write_atomically(path, render(game, format))
    return caveat(game, format)
