"""`cxsearch formula`: the infimum as a function of ε."""

from pathlib import Path
from typing import Any

import click

from cxsearch.cli import searching
from cxsearch.cli.common import FINE, NO_PROOF, Command, emit


@click.command(cls=Command)
@searching.quality_options
@searching.expression_options
@searching.scope_options
@searching.shape_option
@click.option(
    "--plot",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE",
    help="Draw the formula against ε, as .png, .svg or .pdf.",
)
@click.option("--require-proof", is_flag=True, help="Exit 3 if a piece is not proved.")
@searching.proof_options
@searching.budget_options
@searching.archive_options
def formula(as_json: bool, plot: Path | None, require_proof: bool, **options: Any) -> None:
    """Find and prove an infimum or a supremum at every ε, with a symbolic witness.

    The default objective is Q, and the default shape 2x2x2.
    """
    from cxsearch.formats.atomic import write_atomically
    from cxsearch.formats.outputs import check_output
    from cxsearch.report.figure import picture_format

    if plot:
        picture_format(plot)
        check_output(plot)

    def show(results: searching.Results) -> int:
        from cxsearch.report import formulas
        from cxsearch.report.terminal import console, show_result

        try:
            if as_json:
                emit({"results": list(map(formulas.as_json, results))})
            for result in () if as_json else results:
                show_result(console(), formulas.title(result), formulas.sections(result), result.finding)
        finally:
            if plot:
                write_atomically(plot, formulas.formula_picture(results, picture_format(plot)))
        return NO_PROOF if require_proof and not all(result.proved for result in results) else FINE

    searching.run("formula", (), options, show, reserve=searching.PLOT_SECONDS if plot else 0)
