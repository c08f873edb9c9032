"""Matrices and tables as a LaTeX document. Each `tabular` needs no package, so it pastes into any paper."""

from collections.abc import Iterable, Sequence

from cxsearch.errors import LimitError
from cxsearch.formats.latex_text import escape, math, sentence
from cxsearch.formats.matrices import Matrix, game_matrices
from cxsearch.formats.names import player_name
from cxsearch.formats.structures import listings
from cxsearch.games.game import Game
from cxsearch.games.shapes import check_size
from cxsearch.text import visible

MAX_PROFILES = 10_000
MAX_ROWS = 100
# TeX cannot measure a box much wider than this many characters.
_MAX_ROW_CHARACTERS = 1_500
_ROWS_ON_A_PAGE = 40

# LaTeX lets \@nodocument mean \relax once a document has begun.
_OPENING = r"""% Compile this file with pdflatex, or \input it in a paper that loads graphicx.
\expandafter\ifx\csname @nodocument\endcsname\relax
  \def\cxsearchend{}
\else
  \documentclass{article}
  \usepackage{graphicx}
  \usepackage[margin=1.5cm]{geometry}
  \pagestyle{empty}
  \def\cxsearchend{\end{document}}
  \begin{document}
\fi
\begingroup
% Shrinks a table that is too wide or too tall for the page.
\def\fit#1{\sbox0{#1}%
  \ifdim\wd0>\linewidth \sbox0{\resizebox{\linewidth}{!}{\usebox0}}\fi
  \ifdim\dimexpr\ht0+\dp0>.9\textheight \sbox0{\resizebox*{!}{.9\textheight}{\usebox0}}\fi
  \usebox0}
\def\arraystretch{1.25}
\raggedright\small
\lineskip=2ex \parskip=1.5ex
"""


def _check_width(characters: int) -> None:
    if characters > _MAX_ROW_CHARACTERS:
        raise LimitError(
            f"a row has {characters:,} characters; the limit for LaTeX is {_MAX_ROW_CHARACTERS:,}"
        )


def _tabular(matrix: Matrix, players: Sequence[str]) -> str:
    count = len(matrix.columns)
    for row in [matrix.columns, *matrix.cells]:
        _check_width(sum(len(cell) + 3 for cell in row) + max(map(len, matrix.rows)))
    heading = sentence(", at ".join(filter(None, [matrix.name, matrix.level])))
    second = escape(players[1]) if players[1:] else ""
    rule = f"\\cline{{3-{count + 2}}}"
    lines = [
        f"\\begin{{tabular}}[t]{{rr|*{{{count}}}{{c|}}}}",
        f"\\multicolumn{{{count + 2}}}{{c}}{{{heading}}} \\\\",
        f"\\multicolumn{{2}}{{c}}{{}} & \\multicolumn{{{count}}}{{c}}{{{second}}} \\\\",
        " & ".join(
            [r"\multicolumn{2}{c}{}", *(f"\\multicolumn{{1}}{{c}}{{{escape(c)}}}" for c in matrix.columns)]
        )
        + f" \\\\ {rule}",
    ]
    for k, (name, cells, marks) in enumerate(zip(matrix.rows, matrix.cells, matrix.marked, strict=True)):
        first = escape(players[0]) if k == (len(matrix.rows) - 1) // 2 else ""
        numbers = (math(cell + "*" * mark) for cell, mark in zip(cells, marks, strict=True))
        lines.append(" & ".join([first, sentence(name), *numbers]) + f" \\\\ {rule}")
    return "\\fit{%\n" + "\n".join(lines) + "\n\\end{tabular}}"


def write(game: Game) -> bytes:
    return document(paragraphs(game))


def paragraphs(game: Game) -> list[str]:
    check_size(game.shape, MAX_PROFILES, "LaTeX")
    if game.shape[0] > MAX_ROWS:
        raise LimitError(f"a matrix has {game.shape[0]:,} rows; the limit for LaTeX is {MAX_ROWS}")
    # The rows and columns name their players; a level names only its number.
    named = [name for i in range(2, game.players) if (name := player_name(game, i)) != f"Player {i + 1}"]
    captions = [visible(game.labels.title), f"Matrices: {', '.join(named)}." if named else ""]
    players = [player_name(game, i) for i in range(game.players)]
    parts = listings(game.scaled_structure) if game.scaled_structure else []
    captions.append("The numbers are costs." * game.costs)
    made = (part for heading, rows in parts for part in (sentence(heading), listing(rows)))
    return [*map(escape, captions), *made, side_by_side(game_matrices(game), players)]


def title(text: str) -> str:
    return text and rf"\medskip{{\bfseries\boldmath {sentence(text)}}}\nopagebreak"


def centred(content: str) -> str:
    return content and f"{{\\centering\n{content}\\par}}"


def side_by_side(
    groups: Iterable[Sequence[Matrix]], players: Sequence[str] = ("Player 1", "Player 2")
) -> str:
    """Each group starts a new line."""
    lines = ("\\quad\n".join(_tabular(matrix, players) for matrix in group) for group in groups)
    return "\n\n".join(map(centred, lines))


def listing(rows: Sequence[Sequence[str]], headed: bool = True) -> str:
    """A plain table in pieces that fit a page. If it is `headed`, each piece starts with the first row."""
    _check_width(sum(max(map(len, column)) + 3 for column in zip(*rows, strict=True)))
    lines, rule = [" & ".join(map(sentence, row)) + r" \\" for row in rows], [r"\hline"] * headed
    head, body = [*rule, *lines[:headed], *rule], lines[headed:]
    pieces = (
        "\n".join([*head, *body[k : k + _ROWS_ON_A_PAGE], *rule])
        for k in range(0, len(body), _ROWS_ON_A_PAGE)
    )
    return "\n\n".join(
        centred(f"\\fit{{\\begin{{tabular}}{{{'l' * len(rows[0])}}}\n{piece}\n\\end{{tabular}}}}")
        for piece in pieces
    )


def document(parts: Iterable[str]) -> bytes:
    body = "\n\n".join(filter(None, parts))
    return f"{_OPENING}\n{body}\n\n\\endgroup\n\\cxsearchend\n".encode()
