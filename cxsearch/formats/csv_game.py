"""CSV with one row for each profile, under the header `a1,a2,u1,u2[,W]`."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from fractions import Fraction
from itertools import count
from math import prod
from unicodedata import normalize

import numpy as np

from cxsearch.errors import InputError, brief
from cxsearch.formats.numerals import bare, compact
from cxsearch.games import exact
from cxsearch.games.exact import Array
from cxsearch.games.game import Game, Labels
from cxsearch.games.shapes import check_size

_SEPARATORS = ",;\t|"
# Titles and notes above the header may take this many lines.
_MOST_TITLE_LINES = 50
EXAMPLE = "a1,a2,u1,u2"
# A number whose mark may as well part thousands.
_THOUSANDS = r"[-+−]?[1-9][0-9]{{0,2}}({}[0-9]{{3}})+"


def read(data: bytes, keep_digits: bool = False) -> Game:
    text = io.StringIO(data.decode("utf-8-sig"), newline="")
    try:
        above, separator, header = _header(text)
        reader = csv.reader(text, delimiter=separator, skipinitialspace=True)
        numbered = ((above + reader.line_num, row) for row in reader)
        rows = {line: row for line, row in numbered if "".join(row).strip()}
    except csv.Error as error:
        raise InputError(f"not readable as CSV: {error}") from None
    if not rows:
        raise InputError("there is no row below the header")
    actions, utilities = _numbered(header, "a"), _numbered(header, "u")
    if len(utilities) != len(actions) and (utilities or "w" not in header):
        raise InputError(
            f"the header has {len(actions)} action(s) and {len(utilities)} utilities, not one for each"
        )
    named = [name for name in header if name]
    for name in named:
        stray = name not in (*actions, *utilities, "w")
        if named.count(name) > 1 and not stray:
            raise InputError(f"the column {name} is given twice")
        # Notes may stand beside the game, but a table that went unread would change it silently.
        if stray and (
            re.fullmatch(r"[au][0-9]+", name) or get_close_matches(name[:100], ["welfare"], 1, 0.7)
        ):
            raise InputError(f"the column {brief(name)} does not fit a header such as {EXAMPLE},W")
    width = max(k for k, name in enumerate(header, 1) if name)
    for line, row in rows.items():
        if "".join(row[width:]).strip():
            raise InputError(f"line {line} has more cells than the header; write decimals with a point")

    def column(name: str) -> list[str]:
        k = header.index(name)
        cells = [row[k].strip() if k < len(row) else "" for row in rows.values()]
        if "" in cells:
            raise InputError(f"line {[*rows][cells.index('')]} has nothing under {name}")
        return cells

    numbers = {name: column(name) for name in [*utilities, *["w"] * ("w" in header)]}
    tables = _tables(numbers, [*rows], separator)
    order, labels = _profiles(list(map(column, actions)), [*rows])
    arranged = {name: table[order] for name, table in tables.items()}
    payoffs = [arranged[name] for name in utilities] or None
    return Game(payoffs, arranged.get("w"), labels=Labels(actions=labels), keep_digits=keep_digits)


def _header(text: io.StringIO) -> tuple[int, str, list[str]]:
    """The header's line, the separator that it shows, and its names in small letters."""
    for number, line in zip(range(1, _MOST_TITLE_LINES + 1), text, strict=False):
        for separator in _SEPARATORS:
            cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
            names = [re.sub(r"[\s_]", "", cell).casefold() for cell in cells]
            if "a1" in names and {"u1", "w", "welfare"} & set(names):
                return number, separator, ["w" if name == "welfare" else name for name in names]
    raise InputError(f"no header such as {EXAMPLE} was found; below it, give one row for each profile")


def _numbered(header: Sequence[str], letter: str) -> list[str]:
    return [f"{letter}{k}" for k in range(1, next(k for k in count(1) if f"{letter}{k}" not in header))]


def _distinct(cells: list[str]) -> tuple[list[str], Array]:
    """Each spelling once, and for each cell the number of its spelling."""
    numbers = dict(zip(dict.fromkeys(cells), count(), strict=False))
    return list(numbers), np.fromiter(map(numbers.__getitem__, cells), np.intp, len(cells))


def _tables(columns: dict[str, list[str]], lines: list[int], separator: str) -> dict[str, Array]:
    def places() -> Iterator[tuple[str, str]]:
        return (
            (f"line {k}, {name}:", x)
            for name, own in columns.items()
            for k, x in zip(lines, own, strict=True)
        )

    words = set().union(*columns.values())
    commas, points = ({word for word in words if mark in word} for mark in ",.")
    # Where commas part the cells, or tabs do, a point is a decimal mark.
    doubtful = commas or (points if separator == ";" else set())
    thousands = re.compile(_THOUSANDS.format("," if commas else r"\."))
    if (commas and points) or (doubtful and all(map(thousands.fullmatch, doubtful))):
        place, word = next(pair for pair in places() if pair[1] in doubtful)
        raise InputError(
            f"{place} in {brief(word)} the mark may part thousands or decimals; save the numbers with no "
            "separator for thousands, and with commas between the cells"
        )
    tables = {}
    for name, own in columns.items():
        # A large table repeats its numbers, so each spelling is read once.
        spellings, which = _distinct(own)
        read = compact(np.array(bare([x.replace(",", ".") for x in spellings]), object))
        for spelling, word in zip(spellings, read, strict=True) if read.dtype == object else ():
            try:
                exact.rational(word)
            except InputError as error:
                raise type(error)(f"line {lines[own.index(spelling)]}, {name}: {error}") from None
        tables[name] = read[which]
    return tables


def _profiles(columns: list[list[str]], lines: list[int]) -> tuple[Array, tuple[tuple[str, ...], ...]]:
    """For each profile its row, and the actions' names. Neither depends on the order of the rows."""
    indices, names = zip(*map(_actions, columns), strict=True)
    check_size(shape := tuple(map(len, names)))

    def spelled(index: int) -> str:
        profile = np.unravel_index(index, shape)
        return brief(", ".join(own[a] for own, a in zip(names, profile, strict=True)))

    flat = np.ravel_multi_index(indices, shape)
    present, order = np.unique(flat, return_index=True)
    if len(present) < len(flat):
        row = np.setdiff1d(np.arange(len(flat)), order)[0]
        first = order[np.searchsorted(present, flat[row])]
        raise InputError(
            f"the profile {spelled(flat[row])} is on both line {lines[first]} and line {lines[row]}"
        )
    if missing := prod(shape) - len(flat):
        absent = np.setdiff1d(np.arange(len(flat) + 1), present)[0]
        raise InputError(
            f"the profile {spelled(absent)} has no row" + f", nor have {missing - 1:,} more" * (missing > 1)
        )
    plain = all(own == tuple(map(str, range(len(own)))) for own in names)
    return order.reshape(shape), () if plain else names


def _actions(cells: list[str]) -> tuple[Array, tuple[str, ...]]:
    """Each cell's action, and the actions' names. Numbers go by their size, and words by the alphabet."""
    keys: dict[str, Fraction | str]
    spellings, which = _distinct(cells)
    try:
        keys = {cell: exact.rational(cell.replace(",", ".")) for cell in spellings}
    except InputError:
        keys = {cell: " ".join(normalize("NFKC", cell).casefold().split()) for cell in spellings}
    names = {keys[cell]: cell for cell in sorted(keys, key=lambda cell: (len(cell), cell), reverse=True)}
    index = {key: k for k, key in enumerate(sorted(names))}
    return np.array([index[keys[cell]] for cell in spellings])[which], tuple(names[key] for key in index)
