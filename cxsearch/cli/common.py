"""What all commands share: exit statuses, options and output."""

import json
import re
from typing import Any

import click

FINE, FOUND, BAD_INPUT, NO_PROOF, FAULT, INTERRUPTED = 0, 1, 2, 3, 70, 130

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
    help="max, min, mean, sum, median, hurwicz:A, every, every-bounded or every-proxy; repeat for several. "
    "[default: max, min, mean, sum]",
)
hide_option = click.option(
    "--hide", metavar="LINKS", help="Who cannot see whom, as in 1:2,2:1 or all:2. [default: 1:2]"
)


def emit(document: Any) -> None:
    click.echo(json.dumps(document))


def warn(message: str) -> None:
    """A line on standard error. Messages quote users' text, which must not steer the terminal."""
    click.echo(re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", lambda m: ascii(m[0])[1:-1], message), err=True)
