"""Text for pytest's terminal."""

import io
import re
from collections.abc import Callable
from contextlib import redirect_stdout
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.console import Console


def printable(text: str) -> str:
    """Text that cannot steer a terminal. Unlike `visible`, it keeps the layout and needs no NumPy."""
    return "".join(c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in text)


def rendered(show: "Callable[[Console], None]") -> str:
    """What the command would print, without the styles that FORCE_COLOR adds."""
    from cxsearch.report.terminal import console

    with redirect_stdout(io.StringIO()) as output:
        show(console())
    return printable(re.sub(r"\x1b\[[\d;]*m", "", output.getvalue())).rstrip()
