"""What all pictures share: a style that suits a paper, and the file formats."""

import io
import os
import sys
import textwrap
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cxsearch.errors import InputError
from cxsearch.formats.atomic import PathLike
from cxsearch.text import visible

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# Okabe and Ito's colours, which readers with any colour vision tell apart.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
MARKERS = "os^Dv<>"
WIDTH = 7.0
"""Inches: the text width of a two-column paper."""

# Without dates, the same picture is the same file.
_METADATA: dict[str, dict[str, Any]] = {"png": {}, "svg": {"Date": None}, "pdf": {"CreationDate": None}}
PICTURES = tuple(_METADATA)
_STYLE = {
    "font.family": ["STIXGeneral", "DejaVu Serif", "DejaVu Sans"],
    "font.size": 9,
    "axes.titlesize": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.linewidth": 0.6,
    "legend.frameon": False,
    "lines.linewidth": 1.2,
    # Users' dollar signs are not mathematics.
    "text.parse_math": False,
    # Publishers refuse Type 3 fonts.
    "pdf.fonttype": 42,
    "svg.hashsalt": "cxsearch",
    "savefig.dpi": 200,
}


def picture_format(path: PathLike) -> str:
    if (format := Path(path).suffix.lower()[1:]) not in _METADATA:
        raise InputError(f"{path}: end a picture's name in .png, .svg or .pdf")
    return format


def _import_matplotlib() -> None:
    """Matplotlib's import fails on an MPLBACKEND that it cannot find, although a file needs no backend."""
    if "matplotlib" in sys.modules or "MPLBACKEND" not in os.environ:
        return
    backend = os.environ.pop("MPLBACKEND")
    try:
        import matplotlib
    finally:
        os.environ["MPLBACKEND"] = backend
    # As the import would have done, for the user's own plots.
    with suppress(ValueError):
        matplotlib.rcParams["backend"] = backend


@contextmanager
def canvas(height: float, width: float = WIDTH) -> Iterator["Figure"]:
    """A figure to draw on and encode within the block. It leaves the user's pyplot and settings alone."""
    _import_matplotlib()
    from matplotlib import style
    from matplotlib.figure import Figure

    with style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        yield Figure((width, height), layout="constrained")


def encoded(figure: "Figure", format: str) -> bytes:
    buffer = io.BytesIO()
    figure.savefig(buffer, format=format, metadata=_METADATA[format])
    return buffer.getvalue()


def wrapped(text: str, width: int) -> str:
    """Users' text in at most two lines, so that it cannot crowd out the picture."""
    return textwrap.fill(text, width, max_lines=2, placeholder=" …")


def legend_text(series: Iterable[tuple[str, str]]) -> str:
    """The name of a line that stands for several series, each an evaluator with what else sets it apart."""
    evaluators: dict[str, list[str]] = {}
    for evaluator, rest in series:
        evaluators.setdefault(rest, []).append(evaluator)
    rests: dict[str, list[str]] = {}
    for rest, names in evaluators.items():
        rests.setdefault(", ".join(filter(None, names)), []).append(rest)
    lines = (" at ".join(filter(None, [names, ", ".join(own)])) for names, own in rests.items())
    return textwrap.fill(visible("; ".join(lines)), 28, max_lines=5, placeholder=" …")
