"""Writing the results of a search to files: LaTeX, CSV, pictures, and a construction's game."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from cxsearch.commands.analyze import Analysis
from cxsearch.errors import InputError, brief
from cxsearch.formats.atomic import PathLike, write_atomically
from cxsearch.formats.outputs import check_output, refuse_twice
from cxsearch.formats.write import caveat, render
from cxsearch.problem.constructions import Construction
from cxsearch.problem.formulas import Piecewise
from cxsearch.problem.results import Extremum, Verdict
from cxsearch.report.figure import PICTURES
from cxsearch.report.formula_picture import formula_picture
from cxsearch.report.frontier import extrema_picture
from cxsearch.report.overview import account
from cxsearch.report.paper import explained_latex, results_latex
from cxsearch.report.spreadsheet import frontier_csv

_GAMES = ("json", "nfg", "npz")
_ONE_GAME = "such a file holds one game; give one epsilon and one evaluator, or a .tex file"
_KINDS: dict[str, type] = {
    **dict.fromkeys(("minimize", "maximize", "frontier"), Extremum),
    **dict.fromkeys(("hunt", "verify"), Verdict),
    "formula": Piecewise,
    "construct": Construction,
}


def _game(results: Sequence[Construction], format: str) -> bytes:
    if len(results) > 1 or len(results[0].instances) > 1:
        raise InputError(_ONE_GAME)
    if not (built := [x for x in results[0].instances if x.value is not None]):
        raise InputError(results[0].notes[0] if results[0].notes else "no game was built")
    return render(built[0].game, format)


_LATEX: dict[str, Callable[[Any, str], bytes]] = {"tex": lambda results, _: results_latex(results)}
_WRITERS: dict[type, dict[str, Callable[[Any, str], bytes]]] = {
    Extremum: _LATEX
    | {"csv": lambda results, _: frontier_csv(results).encode()}
    | dict.fromkeys(PICTURES, extrema_picture),
    Verdict: _LATEX,
    Piecewise: _LATEX | dict.fromkeys(PICTURES, formula_picture),
    Construction: _LATEX | dict.fromkeys(_GAMES, _game),
    Analysis: {"tex": lambda shown, _: explained_latex(shown[0].game, account(shown[0], each=True))},
}


class Output(NamedTuple):
    path: Path
    format: str

    @classmethod
    def named(cls, path: PathLike) -> "Output":
        return cls(Path(path), Path(path).suffix.lower()[1:])

    @property
    def is_picture(self) -> bool:
        return self.format in PICTURES

    def check(self, kind: type) -> None:
        if self.format not in _WRITERS[kind]:
            raise InputError(f"{self.path}: end the name in {', '.join(f'.{x}' for x in _WRITERS[kind])}")
        check_output(self.path, [f".{self.format}"])

    def write(self, results: Sequence[Any]) -> str | None:
        """Returns what the user must be told if a game file would be read back as another game."""
        kinds = [kind for kind in _WRITERS if results and all(isinstance(x, kind) for x in results)]
        if not kinds or (kinds[0] is Analysis and len(results) > 1):
            raise InputError(f"export takes an analysis, or results of one kind, not {brief(results)}")
        self.check(kinds[0])
        try:
            content = _WRITERS[kinds[0]][self.format](results, self.format)
        except InputError as error:
            raise type(error)(f"{self.path} was not written: {error}") from None
        write_atomically(self.path, content)
        return caveat(results[0].instances[0].game, "nfg") if self.format == "nfg" else None


def check_outputs(command: str, options: Mapping[str, Any], outputs: Sequence[Output]) -> None:
    """Refuse, before the work, what could not be written after it."""
    asked = (options.get(key) for key in ("epsilon", "evaluator"))
    several = any(isinstance(x, list | tuple) and len(set(map(str, x))) > 1 for x in asked)
    for output in outputs:
        output.check(_KINDS[command])
        if several and output.format in _GAMES:
            raise InputError(f"{output.path}: {_ONE_GAME}")
    refuse_twice(output.path for output in outputs)


def export(results: Any, path: PathLike) -> str | None:
    """Write a search's results, one result or an analysis, as the command's `--out` does.

    The name's ending gives the format. Like `save`, it returns a note if a .nfg file cannot hold the game.
    """
    return Output.named(path).write(results if isinstance(results, Sequence) else [results])
