"""`cxsearch frontier`: the worst case over many spaces."""

from pathlib import Path
from typing import Any

import click

from cxsearch.cli import searching
from cxsearch.cli.common import Command, emit

_FILE = click.Path(dir_okay=False, path_type=Path)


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
@click.option("--csv", type=_FILE, metavar="FILE", help="Write the table as CSV.")
@click.option(
    "--plot", type=_FILE, metavar="FILE", help="Draw the frontier or the worst graphs, as .png, .svg or .pdf."
)
@searching.proof_options
@searching.budget_options
@searching.archive_options
def frontier(as_json: bool, csv: Path | None, plot: Path | None, **options: Any) -> None:
    """Map the worst case over shapes, links, evaluators and ε.

    Run the same command again to resume it.
    """
    from cxsearch.formats.atomic import write_atomically
    from cxsearch.formats.outputs import check_output
    from cxsearch.report.figure import picture_format

    if csv:
        check_output(csv, [".csv"])
    if plot:
        picture_format(plot)
        check_output(plot)

    def show(results: searching.Results) -> None:
        from cxsearch.games.exact import rational
        from cxsearch.report import minima
        from cxsearch.report.frontier import frontier_csv, plot_frontier
        from cxsearch.report.terminal import console

        target = None if options["target"] is None else rational(options["target"])
        # A closed terminal must not cost the files, nor a full disk the table.
        try:
            if as_json:
                emit({"results": [minima.as_json(result, target) for result in results]})
            elif target is None:
                minima.show_table(console(), results, ranked=bool(options["graphs"]))
            else:
                minima.show_smallest(console(), results, target)
        finally:
            if csv:
                write_atomically(csv, frontier_csv(results).encode())
            if plot:
                plot_frontier(results, plot)

    searching.run("frontier", (), options, show, reserve=searching.PLOT_SECONDS if plot else 0)
