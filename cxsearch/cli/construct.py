"""`cxsearch construct`: a bad game for every ε."""

from pathlib import Path
from typing import Any

import click

from cxsearch.cli import searching
from cxsearch.cli.common import FINE, FOUND, Command, emit, hide_option, warn
from cxsearch.errors import InputError


@click.command(cls=Command)
@searching.quality_options
@searching.class_option
@click.option(
    "--epsilon",
    multiple=True,
    metavar="E",
    help="Build a game with eps ≤ E and Q ≤ E; repeat for several. [default: 1/10]",
)
@click.option(
    "--evaluator",
    multiple=True,
    metavar="E",
    help="max, min, mean, sum, median, hurwicz:A or every; repeat for several. [default: every]",
)
@hide_option
@click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE",
    help="Write the game as .json, .nfg or .npz, or the construction as .tex.",
)
@searching.time_options
@searching.archive_options
def construct(as_json: bool, out: Path | None, **options: Any) -> None:
    """Find a block that can repeat, and so a small game with Q ≤ ε for every ε. Exits 1 if none is found."""
    from cxsearch.formats.atomic import write_atomically
    from cxsearch.formats.outputs import check_output
    from cxsearch.formats.write import format_of, save

    if out:
        if format_of(out) != "latex" and max(len(set(options[key])) for key in ("epsilon", "evaluator")) > 1:
            raise InputError(f"{out} holds one game; give one --epsilon and one --evaluator, or a .tex file")
        check_output(out)

    def write(path: Path, results: searching.Results) -> None:
        from cxsearch.report.constructions import as_latex

        if format_of(path) == "latex" and any(result.ladder for result in results):
            write_atomically(path, as_latex(list(results)))
        elif not (games := [x for x in results[0].instances if x.value is not None]):
            raise InputError(f"{path} was not written: {results[0].notes[0]}")
        elif note := save(games[0].game, path):
            warn(f"note: {note}")

    def show(results: searching.Results) -> int:
        from cxsearch.report import constructions
        from cxsearch.report.terminal import console, show_result

        try:
            if as_json:
                emit({"results": list(map(constructions.as_json, results))})
            for result in () if as_json else results:
                show_result(
                    console(), constructions.title(result), constructions.sections(result), result.finding
                )
        finally:
            if out:
                write(out, results)
        return FINE if all(result.ladder for result in results) else FOUND

    searching.run("construct", (), options, show)
