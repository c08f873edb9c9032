"""What the searching commands share: their options, and how they end."""

import sys
import time
from collections.abc import Callable, Iterable
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from cxsearch.cli.common import (
    BAD_INPUT,
    FINE,
    SIGNALLED,
    basis_option,
    coupling_option,
    evaluator_option,
    failure_option,
    findings_option,
    hide_option,
    json_option,
    report_error,
    rule_option,
    utility_option,
    warn,
)
from cxsearch.errors import CxsearchError, Interrupted
from cxsearch.runtime import signals
from cxsearch.runtime.budget import Budget

if TYPE_CHECKING:
    from cxsearch.report.export import Output

Decorator = Callable[[Any], Any]
Results = tuple[Any, ...]
# For loading Matplotlib and drawing.
_PLOT_SECONDS = 1


def together(*options: Decorator) -> Decorator:
    def apply(command: Any) -> Any:
        for option in reversed(options):
            command = option(command)
        return command

    return apply


def _names(context: click.Context, option: click.Parameter, given: tuple[str, ...]) -> dict[str, str] | None:
    pairs = {name.strip(): text for name, equals, text in (word.partition("=") for word in given) if equals}
    if len(pairs) < len(given):
        raise click.BadParameter("write NAME=EXPR, and each name once")
    return pairs or None


def file_option(flag: str, help: str, multiple: bool = False) -> Decorator:
    return click.option(
        flag, type=click.Path(dir_okay=False, path_type=Path), multiple=multiple, metavar="FILE", help=help
    )


def out_option(what: str) -> Decorator:
    return file_option("--out", f"Write {what}; repeat for several.", multiple=True)


class_option = click.option(
    "--class",
    "game_class",
    metavar="C",
    help="identical, potential, marginal, weighted:W1,W2,..., ordinal, general, costs, covering, resource, "
    "congestion or submodular. [default: potential]",
)
class_options = together(class_option, basis_option, utility_option)
players_option = click.option(
    "--players",
    multiple=True,
    type=click.IntRange(1),
    metavar="N",
    help="In place of --shape: all numbers of actions, for a price of anarchy; repeat for several.",
)
let_option = click.option(
    "--let",
    multiple=True,
    callback=_names,
    metavar="NAME=EXPR",
    help="Name an expression, as in k=profiles+1 or f(a)=W(a)-U(1,a); repeat for several.",
)
quality_options = together(
    click.option("--measure", metavar="M", help="q-minus or q-plus. [default: q-minus]"),
    click.option("--concept", metavar="C", help="pne, abr or ss. [default: abr]"),
)
expression_options = together(
    click.option("--objective", metavar="EXPR", help="A number of the claim language, in place of Q."),
    click.option("--maximize", is_flag=True, help="Look for the greatest value, and not the least."),
)
scope_options = together(
    class_options,
    click.option("--where", metavar="EXPR", help="Search only the games that meet this condition."),
    let_option,
    evaluator_option,
    hide_option,
    coupling_option,
    rule_option,
    failure_option,
)
epsilons_option = click.option(
    "--epsilon",
    multiple=True,
    metavar="E",
    help="The most that eps may be, or any; repeat for several. "
    "[default: 1/10 if the objective involves the failure; any for resource games]",
)
shape_option = click.option(
    "--shape", multiple=True, metavar="S", help="Actions per player, as in 2x2x2; repeat for several."
)
shapes_options = together(
    shape_option,
    click.option(
        "--max-profiles", type=click.IntRange(1), metavar="N", help="Take all shapes up to this size."
    ),
)
claim_options = together(
    click.option("--assume", metavar="EXPR", help="Consider only the games that meet this condition."),
    let_option,
    click.option("--exists", is_flag=True, help="The expression is claimed of some game, and not of all."),
    class_options,
    shapes_options,
    players_option,
    click.option("--epsilon", metavar="E", help="Consider only the games with eps at most this, or any."),
    evaluator_option,
    hide_option,
    coupling_option,
    rule_option,
    failure_option,
    click.option("--require-proof", is_flag=True, help="Exit 3 if a claim is neither settled nor proved."),
)
proof_options = together(
    click.option(
        "--without",
        multiple=True,
        metavar="LEMMA",
        help="Prove without this lemma, or all; repeat for several.",
    ),
    click.option("--cross-check", is_flag=True, help="Have cvc5 repeat each unsatisfiable query."),
    click.option(
        "--queries", metavar="DIR", help="Export each proof to a folder there, as SMT-LIB with a page."
    ),
)
worker_options = together(
    click.option("--jobs", type=int, metavar="N", help="Tasks at once. [default: all cores]"),
    click.option("--scheduler", metavar="ADDRESS", help="Run the tasks on this Dask scheduler."),
)
time_options = together(
    click.option(
        "--time", metavar="SECONDS", help="Wall clock for the whole command. [default: 60; verify: 100]"
    ),
    click.option(
        "--work", metavar="W", help="A budget in work, about a core-second each. Repeats with --jobs 1."
    ),
    worker_options,
    click.option("--seed", type=int, metavar="N", help="[default: 0]"),
    json_option,
)
budget_options = together(
    click.option(
        "--engine", metavar="E", help="auto, hypothesis, anneal, cpsat, ladder or z3. [default: auto]"
    ),
    time_options,
)
archive_options = together(
    findings_option,
    click.option(
        "--save/--no-save", default=True, help="Whether to archive witnesses and proofs. [default: save]"
    ),
)


def _outputs(command: str, given: dict[str, Any]) -> "list[Output]":
    """Takes the options that name files out of `given`, and checks them."""
    out, csv, plot = given.pop("out", ()), given.pop("csv", None), given.pop("plot", None)
    if not (out or csv or plot):
        return []
    from cxsearch.report.export import Output, check_outputs
    from cxsearch.report.figure import picture_format

    outputs = list(map(Output.named, out))
    outputs += [Output(csv, "csv")] if csv else []
    outputs += [Output(plot, picture_format(plot))] if plot else []
    check_outputs(command, given, outputs)
    return outputs


def write(outputs: "Iterable[Output]", results: Results) -> int:
    """One file that cannot be written costs no other. Returns the exit status."""
    status = FINE
    for output in outputs:
        try:
            note = output.write(results)
            warn(f"wrote {output.path}" + f"; note: {note}" * bool(note))
        except (CxsearchError, OSError) as error:
            status = report_error(error)
    return status


def unsaved(results: Results) -> bool:
    """Whether any result could not be archived. It says why."""
    problems = dict.fromkeys(filter(None, (getattr(result, "unsaved", None) for result in results)))
    for problem in problems:
        warn(f"error: {problem}")
    return bool(problems)


def run(
    name: str,
    arguments: tuple[Any, ...],
    options: dict[str, Any],
    show: Callable[[Results], int | None],
) -> None:
    """Run the library's search of this name, `show` what it holds however it ends, write its files, and exit.

    `show` may return a status. Options not given keep their defaults.
    """
    start, given = time.monotonic(), {key: value for key, value in options.items() if value not in (None, ())}
    outputs = _outputs(name, given)
    failure, status, reserve = None, FINE, _PLOT_SECONDS * sum(output.is_picture for output in outputs)
    with signals.deferred(resend=False) as interruption:
        search = getattr(import_module("cxsearch"), name)
        try:
            results = search(*arguments, **given, progress=warn, reserve=reserve + time.monotonic() - start)
        except Interrupted as end:
            results = end.results
        except Exception as error:
            if not (results := vars(error).get("results")):
                raise
            failure = error
        try:
            # The time is up, so explaining a game must not start to compile a kernel.
            with Budget(deadline=time.monotonic()).in_force():
                # A closed terminal must not cost the files, nor a full disk the table.
                try:
                    status = show(results) or FINE
                finally:
                    status = write(outputs, results) or status
        except OSError:
            # A closed terminal cannot be written to, and the results are saved already.
            if not interruption.number:
                raise
        status = BAD_INPUT if unsaved(results) else status
        parts = (part for result in results for part in getattr(result, "pieces", [result]))
        if options.get("queries") and not any(getattr(x, "proof", None) and x.proof.queries for x in parts):
            warn(f"note: nothing was proved, so nothing was written to {options['queries']}")
        status = report_error(failure) if failure else status
        sys.exit(SIGNALLED + interruption.number if interruption.number else status)
