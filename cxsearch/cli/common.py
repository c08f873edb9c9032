"""What all commands share: exit statuses, options and output."""

import json
import traceback
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import click

from cxsearch.errors import CxsearchError
from cxsearch.text import inert

FINE, FOUND, BAD_INPUT, NO_PROOF, FAULT = 0, 1, 2, 3, 70
# As shells report a signal: 128 plus its number.
SIGNALLED, INTERRUPTED, CLOSED_PIPE = 128, 130, 141


class Command(click.Command):
    """Refuses an option that is given twice. Click would keep the last, and so answer another question."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        _, _, order = self.make_parser(ctx).parse_args(list(args))
        for option, times in Counter(order).items():
            harmless = isinstance(option, click.Option) and option.is_flag and not option.secondary_opts
            if times > 1 and not (option.multiple or harmless):
                names = " or ".join(option.opts + option.secondary_opts)
                hint = "; join conditions with `and`" if option.name in ("assume", "where") else ""
                raise click.UsageError(f"{names} is given {times} times, and takes one value{hint}", ctx)
        return super().parse_args(ctx, args)


def _joined(context: click.Context, option: click.Parameter, given: tuple[str, ...]) -> str | None:
    return ",".join(given) if given else None


json_option = click.option(
    "--json", "as_json", is_flag=True, help="Write one JSON document to standard output."
)
findings_option = click.option(
    "--findings",
    metavar="DIR",
    help="The archive. [default: [tool.cxsearch] in pyproject.toml, else ./findings]",
)
evaluator_option = click.option(
    "--evaluator",
    multiple=True,
    metavar="E",
    help="max, min, mean, sum, median, absent, hurwicz:A, owa:W1,W2,..., assume:K, belief:P0,P1,..., "
    "an expression in x, every, every-bounded or every-proxy; repeat for several. "
    "[default: max, min, mean, sum; absent for resource games]",
)
hide_option = click.option(
    "--hide",
    multiple=True,
    callback=_joined,
    metavar="LINKS",
    help="Who cannot see whom, as in 1:2,2:1, all:2, 1:all or none; repeats add up. [default: 1:2]",
)
coupling_option = click.option(
    "--coupling",
    multiple=True,
    callback=_joined,
    metavar="LINKS",
    help="The links that eps is taken over, and --epsilon binds. [default: those of --hide]",
)

rule_option = click.option(
    "--rule", metavar="R", help="logit, independent, synchronous, metropolis or mistakes. [default: logit]"
)
failure_option = click.option(
    "--failure", metavar="F", help="permanent, intermittent or last-seen. [default: permanent]"
)
basis_option = click.option(
    "--basis",
    multiple=True,
    metavar="W",
    help="A resource's welfare or latency in k; repeat for several kinds.",
)
utility_option = click.option(
    "--utility",
    multiple=True,
    metavar="F",
    help="marginal, equal-share, optimal, valid, a list as in 1,3/7,2/7, or an expression in k. "
    "[default: marginal; equal-share for congestion]",
)
_FILTERS = (
    ("--kind", "kind", "K", "Only this kind, such as formula, certificate, proof or counterexample."),
    ("--claim", "claim", "CLAIM", "Only this claim, by name or text."),
    ("--class", "game_class", "C", "Only this class."),
    ("--evaluator", "evaluator", "E", "Only this evaluator."),
    ("--concept", "concept", "C", "Only objectives and claims about pne, abr or ss."),
    ("--rule", "rule", "R", "Only this learning rule."),
    ("--failure", "failure", "F", "Only this kind of failure."),
    ("--shape", "shape", "S", "Only this shape."),
)


def filter_options(command: Callable[..., None]) -> Callable[..., None]:
    for flag, name, metavar, text in reversed(_FILTERS):
        command = click.option(flag, name, multiple=True, metavar=metavar, help=text)(command)
    return command


def emit(document: Any) -> None:
    click.echo(json.dumps(document))


def warn(message: str) -> None:
    """A line on standard error. If nobody reads that any more, the work goes on."""
    with suppress(OSError):
        click.echo(inert(message), err=True)


def report_error(error: Exception) -> int:
    """Say what went wrong, and return the exit status."""
    if isinstance(error, CxsearchError | OSError):
        warn(f"error: {error}")
        return BAD_INPUT
    # Python's own status for a crash is 1, which here would mean a counterexample.
    warn(f"{''.join(traceback.format_exception(error))}error: this is a fault in cxsearch")
    return FAULT
