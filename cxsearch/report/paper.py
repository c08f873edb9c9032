"""Results, and games with their explanations, as LaTeX."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from cxsearch.formats import latex, latex_text
from cxsearch.games.game import Game
from cxsearch.report.sections import Part
from cxsearch.report.summary import summary


def results_latex(results: Sequence[Any]) -> bytes:
    return latex.document(_paragraphs(summary(list(map(_without_paths, results)), for_print=True)))


def explained_latex(game: Game, account: Iterable[Part]) -> bytes:
    """The whole game, and then what is said of it."""
    return latex.document([*latex.paragraphs(game), *_paragraphs(account)])


def _without_paths(result: Any) -> Any:
    """The author's files mean nothing to her readers."""
    return replace(
        result, finding=None, proof=result.proof and replace(result.proof, finding=None, queries=None)
    )


def _paragraphs(parts: Iterable[Part]) -> Iterator[str]:
    for part in parts:
        yield latex.title(part.title)
        for section in part.sections:
            yield latex_text.sentence(section.heading)
            if section.formulas:
                yield from (latex.centred(latex_text.formula(line)) for (line,) in section.rows)
            else:
                yield latex.listing(section.rows, section.headed)
            yield latex.side_by_side(section.matrices)
