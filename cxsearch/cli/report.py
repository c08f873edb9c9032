"""`cxsearch report`: the archive as one HTML file."""

from pathlib import Path

import click

from cxsearch.cli.common import FOUND, Command, emit, findings_option, json_option, warn
from cxsearch.errors import InputError


@click.command(cls=Command)
@click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    default="report.html",
    metavar="FILE.html",
    show_default=True,
    help="The file to write.",
)
@findings_option
@json_option
def report(out: Path, findings: str | None, as_json: bool) -> None:
    """Write the archive as one self-contained HTML file.

    Each finding is checked again first. One that fails is named and left out, and the exit status is 1.
    """
    from cxsearch.archive.store import Archive
    from cxsearch.formats.atomic import write_atomically
    from cxsearch.report import document
    from cxsearch.report.wording import counted
    from cxsearch.text import visible

    archive = Archive.locate(findings)
    if out.exists() and any(path.exists() and out.samefile(path) for path in archive.paths()):
        raise InputError(f"--out {out} is a finding of the archive; name another file")
    written = document.report(archive)
    write_atomically(out, written.html.encode(errors="replace"))
    for problem in written.problems:
        warn(f"left out {problem}")
    if as_json:
        emit({"path": str(out), "findings": written.findings, "problems": written.problems})
    else:
        click.echo(f"wrote {visible(str(out))} with {counted(written.findings, 'finding')}")
    if written.problems:
        raise SystemExit(FOUND)
