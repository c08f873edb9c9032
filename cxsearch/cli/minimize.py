"""`cxsearch minimize`: the main job."""

from typing import Any

import click

from cxsearch.cli import searching
from cxsearch.cli.common import FINE, emit, evaluator_option, hide_option


@click.command()
@searching.objective_options
@click.option("--shape", metavar="S", help="Actions per player. [default: 2x2x2]")
@click.option("--epsilon", metavar="E", help="Search the games with eps at most this. [default: 1/10]")
@evaluator_option
@hide_option
@click.option("--target", metavar="Q", help="Stop at the first game with Q at or below this.")
@searching.budget_options
@searching.archive_options
def minimize(as_json: bool, **options: Any) -> None:
    """Find the worst game under each evaluator, and prove how bad it can get."""
    from cxsearch.commands.minimize import minimize as search
    from cxsearch.report import minima
    from cxsearch.report.terminal import console

    results, interrupted = searching.run(search, **options)
    if as_json:
        emit({"results": [minima.as_json(result) for result in results]})
    else:
        minima.show_witnesses(console(), results)
        minima.show_table(console(), results)
    searching.finish(results, interrupted, FINE)
