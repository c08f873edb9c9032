"""`cxsearch frontier`: the worst case over many spaces."""

from typing import Any

import click

from cxsearch.cli import searching
from cxsearch.cli.common import Command, emit


@click.command(cls=Command)
@searching.quality_options
@searching.expression_options
@searching.scope_options
@click.option(
    "--graphs",
    multiple=True,
    metavar="all|LINKS",
    help="In place of --hide, rank all sets of links, or those named; repeat for several.",
)
@searching.epsilons_option
@searching.shapes_options
@click.option("--players", type=click.IntRange(2), metavar="N", help="Without --shape, only so many players.")
@click.option("--target", metavar="V", help="Look for the smallest shape that reaches this value.")
@searching.out_option("the table as .tex or .csv")
@searching.file_option("--csv", "Write the table as CSV, whatever the name's ending.")
@searching.file_option("--plot", "Draw the frontier or the worst graphs, as .png, .svg or .pdf.")
@searching.proof_options
@searching.budget_options
@searching.archive_options
def frontier(as_json: bool, **options: Any) -> None:
    """Map the worst case over shapes, links, evaluators and ε.

    Run the same command again to resume it.
    """

    def show(results: searching.Results) -> None:
        from cxsearch.games.exact import rational
        from cxsearch.report import minima, terminal

        target = None if options["target"] is None else rational(options["target"])
        if as_json:
            emit({"results": [minima.as_json(result, target) for result in results]})
        else:
            terminal.show([minima.overview(results)] if target is None else minima.smallest(results, target))

    searching.run("frontier", (), options, show)
