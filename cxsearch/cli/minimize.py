"""`cxsearch minimize`, the main job, and `cxsearch maximize`."""

from pathlib import Path
from typing import Any

import click

from cxsearch.cli import searching
from cxsearch.cli.common import Command, emit, warn
from cxsearch.errors import InputError

_options = searching.together(
    searching.scope_options,
    searching.epsilons_option,
    searching.shape_option,
    searching.players_option,
    click.option(
        "--plot",
        type=click.Path(dir_okay=False, path_type=Path),
        metavar="FILE",
        help="Draw the witnesses' resources, as .png, .svg or .pdf.",
    ),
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


def _search(name: str, as_json: bool, plot: Path | None, **options: Any) -> None:
    if plot:
        from cxsearch.formats.outputs import check_output
        from cxsearch.report.figure import picture_format

        picture_format(plot)
        check_output(plot)
        if (options["game_class"] or "").strip().lower() not in ("covering", "resource", "congestion"):
            raise InputError("--plot draws resources, so it needs the class covering, resource or congestion")

    def show(results: searching.Results) -> None:
        from cxsearch.report import minima
        from cxsearch.report.terminal import console

        if as_json:
            emit({"results": [minima.as_json(result) for result in results]})
        else:
            minima.show_witnesses(console(), results)
            minima.show_table(console(), results)
        if plot:
            from cxsearch.report.resource_picture import plot_witnesses

            warn(f"wrote {plot}" if plot_witnesses(results, plot) else f"note: no witness, so no {plot}")

    searching.run(name, (), options, show, reserve=searching.PLOT_SECONDS if plot else 0)
