"""`cxsearch run`: rebuild a paper's numbers from the TOML files that hold its searches."""

from typing import TYPE_CHECKING, Any

import click

from cxsearch.cli import searching
from cxsearch.cli.common import BAD_INPUT, FOUND, Command, emit, json_option, report_error, warn
from cxsearch.errors import CxsearchError
from cxsearch.text import visible

if TYPE_CHECKING:
    from cxsearch.runs.run_file import Run


@click.command(cls=Command)
@click.argument("places", nargs=-1, required=True, metavar="PATH...")
@click.option("--record", is_flag=True, help="Add what is settled to each file, as numbers to expect.")
@click.option("--time", metavar="SECONDS", help="Wall clock for each file. [default: the file's, else 60]")
@searching.worker_options
@searching.archive_options
@json_option
def run(places: tuple[str, ...], record: bool, as_json: bool, **options: Any) -> None:
    """Carry out the searches that TOML files hold, check their numbers, and write their tables and plots.

    PATH is a file, or a folder of them. If a number is not the expected one, that file's outputs are left
    as they were, and the exit status is 1.
    """
    from cxsearch.formats.outputs import refuse_twice
    from cxsearch.report.export import check_outputs
    from cxsearch.runs.run_file import runs_in

    runs, given = runs_in(places), {key: value for key, value in options.items() if value is not None}
    for each in runs:
        check_outputs(each.command, each.options, each.outputs)
    refuse_twice(output.path for each in runs for output in each.outputs)
    accounts = [_rebuild(each, record, given, quiet=as_json) for each in runs]
    if as_json:
        emit({"runs": accounts})
    raise SystemExit(max(account["status"] for account in accounts))


def _rebuild(stated: "Run", record: bool, options: dict[str, Any], quiet: bool) -> dict[str, Any]:
    """One file that fails costs no other."""
    from cxsearch.runs import rebuild
    from cxsearch.runs.facts import rows_of

    try:
        rebuilt = rebuild.run(stated, **options, progress=warn)
        recorded = rebuilt.record() if record and not rebuilt.differences else 0
    except (CxsearchError, OSError) as error:
        return {"path": str(stated.path), "status": report_error(error), "error": str(error)}
    rows, differences = list(rows_of(rebuilt.results)), rebuilt.differences
    status = FOUND if differences else searching.write(stated.outputs, rebuilt.results)
    status = BAD_INPUT if searching.unsaved(rebuilt.results) else status
    if not quiet:
        guarded = sum(any(x.covers(row) for x in stated.expected) for row in rows)
        counts = {
            "as expected": guarded * (status != FOUND),
            "recorded": recorded,
            "with nothing expected, which --record adds if they are settled": len(rows) - guarded - recorded,
        }
        told = "; ".join(f"{count:,} {what}" for what, count in counts.items() if count) or "no result"
        lines = [f"FAILED {stated.path}, so nothing was written" if differences else f"{stated.path}: {told}"]
        click.echo("\n  ".join(map(visible, [*lines, *differences])))
    results = [row.about | row.settled for row in rows]
    return {
        "path": str(stated.path),
        "status": status,
        "results": results,
        "differences": differences,
        "recorded": recorded,
    }
