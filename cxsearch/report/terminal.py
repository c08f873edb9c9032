"""Results in the terminal. Lines may run past its edge, but are never cut."""

import shutil
from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest

import click
from rich.cells import cell_len

from cxsearch.formats.matrices import Matrix
from cxsearch.report.sections import Part
from cxsearch.text import inert

_INDENT, _GAP = "  ", "    "

Block = list[str]


def show(parts: Iterable[Part]) -> None:
    click.echo(_styled(parts))


def plain(parts: Iterable[Part]) -> str:
    return click.unstyle(_styled(parts))


def _styled(parts: Iterable[Part]) -> str:
    return "\n\n".join("\n".join(_lines(part)) for part in parts)


def _lines(part: Part) -> Iterator[str]:
    width = shutil.get_terminal_size().columns - len(_INDENT)
    if part.title:
        yield click.style(inert(part.title), bold=True)
    for section in part.sections:
        if section.heading:
            yield inert(section.heading)
        for k, line in enumerate(_aligned(section.rows) + _flowed(section.matrices, width)):
            text = inert(_INDENT + line).rstrip()
            yield click.style(text, dim=True) if section.headed and not k else text


def _aligned(rows: Sequence[Sequence[str]], right: bool = False) -> Block:
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(_padded(*pair, right) for pair in zip(row, widths, strict=True)) for row in rows]


def _padded(text: str, width: int, right: bool = False) -> str:
    space = " " * (width - cell_len(text))
    return space + text if right else text + space


def _width(block: Block) -> int:
    return max(map(cell_len, block))


def _block(matrix: Matrix) -> Block:
    plain = " " if any(map(any, matrix.marked)) else ""
    rows = [[" ", *(column + plain for column in matrix.columns)]]
    for name, cells, marks in zip(matrix.rows, matrix.cells, matrix.marked, strict=True):
        rows.append([f"{name} │", *(c + ("*" if m else plain) for c, m in zip(cells, marks, strict=True))])
    return [", ".join(filter(None, [matrix.name, matrix.level])), *_aligned(rows, right=True)]


def _beside(blocks: Sequence[Block]) -> Block:
    widths = list(map(_width, blocks))
    return [_GAP.join(map(_padded, parts, widths)) for parts in zip_longest(*blocks, fillvalue="")]


def _flowed(groups: Sequence[Sequence[Matrix]], width: int) -> Block:
    """Matrices from left to right. A group starts a new row unless all of it fits in the current one."""
    rows: list[list[Block]] = []
    for group in groups:
        blocks = list(map(_block, group))
        for k, block in enumerate(blocks):
            if rows and _width(_beside(rows[-1] + ([block] if k else blocks))) <= width:
                rows[-1].append(block)
            else:
                rows.append([block])
    return [line for row in rows for line in _beside(row)]
