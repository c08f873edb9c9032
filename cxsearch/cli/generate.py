"""`cxsearch generate`: games to use elsewhere."""

from pathlib import Path
from typing import Any

import click

from cxsearch.cli import searching
from cxsearch.cli.common import FINE, FOUND, emit, hide_option, warn


@click.command()
@searching.class_option
@click.option("--shape", metavar="S", help="Actions per player. [default: 2x2x2]")
@click.option("--epsilon", metavar="E", help="The most that eps may be. [default: 1/10]")
@click.option("--count", type=int, default=10, show_default=True, metavar="N", help="How many games.")
@click.option("--where", metavar="EXPR", help="A condition that each game meets.")
@click.option("--evaluator", metavar="E", help="The evaluator that Gf means in --where. [default: max]")
@hide_option
@click.option(
    "--out",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="The folder to write to.",
)
@searching.budget_options
def generate(count: int, out: Path, as_json: bool, **options: Any) -> None:
    """Write games of a class, distinct up to relabelling, as JSON files.

    Each file is named after its content, so no other game is overwritten. The exit status is 1 if the time
    ends before all are found.
    """
    from hashlib import sha256

    from cxsearch.commands.generate import generate as search
    from cxsearch.formats.atomic import write_atomically
    from cxsearch.formats.write import render

    games, interrupted = searching.run(search, count, **options)
    paths = []
    for content in (render(game, "json") for game in games):
        paths.append(out / f"game-{sha256(content).hexdigest()[:12]}.json")
        write_atomically(paths[-1], content)
    if as_json:
        emit({"count": len(paths), "files": list(map(str, paths))})
    else:
        click.echo(f"Wrote {len(paths)} game(s) to {click.format_filename(out)}.")
    if len(games) < count:
        warn(f"found {len(games)} of the {count} games asked for; allow more --time, or a larger shape")
    searching.finish([], interrupted, FINE if len(games) == count else FOUND)
