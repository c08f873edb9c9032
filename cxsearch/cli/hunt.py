"""`cxsearch hunt`: one claim, and its counterexample."""

from typing import Any

import click

from cxsearch.cli import searching
from cxsearch.cli.common import FINE, FOUND, NO_PROOF, emit, evaluator_option, hide_option


@click.command()
@click.argument("claim")
@click.option("--assume", metavar="EXPR", help="Consider only the games that meet this condition.")
@searching.class_option
@searching.shapes_options
@click.option("--epsilon", metavar="E", help="Consider only the games with eps at most this.")
@evaluator_option
@hide_option
@searching.proof_options
@searching.budget_options
@searching.archive_options
def hunt(claim: str, as_json: bool, require_proof: bool, **options: Any) -> None:
    """Look for a counterexample to a claim.

    CLAIM is an expression such as "q_plus(ss) >= 1 - eps", a TOML file, or a catalogue name. Without --shape,
    shapes go smallest first, up to 64 profiles. The exit status is 1 if there is a counterexample.
    """
    from cxsearch.commands.verify import hunt as search
    from cxsearch.report import verdicts
    from cxsearch.report.terminal import console

    results, interrupted = searching.run(search, claim, **options)
    if as_json:
        emit({"results": [verdicts.as_json(result) for result in results]})
    else:
        verdicts.show_witnesses(console(), results)
        verdicts.show_table(console(), results)
    refuted = any(result.verdict == "refuted" for result in results)
    unproved = require_proof and not all(result.conclusive for result in results)
    searching.finish(results, interrupted, FOUND if refuted else NO_PROOF if unproved else FINE)
