"""Exact counterexamples and proofs for communication failures in games.

Names load on first use, so that the command and the pytest plugin start quickly.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from cxsearch.display import Displayed

if TYPE_CHECKING:
    from cxsearch import batch as batch
    from cxsearch.archive.recheck import recheck as recheck
    from cxsearch.archive.store import Archive as Archive
    from cxsearch.catalog.games import paper_game as paper_game
    from cxsearch.commands.analyze import analyze as analyze
    from cxsearch.commands.construct import construct as construct
    from cxsearch.commands.formula import formula as formula
    from cxsearch.commands.frontier import frontier as frontier
    from cxsearch.commands.generate import generate as generate
    from cxsearch.commands.minimize import maximize as maximize
    from cxsearch.commands.minimize import minimize as minimize
    from cxsearch.commands.verify import hunt as hunt
    from cxsearch.commands.verify import verify as verify
    from cxsearch.concepts.definitions.abr import abr as abr
    from cxsearch.concepts.definitions.pne import pne as pne
    from cxsearch.concepts.definitions.ss import ss as ss
    from cxsearch.concepts.definitions.strict_pne import strict_pne as strict_pne
    from cxsearch.concepts.impaired import reduce as reduce
    from cxsearch.concepts.quality import q_minus as q_minus
    from cxsearch.concepts.quality import q_plus as q_plus
    from cxsearch.concepts.solutions import abr_classes as abr_classes
    from cxsearch.concepts.solutions import best_reply_paths_end as best_reply_paths_end
    from cxsearch.concepts.solutions import improvement_paths_end as improvement_paths_end
    from cxsearch.concepts.solutions import stochastic_potential as stochastic_potential
    from cxsearch.concepts.solutions import weakly_acyclic as weakly_acyclic
    from cxsearch.errors import CxsearchError as CxsearchError
    from cxsearch.errors import InputError as InputError
    from cxsearch.errors import Interrupted as Interrupted
    from cxsearch.formats.load import load as load
    from cxsearch.formats.write import save as save
    from cxsearch.games.game import Game as Game
    from cxsearch.games.game import Labels as Labels
    from cxsearch.games.game import resource_game as resource_game
    from cxsearch.games.reduction import mpd as mpd
    from cxsearch.games.rounding import RoundingWarning as RoundingWarning
    from cxsearch.games.space import epsilon as epsilon
    from cxsearch.games.space import in_class as in_class
    from cxsearch.report.export import export as export
    from cxsearch.report.frontier import plot_frontier as plot_frontier
    from cxsearch.report.reply_graph import plot_best_replies as plot_best_replies
    from cxsearch.report.welfare_curve import plot_welfare as plot_welfare
    from cxsearch.runs.rebuild import run as run

_HOMES = {
    "catalog.games": "paper_game",
    "concepts.quality": "q_minus q_plus",
    "games.reduction": "mpd",
    "concepts.impaired": "reduce",
    "concepts.solutions": "abr_classes best_reply_paths_end improvement_paths_end "
    "stochastic_potential weakly_acyclic",
    **{f"concepts.definitions.{name}": name for name in ("abr", "pne", "ss", "strict_pne")},
    "errors": "CxsearchError InputError Interrupted",
    "games.rounding": "RoundingWarning",
    "games.game": "Game Labels resource_game",
    "formats.load": "load",
    "formats.write": "save",
    "commands.analyze": "analyze",
    "commands.minimize": "maximize minimize",
    "commands.formula": "formula",
    "commands.construct": "construct",
    "commands.frontier": "frontier",
    "commands.generate": "generate",
    "commands.verify": "hunt verify",
    "games.space": "epsilon in_class",
    "archive.recheck": "recheck",
    "archive.store": "Archive",
    "runs.rebuild": "run",
    "report.export": "export",
    "report.frontier": "plot_frontier",
    "report.reply_graph": "plot_best_replies",
    "report.welfare_curve": "plot_welfare",
}
_HOME_OF = {name: home for home, names in _HOMES.items() for name in names.split()}
_MODULES = ("batch", "strategies")

__all__ = [*_HOME_OF, *_MODULES]

Displayed.render = lambda shown: import_module("cxsearch.report.notebook").html(shown)


def __getattr__(name: str) -> Any:
    if name in _MODULES:
        return import_module(f"cxsearch.{name}")
    if name not in _HOME_OF:
        raise AttributeError(f"module 'cxsearch' has no attribute {name!r}")
    globals()[name] = getattr(import_module(f"cxsearch.{_HOME_OF[name]}"), name)
    return globals()[name]


def __dir__() -> list[str]:
    return __all__
