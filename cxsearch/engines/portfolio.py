"""All engines. Under `auto`, each that applies takes turns with the others."""

from cxsearch.engines.annealing.engine import Annealing
from cxsearch.engines.annealing.walking import Walking
from cxsearch.engines.chains.engine import Chains
from cxsearch.engines.cpsat import Grids, Refining
from cxsearch.engines.engine import AUTO, Engine
from cxsearch.engines.ladders.engine import Ladders
from cxsearch.engines.leveling import Leveling
from cxsearch.engines.proving import Proving
from cxsearch.engines.sampling import Drawing

PROVING, DRAWING = Proving(), Drawing()
ENGINES: tuple[Engine, ...] = (
    Leveling(),
    PROVING,
    Ladders(),
    Chains(),
    Refining(),
    Annealing(),
    Walking(),
    Grids(),
    DRAWING,
)
"""Of lanes that rank alike, the earlier engine's goes first."""
CHOICES = (AUTO, *sorted({option for engine in ENGINES for option in engine.options}))


def chosen(choice: str) -> list[Engine]:
    return [engine for engine in ENGINES if choice in (AUTO, *engine.options)]
