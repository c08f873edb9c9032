"""The manual's examples, page by page, each page in an empty folder. `...` stands for any text."""

import doctest
import os
import re
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

import cxsearch as cx

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
BLOCK = re.compile(r"^```(console|pycon)\n(.*?)^```", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^\$ ([^\n]*<<'END'\n.*?^END|[^\n]*)\n(.*?)(?=^\$ |\Z)", re.MULTILINE | re.DOTALL)


def run_commands(block):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    for command, expected in COMMAND.findall(block):
        environment = {**os.environ, "PATH": path, "COLUMNS": "110"}
        done = subprocess.run(command, shell=True, capture_output=True, encoding="utf-8", env=environment)
        refused = expected.startswith("error:")
        assert done.returncode in ((2,) if refused else (0, 1) if " hunt " in command else (0,)), done.stderr
        shown = done.stderr if refused else done.stdout
        assert not expected or doctest.OutputChecker().check_output(expected, shown, FLAGS), (
            f"{command}\n{shown}"
        )


@pytest.mark.parametrize(
    "page", [p for p in PAGES if BLOCK.search(p.read_text("utf-8"))], ids=lambda p: p.name
)
@pytest.mark.slow
def test_the_examples_run_as_shown(page):
    names = {}
    for kind, block in BLOCK.findall(page.read_text("utf-8")):
        if kind == "console":
            run_commands(block)
            continue
        examples = doctest.DocTestParser().get_doctest(block, names, page.name, str(page), 0)
        assert doctest.DocTestRunner(optionflags=FLAGS).run(examples, clear_globs=False).failed == 0
        names = examples.globs


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_headings(page):
    for name, _, anchor in (
        x.partition("#") for x in re.findall(r"\]\((?!https?:)([^)]+)", page.read_text("utf-8"))
    ):
        target = page.parent / (name or page.name)
        assert target.exists(), name
        headings = re.findall("^#+ (.*)", target.read_text("utf-8"), re.MULTILINE) if anchor else [""]
        assert anchor in [re.sub(r"[^\w -]", "", x.lower()).replace(" ", "-") for x in headings], (
            name,
            anchor,
        )


def test_the_api_reference_has_every_public_name_as_its_docstring_is_now():
    text = runpy.run_path(str(ROOT / "docs/api.py"))["page"]()
    assert text == (ROOT / "docs/api.md").read_text("utf-8"), "run python docs/api.py"
    assert {name.partition(".")[0] for name in re.findall("^### (.*)", text, re.MULTILINE)} == set(cx.__all__)
