"""`cxsearch generate`: games to use elsewhere."""

import itertools
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from cxsearch.cli import searching
from cxsearch.cli.common import (
    FINE,
    FOUND,
    Command,
    coupling_option,
    emit,
    failure_option,
    hide_option,
    rule_option,
    warn,
)
from cxsearch.text import visible

if TYPE_CHECKING:
    from cxsearch.games.game import Game


@click.command(cls=Command)
@searching.class_options
@click.option("--shape", metavar="S", help="Actions per player. [default: 2x2x2]")
@click.option(
    "--epsilon", metavar="E", help="The most that eps may be. [default: 1/10; any for resource games]"
)
@click.option("--count", type=int, default=10, show_default=True, metavar="N", help="How many games.")
@click.option("--where", metavar="EXPR", help="A condition that each game meets.")
@click.option(
    "--evaluator", metavar="E", help="The evaluator that Gf means in --where. [default: max or absent]"
)
@searching.let_option
@hide_option
@coupling_option
@rule_option
@failure_option
@click.option(
    "--out",
    "folder",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="The folder to write to.",
)
@searching.proof_options
@searching.budget_options
def generate(count: int, folder: Path, as_json: bool, **options: Any) -> None:
    """Write games of a class, distinct up to relabelling, as JSON files.

    Each file is named after its content, so no other game is overwritten. The exit status is 1 if the time
    ends before all are found.
    """
    from hashlib import sha256

    from cxsearch.formats.atomic import write_atomically
    from cxsearch.formats.outputs import check_folder
    from cxsearch.formats.write import render

    check_folder(folder)
    paths = []

    def write(game: "Game") -> None:
        content = render(game, "json")
        stem = f"game-{sha256(content).hexdigest()[:12]}"
        # A file of that name with another content has been edited, and stays.
        names = (
            folder / (f"{stem}.json" if copy == 1 else f"{stem}-{copy}.json") for copy in itertools.count(1)
        )
        paths.append(next(path for path in names if not path.exists() or path.read_bytes() == content))
        write_atomically(paths[-1], content)

    def show(games: searching.Results) -> int:
        if as_json:
            emit({"count": len(paths), "files": list(map(str, paths))})
        else:
            click.echo(f"Wrote {len(paths)} game(s) to {visible(str(folder))}.")
        if len(games) < count:
            warn(f"found {len(games)} of the {count} games asked for; allow more --time, or a larger shape")
        return FINE if len(games) == count else FOUND

    searching.run("generate", (count,), options | {"found": write}, show)
