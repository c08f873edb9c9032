"""`cxsearch formula`: the infimum as a function of ε."""

from typing import Any

import click

from cxsearch.cli import searching
from cxsearch.cli.common import FINE, NO_PROOF, Command, emit


@click.command(cls=Command)
@searching.quality_options
@searching.expression_options
@searching.scope_options
@searching.shape_option
@searching.out_option("the formulas and their witnesses as .tex")
@searching.file_option("--plot", "Draw the formulas against ε, as .png, .svg or .pdf.")
@click.option("--require-proof", is_flag=True, help="Exit 3 if a piece is not proved.")
@searching.proof_options
@searching.budget_options
@searching.archive_options
def formula(as_json: bool, require_proof: bool, **options: Any) -> None:
    """Find and prove an infimum or a supremum at every ε, with a symbolic witness.

    The default objective is Q, and the default shape 2x2x2.
    """

    def show(results: searching.Results) -> int:
        from cxsearch.report import formulas, terminal

        if as_json:
            emit({"results": list(map(formulas.as_json, results))})
        else:
            terminal.show(map(formulas.part, results))
        return NO_PROOF if require_proof and not all(result.proved for result in results) else FINE

    searching.run("formula", (), options, show)
