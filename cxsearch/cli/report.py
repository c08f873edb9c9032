"""`cxsearch report`: the archive as one HTML file."""

import re
from collections.abc import Sequence
from pathlib import Path

import click

from cxsearch.cli.common import FOUND, Command, emit, filter_options, findings_option, json_option, warn
from cxsearch.errors import InputError

# How every report begins. A title alone could be that of a user's own page.
_REPORT = re.compile(
    rb"\s*<!doctype html>.{,500}<title>cxsearch report</title>\s*<style>\s*\.cxsearch ", re.DOTALL
)


@click.command(cls=Command)
@click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE.html",
    help="The file to write. [default: report.html, unless that is some other page]",
)
@filter_options
@findings_option
@json_option
def report(out: Path | None, findings: str | None, as_json: bool, **filters: Sequence[str]) -> None:
    """Write the archive as one self-contained HTML file, theorems first.

    The filters are those of `findings list`. Each finding is checked again first. One that fails is
    named and left out, and the exit status is 1.
    """
    from cxsearch.archive.store import Archive
    from cxsearch.formats.atomic import write_atomically
    from cxsearch.formats.outputs import check_output
    from cxsearch.report import document
    from cxsearch.report.wording import counted
    from cxsearch.text import visible

    typed, out = out is not None, out or Path("report.html")
    check_output(out, [".html", ".htm"])
    if not typed and out.exists() and not (out.is_file() and _REPORT.match(out.read_bytes())):
        raise InputError(f"{out} is not a cxsearch report and is kept; name a file with --out")
    archive = Archive.locate(findings)
    if out.exists() and any(path.exists() and out.samefile(path) for path in archive.paths()):
        raise InputError(f"--out {out} is a finding of the archive; name another file")
    written = document.report(archive, **filters)
    write_atomically(out, written.html.encode(errors="replace"))
    for problem in written.problems:
        warn(f"left out {problem}")
    if as_json:
        emit({"path": str(out), "findings": written.findings, "problems": written.problems})
    else:
        click.echo(f"wrote {visible(str(out))} with {counted(written.findings, 'finding')}")
    if written.problems:
        raise SystemExit(FOUND)
