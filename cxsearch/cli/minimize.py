"""`cxsearch minimize`, the main job, and `cxsearch maximize`."""

from typing import Any

import click

from cxsearch.cli import searching
from cxsearch.cli.common import Command, emit

_options = searching.together(
    searching.scope_options,
    searching.epsilons_option,
    searching.shape_option,
    searching.players_option,
    searching.out_option("the results as .tex or .csv"),
    searching.file_option("--plot", "Draw the values, or the witnesses' resources, as .png, .svg or .pdf."),
    click.option("--target", metavar="V", help="Stop at the first game that reaches this value."),
    searching.proof_options,
    searching.budget_options,
    searching.archive_options,
)


@click.command(cls=Command)
@click.argument("objective", metavar="[EXPR]", required=False)
@searching.quality_options
@_options
def minimize(**options: Any) -> None:
    """Find the worst game under each evaluator, and prove how bad it can get.

    EXPR is a number of the claim language, such as "poa(Gf)". Without it, Q is minimised. The default
    shape is 2x2x2.
    """
    _search("minimize", **options)


@click.command(cls=Command)
@click.argument("objective", metavar="EXPR")
@_options
def maximize(**options: Any) -> None:
    """Find the game with the greatest value of EXPR, and prove how great it can get.

    EXPR is a number of the claim language, such as "mpd(G, Gf)". The default shape is 2x2x2.
    """
    _search("maximize", **options)


def _search(name: str, as_json: bool, **options: Any) -> None:
    def show(results: searching.Results) -> None:
        from cxsearch.report import minima, terminal

        if as_json:
            emit({"results": [minima.as_json(result) for result in results]})
        else:
            terminal.show([*minima.witnesses(results), minima.overview(results)])

    searching.run(name, (), options, show)
