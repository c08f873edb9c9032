"""Games and results as HTML, which a notebook shows in place of their `repr`."""

from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from cxsearch.commands.analyze import Analysis
from cxsearch.games.game import Game
from cxsearch.report.explanation import game_part
from cxsearch.report.overview import account
from cxsearch.report.sections import Part, Section
from cxsearch.report.summary import summary
from cxsearch.text import visible


@cache
def _templates() -> Environment:
    loader = PackageLoader("cxsearch.report")
    return Environment(
        loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )


def filled(template: str, **values: Any) -> str:
    """A template of this package, with every value escaped."""
    return _templates().get_template(template).render(values)


def html(shown: Any) -> str:
    """Of a game, an analysis, a result, or all results of a search."""
    return filled("notebook.html", shown=_parts(shown))


def _parts(shown: Any) -> list[Part]:
    if isinstance(shown, Game):
        return [game_part(shown)]
    if isinstance(shown, Analysis):
        return [game_part(shown.game), *account(shown)]
    results = shown if isinstance(shown, tuple) else [shown]
    unsaved = dict.fromkeys(result.unsaved for result in results if result.unsaved)
    return [*summary(results), Part("", [Section(f"Not saved: {visible(reason)}") for reason in unsaved])]
