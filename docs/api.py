"""Writes api.md from the docstrings. Run it after changing a public name; a test compares the two."""

import inspect
import re
from pathlib import Path

import cxsearch as cx

GROUPS = {
    "Games": "Game Game.from_function Game.from_object Game.with_welfare Labels resource_game "
    "paper_game load save",
    "Solution concepts": "pne strict_pne abr abr_classes ss stochastic_potential weakly_acyclic "
    "best_reply_paths_end improvement_paths_end batch.pne batch.abr batch.ss",
    "Failures": "reduce q_minus q_plus epsilon mpd in_class analyze",
    "Searches": "minimize maximize frontier formula construct hunt verify generate run",
    "Files for a paper": "export plot_frontier plot_best_replies plot_welfare",
    "The archive": "Archive Archive.locate Archive.read Archive.entries recheck",
    "Hypothesis strategies": " ".join(f"strategies.{name}" for name in cx.strategies.__all__),
    "Errors": "CxsearchError InputError Interrupted RoundingWarning",
}
HEAD = """# API reference

Every name is an attribute of `cxsearch`, here `cx`. [From Python](python.md) has examples, and `**options`
are the [shared options](searches.md#shared-options). `python docs/api.py` writes this page.
"""


def entry(name):
    thing = cx
    for part in name.split("."):
        thing = getattr(thing, part)
    arguments = ""
    if not (inspect.isclass(thing) and issubclass(thing, BaseException)):
        own = (x for x in inspect.signature(thing).parameters.values() if x.name != "self")
        # A function as a default would print its address.
        bare = [x.replace(annotation=x.empty) for x in own]
        arguments = re.sub("<function .*?>(?=[,)])", "...", str(inspect.Signature(bare)))
    return f"### {name}\n\n" + f"`cx.{name}{arguments}`\n\n" * bool(arguments) + f"{inspect.getdoc(thing)}\n"


def page():
    groups = ([f"## {title}\n", *map(entry, names.split())] for title, names in GROUPS.items())
    return "\n".join([HEAD, *(part for group in groups for part in group)])


if __name__ == "__main__":
    Path(__file__).with_suffix(".md").write_text(page(), "utf-8")
