"""Games and explanations in the terminal. Lines may run past its edge, but are never cut."""

from collections.abc import Iterable, Sequence
from itertools import zip_longest
from pathlib import Path

from rich.cells import cell_len
from rich.console import Console, ConsoleOptions, RenderableType
from rich.segment import Segment
from rich.table import Table
from rich.text import Text

from cxsearch.concepts.concept import Concept
from cxsearch.concepts.quality import Failure
from cxsearch.formats.matrices import Matrix
from cxsearch.games.game import Game
from cxsearch.problem.results import Result
from cxsearch.report.explanation import Section, explain, game_sections
from cxsearch.report.terms import term_values
from cxsearch.text import inert, visible

_UNBOUNDED = 10**7
_INDENT, _GAP = "  ", "    "

Block = list[str]


class _Console(Console):
    def on_broken_pipe(self) -> None:
        # Rich would exit with status 1, which here means a counterexample.
        raise BrokenPipeError

    def render(self, renderable: RenderableType, options: ConsoleOptions | None = None) -> Iterable[Segment]:
        options = options or self.options
        if isinstance(renderable, Table) and not renderable.expand:
            # Rich fits a table to the terminal by eliding its cells, and a cut fraction is another number.
            natural = self.measure(renderable, options=options.update_width(_UNBOUNDED)).maximum
            options = options.update_width(max(natural, options.max_width))
        for segment in super().render(renderable, options):
            yield segment if segment.control else segment._replace(text=inert(segment.text))


def console(stderr: bool = False) -> Console:
    """A console on which text is never markup or an escape sequence, and tables keep their natural width."""
    return _Console(stderr=stderr, markup=False, emoji=False, highlight=False, soft_wrap=True)


def show_game(console: Console, game: Game) -> None:
    """W and the utilities in the paper's arrangement, or a summary of a large game."""
    if title := visible(game.labels.title):
        console.print(Text(title, "bold"))
    show_sections(console, game_sections(game))


def show_explanation(console: Console, failure: Failure, concept: Concept | str = "abr") -> None:
    """The sets before and after, the proxies, the best replies that changed, and the way down."""
    show_sections(console, explain(failure, concept))


def show_terms(console: Console, result: Result) -> None:
    if values := term_values(result):
        show_rows(console, [["term", "value"], *map(list, values.items())])


def show_heading(console: Console, heading: str) -> None:
    console.print(Text(heading, "bold"))


def show_result(console: Console, title: str, sections: Iterable[Section], finding: Path | None) -> None:
    show_heading(console, title)
    show_sections(console, sections)
    console.print(f"Finding: {finding}\n" if finding else "")


def show_rows(console: Console, rows: Sequence[Sequence[str]]) -> None:
    """A table whose first row names its columns."""
    head, *body = _aligned(rows)
    console.print(Text(_INDENT + head.rstrip(), "dim"))
    console.print(Text("\n".join(_INDENT + line.rstrip() for line in body)))


def show_sections(console: Console, sections: Iterable[Section]) -> None:
    for section in sections:
        console.print(Text(section.heading))
        lines = _aligned(section.rows) + _flowed(section.matrices, console.width - len(_INDENT))
        for line in lines:
            console.print(Text((_INDENT + line).rstrip()))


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
