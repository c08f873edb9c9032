"""Text for pytest's terminal."""

import io
import re
from collections.abc import Callable
from contextlib import redirect_stdout
from typing import TYPE_CHECKING

from cxsearch.text import inert

if TYPE_CHECKING:
    from rich.console import Console


def rendered(show: "Callable[[Console], None]") -> str:
    """What the command would print, without the styles that FORCE_COLOR adds."""
    from cxsearch.report.terminal import console

    with redirect_stdout(io.StringIO()) as output:
        show(console())
    return inert(re.sub(r"\x1b\[[\d;]*m", "", output.getvalue())).rstrip()
