"""What an output may replace, and what is refused before the work."""

import os
import stat
import subprocess
import sys
from pathlib import Path

import pytest

import cxsearch as cx
from cxsearch.formats.atomic import replace_file, write_atomically
from cxsearch.formats.outputs import check_folder, check_output

FINDING = '{\n  "format": "cxsearch-finding/1",\n  "game": {"welfare": [["1"]]}\n}\n'


@pytest.mark.parametrize(
    "content",
    [
        FINDING.encode(),
        FINDING.encode("utf-8-sig"),
        FINDING.encode("utf-16"),
        FINDING.encode()[:40] + b"\xff",
        b"<<<<<<< ours\n" + FINDING.encode(),
        b'{"game": [' + b"1, " * 50_000 + b'1], "format": "cxsearch-finding\\/7"}',
    ],
    ids=["plain", "marked", "utf-16", "cut", "conflict", "reordered"],
)
def test_a_finding_is_never_replaced_under_any_name(content):
    Path("kept.txt").write_bytes(content)
    os.symlink("kept.txt", "soft.json")
    os.link("kept.txt", "hard.json")
    for name in ("kept.txt", "soft.json", "hard.json"):
        with pytest.raises(cx.InputError, match="is a finding"):
            cx.save(cx.Game(welfare=[1]), name, "json")
        assert Path(name).read_bytes() == content
    replace_file("soft.json", b"new")
    assert Path("kept.txt").read_bytes() == b"new"


@pytest.mark.parametrize(
    "line",
    [
        "analyze introduction --out x.json",
        "analyze introduction --plot x.svg",
        "analyze introduction --plot-beta x.svg",
        "report --out x.html",
        "findings export introduction --out x.json",
        "findings checker --out x.py",
    ],
)
def test_no_command_replaces_a_finding(run, line):
    name = run("findings add introduction --evaluator max --json").json["results"][0]["finding"]
    (target := Path(line.split()[-1])).write_text(FINDING)
    result = run(line.replace("export introduction", f"export {name}"), 2)
    assert "is a finding" in result.stderr and not result.stdout and target.read_text() == FINDING


def test_a_file_that_only_mentions_findings_is_replaced(run):
    Path("list.json").write_text(f'{{"results": [{FINDING}]}}')
    run("findings checker --out checker.py")
    for name in ("list.json", "checker.py"):
        write_atomically(name, b"new")
        assert Path(name).read_bytes() == b"new"


@pytest.mark.parametrize("mode", [0o600, 0o640, 0o666, 0o755])
def test_a_replaced_file_keeps_its_mode_and_its_draft_shows_no_more(mode, monkeypatch):
    drafts = []
    monkeypatch.setattr(os, "fsync", lambda file: drafts.append(stat.S_IMODE(os.fstat(file).st_mode)))
    Path("x").touch()
    os.chmod("x", mode)
    write_atomically("x", b"new")
    assert stat.S_IMODE(os.stat("x").st_mode) == mode and [draft & ~mode for draft in drafts] == [0]


def test_the_default_report_replaces_only_a_report(run):
    run("findings add introduction --evaluator max")
    Path("report.html").write_text(own := "<!doctype html><title>cxsearch report</title><p>My notes")
    assert "--out" in run("report", 2).stderr and Path("report.html").read_text() == own
    run("report --out report.html")
    assert "wrote report.html" in run("report").stdout
    Path("report.html").write_text(
        '<!doctype html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        "<title>cxsearch report</title>\n<style>\n.cxsearch p { margin: .7em 0 .3em; }\n"
    )
    assert "wrote report.html" in run("report").stdout


@pytest.mark.parametrize(
    "check, arguments, cause",
    [
        (check_output, ["file/deeper/x.csv"], "file is a file"),
        (check_output, ["folder"], "is a folder"),
        (check_output, ["t.TEX", [".csv"]], "end the name in .csv"),
        (check_output, ["loop"], "symbolic links"),
        (check_output, ["x" * 300], "too long"),
        (check_folder, ["file"], "is a file"),
        (check_folder, ["file/x"], "file is a file"),
        (check_folder, ["dangling"], "leads nowhere"),
    ],
)
def test_a_bad_place_is_refused_with_its_cause(check, arguments, cause):
    Path("file").touch()
    Path("folder").mkdir()
    os.symlink("loop", "loop")
    os.symlink("gone", "dangling")
    with pytest.raises(cx.InputError, match=cause):
        check(*arguments)


def test_checks_create_nothing_and_need_the_right_to_write(monkeypatch):
    for name in ("new/deeper/x.CSV", "x.txt", "x", os.devnull):
        check_output(name, [".csv"])
    check_folder("new/deeper")
    assert os.listdir() == []
    # The superuser may write anywhere, whatever the modes.
    monkeypatch.setattr(os, "access", lambda *_: False)
    for check in (check_output, check_folder):
        with pytest.raises(cx.InputError, match="not writable"):
            check("new/x")


@pytest.mark.parametrize(
    "line",
    [
        "analyze introduction --out a.json --plot file/a.png",
        "analyze introduction --out a.tex --format json",
        "report --out a.pdf",
    ],
)
def test_commands_check_their_outputs_first(run, line):
    Path("file").touch()
    Path("findings").mkdir()
    assert not run(line, 2).stdout and sorted(os.listdir()) == ["file", "findings"]


@pytest.mark.parametrize(
    "backend, kept",
    [("module://matplotlib_inline.backend_inline", False), ("nonsense", False), ("pdf", True)],
)
def test_a_plot_needs_no_backend_and_leaves_the_users_own(backend, kept):
    script = f"""
import os, sys, cxsearch as cx
from cxsearch.report.reply_graph import plot_best_replies
plot_best_replies(cx.analyze(cx.paper_game("introduction")).results[0].failure, "a.png")
assert os.environ["MPLBACKEND"] == {backend!r} and "matplotlib.pyplot" not in sys.modules
assert not {kept} or sys.modules["matplotlib"].get_backend() == {backend!r}
"""
    environment = os.environ | {"MPLBACKEND": backend}
    done = subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert Path("a.png").read_bytes().startswith(b"\x89PNG")
