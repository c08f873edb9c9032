"""An independent check of cxsearch findings. It needs Python 3.10 or later and nothing else.

    python -I checker.py FINDING.json ...

From the game and the claim's own text, it derives the class, epsilon, the solution sets, Q and the verdict in
exact arithmetic, and compares them with what the file records. Equations and definitions are numbered as in
Brown, Borowski and Marden. A profile is its index in the flattened table, and undefined is None.
"""

from cxsearch.checker.findings import check as check
from cxsearch.checker.reading import Rejected as Rejected
