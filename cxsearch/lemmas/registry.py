"""All lemmas, and which of them serve a question."""

from collections.abc import Iterable

from cxsearch.errors import choice
from cxsearch.lemmas.gauge import CommonPayoff, Gauge
from cxsearch.lemmas.lemma import Lemma
from cxsearch.lemmas.levels.lemma import Levels
from cxsearch.lemmas.limits import Copying, Envelope
from cxsearch.lemmas.loss_bound import LossBound
from cxsearch.lemmas.one_sided import OneSided
from cxsearch.lemmas.path import Path
from cxsearch.lemmas.quality import Nonnegative, UnitDenominator
from cxsearch.lemmas.relabelling import Relabelling, TwinPlayers
from cxsearch.lemmas.two_actions import TwoActions
from cxsearch.problem.proof import Exclusion
from cxsearch.problem.question import Question

RELABELLING, PATH, LOSS_BOUND, LEVELS = Relabelling(), Path(), LossBound(), Levels()
COPYING, ENVELOPE, TWO_ACTIONS = Copying(), Envelope(), TwoActions()

AS_LABELLED: tuple[Lemma, ...] = (Gauge(), CommonPayoff(), UnitDenominator(), OneSided())
"""For a query about one given game, whose actions must keep their numbers."""
ONE_CASE = (*AS_LABELLED, RELABELLING)
IN_QUERIES = (*ONE_CASE, TwinPlayers(), PATH, LOSS_BOUND)
"""In the order in which they act."""
IN_LONG_PROOFS = (*IN_QUERIES, LEVELS)
_FLOORS = (Nonnegative(), LOSS_BOUND)

LEMMAS = {lemma.name: lemma for lemma in (*IN_LONG_PROOFS, *_FLOORS, COPYING, ENVELOPE, TWO_ACTIONS)}


def parse_without(given: str | Iterable[str] | None) -> frozenset[str]:
    """Lemmas by name: one, several, several joined by commas, or `all`."""
    texts = [given] if isinstance(given, str) or not isinstance(given, Iterable | None) else given or ()
    names = {choice("lemma", word, [*LEMMAS, "all"]) for text in texts for word in str(text).split(",")}
    return frozenset(LEMMAS if "all" in names else names)


def serving(question: Question, offered: Iterable[Lemma]) -> list[Lemma]:
    """Those of `offered` that are usable, and have all that they need."""
    chosen = [lemma for lemma in offered if lemma.usable(question)]
    while lacking := [x for x in chosen if not set(x.needs) <= {lemma.name for lemma in chosen}]:
        chosen.remove(lacking[0])
    return chosen


def floor(question: Question) -> Exclusion:
    """The best bound that a lemma gives with no solver."""
    usable = (lemma for lemma in _FLOORS if question.objective and lemma.usable(question))
    bounds = (Exclusion(question, lemma.floor(question), frozenset([lemma.name])) for lemma in usable)
    return max([Exclusion(question), *bounds], key=lambda exclusion: exclusion.bound)
