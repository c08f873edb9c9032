"""All games of costs: each player wants hers low, and W is a cost too."""

from cxsearch.games.classes.general import General
from cxsearch.games.invariance import Invariance


class Costs(General):
    name, breadth = "costs", 9
    invariance = Invariance.LABELS | Invariance.COPIES
    costs = True


COSTS = Costs()
