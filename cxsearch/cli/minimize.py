"""`cxsearch minimize`: the main job."""

from typing import Any

import click

from cxsearch.cli import searching
from cxsearch.cli.common import Command, emit


@click.command(cls=Command)
@searching.objective_options
@searching.shape_option
@click.option("--target", metavar="Q", help="Stop at the first game with Q at or below this.")
@searching.proof_options
@searching.budget_options
@searching.archive_options
def minimize(as_json: bool, **options: Any) -> None:
    """Find the worst game under each evaluator, and prove how bad it can get. The default shape is 2x2x2."""

    def show(results: searching.Results) -> None:
        from cxsearch.report import minima
        from cxsearch.report.terminal import console

        if as_json:
            emit({"results": [minima.as_json(result) for result in results]})
        else:
            minima.show_witnesses(console(), results)
            minima.show_table(console(), results)

    searching.run("minimize", (), options, show)
