"""`cxsearch hunt`: one claim, and its counterexample."""

from typing import Any

import click

from cxsearch.cli import searching
from cxsearch.cli.common import FINE, FOUND, NO_PROOF, Command, emit


@click.command(cls=Command)
@click.argument("claim")
@searching.claim_options
@searching.out_option("the verdicts as .tex")
@searching.proof_options
@searching.budget_options
@searching.archive_options
def hunt(claim: str, as_json: bool, require_proof: bool, **options: Any) -> None:
    """Look for a counterexample to a claim.

    CLAIM is an expression such as "q_plus(ss) >= 1 - eps", a TOML file, or a catalogue name. Without --shape,
    shapes go smallest first, up to 64 profiles. The exit status is 1 if there is a counterexample.
    """

    def show(results: searching.Results) -> int:
        from cxsearch.report import terminal, verdicts

        if as_json:
            emit({"results": [verdicts.as_json(result) for result in results]})
        else:
            terminal.show([*verdicts.witnesses(results), verdicts.overview(results)])
        if any(result.verdict == "refuted" for result in results):
            return FOUND
        return NO_PROOF if require_proof and not all(result.conclusive for result in results) else FINE

    searching.run("hunt", (claim,), options, show)
