"""What the searching commands share: their options, and how they end."""

import sys
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import click

from cxsearch.cli.common import BAD_INPUT, INTERRUPTED, findings_option, json_option, warn
from cxsearch.errors import Interrupted

if TYPE_CHECKING:
    from cxsearch.problem.results import Result

Decorator = Callable[[Any], Any]


def _together(*options: Decorator) -> Decorator:
    def apply(command: Any) -> Any:
        for option in reversed(options):
            command = option(command)
        return command

    return apply


class_option = click.option(
    "--class",
    "game_class",
    metavar="C",
    help="identical, potential, marginal or general. [default: potential]",
)
objective_options = _together(
    click.option("--measure", metavar="M", help="q-minus or q-plus. [default: q-minus]"),
    click.option("--concept", metavar="C", help="pne, abr or ss. [default: abr]"),
    class_option,
    click.option("--where", metavar="EXPR", help="Search only the games that meet this condition."),
)
shapes_options = _together(
    click.option(
        "--shape", multiple=True, metavar="S", help="Actions per player, as in 2x2x2; repeat for several."
    ),
    click.option(
        "--max-profiles", type=click.IntRange(1), metavar="N", help="Take all shapes up to this size."
    ),
)
proof_options = _together(
    click.option("--require-proof", is_flag=True, help="Exit 3 if a claim is neither settled nor proved."),
    click.option("--cross-check", is_flag=True, help="Have cvc5 repeat each unsatisfiable query."),
    click.option("--queries", metavar="DIR", help="Write those queries there, as SMT-LIB."),
)
budget_options = _together(
    click.option(
        "--time", metavar="SECONDS", help="Wall clock for the whole command. [default: 60; verify: 100]"
    ),
    click.option(
        "--work", metavar="W", help="A budget in work, about a core-second each. Repeats with --jobs 1."
    ),
    click.option("--engine", metavar="E", help="auto, hypothesis, anneal, cpsat or z3. [default: auto]"),
    click.option("--jobs", type=int, metavar="N", help="Tasks at once. [default: all cores]"),
    click.option("--scheduler", metavar="ADDRESS", help="Run the tasks on this Dask scheduler."),
    click.option("--seed", type=int, metavar="N", help="[default: 0]"),
    json_option,
)
archive_options = _together(
    findings_option,
    click.option("--no-save", "save", flag_value=False, default=True, help="Archive nothing."),
)


def run(
    search: Callable[..., tuple[Any, ...]], *arguments: Any, **options: Any
) -> tuple[tuple[Any, ...], bool]:
    """The results, and whether Ctrl-C cut the search short. Options not given keep their defaults."""
    given = {name: value for name, value in options.items() if value not in (None, ())}
    try:
        return search(*arguments, **given, progress=warn), False
    except Interrupted as interruption:
        return interruption.results, True


def finish(results: Sequence["Result"], interrupted: bool, status: int) -> None:
    problems = dict.fromkeys(result.unsaved for result in results if result.unsaved)
    for problem in problems:
        warn(f"error: {problem}")
    sys.exit(INTERRUPTED if interrupted else BAD_INPUT if problems else status)
