"""`cxsearch findings`: the archive."""

import os
import shlex
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from cxsearch.cli.common import (
    FOUND,
    Command,
    basis_option,
    coupling_option,
    emit,
    evaluator_option,
    failure_option,
    filter_options,
    findings_option,
    hide_option,
    json_option,
    rule_option,
    utility_option,
    warn,
)
from cxsearch.cli.games import costs_option, keep_digits_option, read_game
from cxsearch.errors import ArchiveError, InputError
from cxsearch.text import inert

if TYPE_CHECKING:
    from cxsearch.archive.entry import Entry

_out_option = click.option(
    "--out", type=click.Path(path_type=Path), metavar="FILE", help="[default: standard output]"
)


@click.group()
def findings() -> None:
    """List, show, check, add and export archived findings."""


def _subcommand(name: str) -> Callable[[Callable[..., None]], click.Command]:
    def register(function: Callable[..., None]) -> click.Command:
        return findings_option(json_option(findings.command(name, cls=Command)(function)))

    return register


def _say(*lines: str) -> None:
    click.echo("\n".join(inert(line.replace("\n", " ")) for line in lines))


def _summary(finding: "Entry") -> dict[str, Any]:
    document = finding.document
    head = {"id": finding.id, "path": str(finding.path), "kind": finding.kind, "title": finding.title}
    about = {**document["subject"], "shape": list(finding.space.shape), **document["scope"]}
    proof = {**document["shows"], "proof": document["proof"]} if finding.kind == "proof" else {}
    return {**head, **about, "value": document.get("value"), "shows": finding.shows, **proof}


def _deliver(content: bytes, out: Path | None, as_json: bool, **about: Any) -> None:
    from cxsearch.formats.atomic import write_atomically
    from cxsearch.formats.outputs import check_output

    if out:
        check_output(out)
        write_atomically(out, content)
    if as_json:
        emit(about | {"path": out and str(out), "content": None if out else content.decode()})
    elif out:
        _say(f"wrote {out}")
    else:
        click.echo(content, nl=False)


@_subcommand("list")
@filter_options
def list_(findings: str | None, as_json: bool, **filters: Sequence[str]) -> None:
    """One line for each finding. A filter may be repeated, to allow several values."""
    from cxsearch.archive.index import COLUMNS, cells, in_order
    from cxsearch.archive.selection import select
    from cxsearch.archive.store import Archive

    archive = Archive.locate(findings)
    stored, problems = archive.entries()
    chosen = in_order(select(stored, **filters))
    for problem in problems:
        warn(f"skipped {problem}")
    if as_json:
        emit({"findings": [_summary(finding) for finding in chosen], "problems": problems})
    elif not chosen:
        _say(f"no findings in {archive.folder}" + (" meet the filters" if stored else ""))
    else:
        # The subject goes last, because a claim can be of any length.
        rows = [["id", "kind", *COLUMNS[1:], COLUMNS[0]]]
        rows += [[f.id, f.kind, *cells(f)[1:], cells(f)[0]] for f in chosen]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        _say(*("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows))


@_subcommand("show")
@click.argument("name", metavar="ID")
def show(name: str, findings: str | None, as_json: bool) -> None:
    """A finding with its game and an account of the failure. Any unique part of an id will do."""
    from cxsearch.archive.index import describe
    from cxsearch.archive.recheck import recheck
    from cxsearch.archive.store import Archive

    finding = Archive.locate(findings).find(name)
    # People copy from this output, so a file that no longer checks is never shown as if it did.
    if (check := recheck(finding)).differences:
        warn("\n  ".join([f"{finding.path} fails its check:", *check.differences]))
    if as_json:
        emit(finding.document | {"id": finding.id, "path": str(finding.path), **vars(check)})
    elif not check.differences:
        from cxsearch.report import terminal
        from cxsearch.report.entries import part_of

        _say(*describe(finding), *(f"not checked: {note}" for note in check.unchecked))
        if (part := part_of(finding)).sections:
            _say("")
            terminal.show([part])
    if check.differences:
        raise SystemExit(FOUND)


@_subcommand("check")
@click.argument("names", metavar="[PATH]...", nargs=-1)
@click.option("--prove", is_flag=True, help="Prove each archived proof and bound again.")
@click.option("--time", metavar="SECONDS", help="With --prove, the time for each. [default: 60]")
@filter_options
def check(
    names: Sequence[str],
    prove: bool,
    time: str | None,
    findings: str | None,
    as_json: bool,
    **filters: Sequence[str],
) -> None:
    """Check findings with the kernels and the independent checker.

    PATH is a file, a folder or an id; the default is the whole archive. Exits 1 on any difference.
    """
    from cxsearch.archive.entry import PROVED_KINDS
    from cxsearch.archive.recheck import Check, recheck
    from cxsearch.archive.selection import select
    from cxsearch.archive.store import Archive, read_entry

    def checked(finding: "Entry") -> Check:
        if not prove:
            return recheck(finding)
        from cxsearch.commands.reprove import reprove

        return reprove(finding, 60 if time is None else time)

    if time is not None and not prove:
        raise InputError("--time goes with --prove")
    archive = Archive.locate(findings)
    if not names and not archive.folder.exists():
        raise InputError(f"there is no archive at {archive.folder}; name one with --findings")
    paths = [] if names else archive.paths()
    for name in names:
        paths += Archive(name).paths() if os.path.isdir(name) else [archive.path_of(name)]
    stored, checks = [], {}
    for path in paths:
        try:
            stored.append(read_entry(path))
        except ArchiveError as error:
            checks[path] = Check((str(error).removeprefix(f"{path}: "),))
    checks |= {finding.path: checked(finding) for finding in select(stored, **filters)}
    repeated = sum(result.repeated for result in checks.values())
    proofs = sum(f.kind in PROVED_KINDS and f.path in checks and not prove for f in stored)
    failed = sum(bool(result.differences) for result in checks.values())
    if as_json:
        results = [{"path": str(path), "ok": not c.differences, **vars(c)} for path, c in checks.items()]
        emit({"checked": len(checks), "failed": failed, "repeated": repeated, "results": results})
    else:
        for path, result in checks.items():
            if result.differences:
                _say(f"FAILED {path}", *(f"  {line}" for line in result.differences))
            elif result.unchecked:
                _say(f"ok {path}", *(f"  not checked: {line}" for line in result.unchecked))
        more = f", {repeated:,} proved again" if prove else ""
        more += f"; {proofs:,} proof(s) not repeated, which --prove does" if proofs else ""
        _say(f"{len(checks):,} checked, {failed:,} failed{more}")
    if failed:
        raise SystemExit(FOUND)


@_subcommand("add")
@click.argument("source", metavar="GAME")
@click.option(
    "--claim",
    metavar="CLAIM",
    help="A claim that the game refutes or witnesses: a name, a TOML file or an expression.",
)
@click.option("--measure", metavar="M", help="Record q-minus or q-plus as an objective. [default: q-minus]")
@click.option("--concept", metavar="C", help="The objective's concept: pne, abr or ss. [default: abr]")
@click.option("--assume", "--where", metavar="EXPR", help="A condition that the game meets.")
@click.option("--class", "game_class", metavar="C", help="[default: the claim's, else the game's narrowest]")
@basis_option
@utility_option
@click.option("--epsilon", metavar="E", help="A catalogue game's parameter; for a file, the scope's bound.")
@evaluator_option
@hide_option
@coupling_option
@rule_option
@failure_option
@keep_digits_option
@costs_option
def add(source: str, findings: str | None, as_json: bool, **options: Any) -> None:
    """Archive GAME, a file or a catalogue name.

    With neither a claim nor an objective, the game's sets and Q are recorded. Exits 1 if the game shows what
    is asked under none of the evaluators.
    """
    from cxsearch.archive import intake
    from cxsearch.archive.finding import Provenance
    from cxsearch.archive.store import Archive
    from cxsearch.report.wording import welfare_text

    command = _command(source, options)
    game, _, path = read_game(
        source, options["epsilon"], None, findings, options.pop("keep_digits"), options.pop("costs")
    )
    if path and ((how := game.normalisation).source != "supplied" or how.shift or how.scale != 1):
        warn(f"note: {welfare_text(game)}")
    engine = "file" if path else "catalogue"
    if not path:
        del options["epsilon"]
    results = list(intake.add(Archive.locate(findings), game, Provenance(command, engine), **options))
    if as_json:
        emit({"results": [vars(r) | {"finding": r.finding and str(r.finding)} for r in results]})
    else:
        for r in results:
            outcome = f"{'saved' if r.new else 'already covered by'} {r.finding}"
            _say(f"{r.evaluator}: {outcome if r.finding else f'not saved: {r.reason}'}")
    if not any(result.finding for result in results):
        raise SystemExit(FOUND)


def _command(source: str, options: dict[str, Any]) -> str:
    """The command as a finding records it: files go by their bare names."""
    words = ["cxsearch", "findings", "add", source]
    for key, given in sorted(options.items()):
        for value in given if isinstance(given, tuple) else filter(None, [given]):
            words += [f"--{key.removeprefix('game_').replace('_', '-')}", *([] if value is True else [value])]
    return shlex.join(Path(word).name if os.path.isfile(word) else word for word in words)


@_subcommand("export")
@click.argument("name", metavar="ID")
@click.option("--format", "form", metavar="F", help="json, nfg, npz or latex. [default: by --out, else json]")
@_out_option
def export(name: str, form: str | None, out: Path | None, findings: str | None, as_json: bool) -> None:
    """Write a finding's game for another tool; or as LaTeX, with its explanation or its theorem."""
    from cxsearch.archive.certificate_finding import CertificateFinding
    from cxsearch.archive.construction_finding import ConstructionFinding
    from cxsearch.archive.finding import Finding
    from cxsearch.archive.recheck import recheck
    from cxsearch.archive.store import Archive
    from cxsearch.formats.json_game import NO_SINGLE_GAME
    from cxsearch.formats.write import caveat, format_of, parse_format, render

    form = format_of(out, form) if out else parse_format(form or "json")
    if form == "npz" and not out:
        raise InputError("npz is a binary format; name a file with --out")
    finding = Archive.locate(findings).find(name)
    if form != "latex" and not isinstance(finding, Finding | CertificateFinding | ConstructionFinding):
        raise InputError(f"{finding.path}: {NO_SINGLE_GAME[finding.kind]}")
    if differences := recheck(finding).differences:
        warn(f"warning: {finding.path} fails its check: {differences[0]}")
        # A damaged game may still be wanted, but a theorem that does not check must not reach a paper.
        if not isinstance(finding, Finding):
            raise SystemExit(FOUND)
    if form == "latex":
        from cxsearch.report.entries import latex_of

        note, content = None, latex_of(finding)
    else:
        assert isinstance(finding, Finding | CertificateFinding | ConstructionFinding)
        note, content = caveat(finding.game, form), render(finding.game, form)
    if note:
        warn(f"note: {note}")
    _deliver(content, out, as_json, id=finding.id, format=form, caveat=note)


@_subcommand("index")
@click.option("--print", "printed", is_flag=True, help="Write to standard output instead.")
def index(printed: bool, findings: str | None, as_json: bool) -> None:
    """Write README.md in the archive: a table of its findings."""
    from cxsearch.archive.index import markdown, readme
    from cxsearch.archive.store import Archive

    archive = Archive.locate(findings)
    stored, problems = archive.entries()
    for problem in problems:
        warn(f"skipped {problem}")
    out = None if printed else readme(archive.folder)
    _deliver(markdown(stored).encode(), out, as_json, findings=len(stored), problems=problems)


@_subcommand("checker")
@_out_option
def checker(out: Path | None, findings: str | None, as_json: bool) -> None:
    """Write the independent checker, for a referee.

    It is one file that needs only Python: python -I checker.py FINDING.json
    """
    from cxsearch.archive.checker_file import checker_file

    _deliver(checker_file(), out, as_json)
