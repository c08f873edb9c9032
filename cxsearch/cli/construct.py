"""`cxsearch construct`: a bad game for every ε."""

from typing import Any

import click

from cxsearch.cli import searching
from cxsearch.cli.common import FINE, FOUND, Command, emit, hide_option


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
@searching.out_option("the game as .json, .nfg or .npz, or the construction as .tex")
@searching.time_options
@searching.archive_options
def construct(as_json: bool, **options: Any) -> None:
    """Find a block that can repeat, and so a small game with Q ≤ ε for every ε. Exits 1 if none is found."""

    def show(results: searching.Results) -> int:
        from cxsearch.report import constructions, terminal

        if as_json:
            emit({"results": list(map(constructions.as_json, results))})
        else:
            terminal.show(map(constructions.part, results))
        return FINE if all(result.ladder for result in results) else FOUND

    searching.run("construct", (), options, show)
