"""`cxsearch verify`: statements against their expected verdicts."""

from typing import Any

import click

from cxsearch.cli import searching
from cxsearch.cli.common import FINE, FOUND, NO_PROOF, Command, emit


@click.command(cls=Command)
@click.argument("claims", nargs=-1, metavar="[CLAIM]...")
@searching.claim_options
@searching.out_option("the verdicts as .tex")
@searching.proof_options
@searching.budget_options
@searching.archive_options
def verify(claims: tuple[str, ...], as_json: bool, require_proof: bool, **options: Any) -> None:
    """Prove, refute or witness statements; by default, the whole paper.

    A statement that should hold is proved on all shapes up to 8 profiles, unless others are named. The group
    `anarchy` holds known prices of anarchy. The exit status is 1 if a verdict is not the expected one.
    """

    def show(results: searching.Results) -> int:
        from cxsearch.report import terminal, verdicts

        surprises = [result for result in results if not result.as_expected]
        if as_json:
            emit({"results": [verdicts.as_json(result) for result in results]})
        else:
            terminal.show([*verdicts.witnesses(surprises), verdicts.overview(results, expected=True)])
        if surprises:
            return FOUND
        return NO_PROOF if require_proof and not all(result.conclusive for result in results) else FINE

    searching.run("verify", claims, options, show)
