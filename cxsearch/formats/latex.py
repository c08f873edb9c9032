"""Payoff matrices as a LaTeX document. Each `tabular` needs no package, so it pastes into any paper."""

import re
import unicodedata
from collections.abc import Sequence

from cxsearch.errors import LimitError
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

_PREAMBLE = r"""\documentclass{article}
\usepackage{graphicx}
\usepackage[margin=1.5cm]{geometry}
\pagestyle{empty}
% Shrinks a matrix that is too wide or too tall for the page.
\newcommand{\fit}[1]{\sbox0{#1}%
  \ifdim\wd0>\linewidth \sbox0{\resizebox{\linewidth}{!}{\usebox0}}\fi
  \ifdim\dimexpr\ht0+\dp0>.9\textheight \sbox0{\resizebox*{!}{.9\textheight}{\usebox0}}\fi
  \usebox0}
\renewcommand{\arraystretch}{1.25}
\begin{document}
\centering\small
\setlength{\lineskip}{3ex}
\setlength{\parskip}{3ex}
"""
_MATH_NAMES = (
    "alpha beta gamma delta varepsilon epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau "
    "upsilon phi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega "
    "times leq geq neq to pm cdot infty"
)
_MATH = dict(zip("αβγδεϵζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ×≤≥≠→±·∞", _MATH_NAMES.split(), strict=True))
_SYMBOLS = {
    **{c: f"\\{c}" for c in "#$%&_{}"},
    **{c: f"${c}$" for c in "<>|"},
    # After \\ a bracket or a star would be read as its argument, and !` is a ligature.
    **{c: f"{{{c}}}" for c in "[*`"},
    **{c: f"$\\{name}$" for c, name in _MATH.items()},
    **{c: f"$_{k}$" for k, c in enumerate("₀₁₂₃₄₅₆₇₈₉")},
    **{c: c for c in "ßæÆœŒøØłŁı–—‘’“”¡¿…"},
    "\\": r"\textbackslash{}",
    "^": r"\^{}",
    "~": r"\~{}",
    '"': r'\texttt{"}',
    "−": "$-$",
    "⁻": "$^-$",
    "⁺": "$^+$",
    "≈": r"$\approx$",
}
_IN_MATH = str.maketrans(
    {c: f"\\{name} " for c, name in _MATH.items()}
    | {"Σ": r"\sum_i ", "Ũ": r"\tilde U", "−": "-", "*": "^*", "…": r"\dots "}
)
_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327",
        "`'^~=u.\"rHvc",
        strict=True,
    )
)


def escape(text: str) -> str:
    """Text as LaTeX prints it. A character that the standard fonts lack stands as its code point."""
    return re.sub("-(?=-)", "-{}", "".join(map(_character, unicodedata.normalize("NFC", text))))


def _character(c: str) -> str:
    base, *accents = list(unicodedata.normalize("NFD", c))
    if c in _SYMBOLS or c.isascii():
        return _SYMBOLS.get(c, c)
    if base.isascii() and base.isalpha() and len(accents) == 1 and accents[0] in _ACCENTS:
        return f"\\{_ACCENTS[accents[0]]}{{{base}}}"
    return f"{{[}}U+{ord(c):04X}]"


def sentence(text: str) -> str:
    """Escaped text in which the names W, U₁ and a₃ are set as mathematics."""
    subscripted = re.sub(
        r"\b([Ua])((?:\$_[0-9]\$)+)", lambda m: f"${m[1]}_{{{re.sub('[$_]', '', m[2])}}}$", escape(text)
    )
    return re.sub(r"^W\b", "$W$", subscripted)


def _number(cell: str) -> str:
    return "$" + cell.replace("−", "-").replace("ε", r"\varepsilon") + "$"


def _tabular(matrix: Matrix, players: Sequence[str]) -> str:
    count = len(matrix.columns)
    for row in [matrix.columns, *matrix.cells]:
        if (width := sum(len(cell) + 3 for cell in row) + max(map(len, matrix.rows))) > _MAX_ROW_CHARACTERS:
            raise LimitError(
                f"a row has {width:,} characters; the limit for LaTeX is {_MAX_ROW_CHARACTERS:,}"
            )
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
    for k, (name, cells) in enumerate(zip(matrix.rows, matrix.cells, strict=True)):
        first = escape(players[0]) if k == (len(matrix.rows) - 1) // 2 else ""
        lines.append(" & ".join([first, escape(name), *map(_number, cells)]) + f" \\\\ {rule}")
    return "\\fit{%\n" + "\n".join(lines) + "\n\\end{tabular}}"


def write(game: Game) -> bytes:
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
    return document(
        [*map(escape, captions), *made, *(side_by_side(table, players) for table in game_matrices(game))]
    )


def side_by_side(matrices: Sequence[Matrix], players: Sequence[str] = ("Player 1", "Player 2")) -> str:
    return "\\quad\n".join(_tabular(matrix, players) for matrix in matrices)


def formula(text: str) -> str:
    """A line of our own, in which _ opens a subscript, as mathematics that may break across lines."""
    plain, *_ = words = re.split(r"( for the basis .*)", text.removeprefix("with "))
    math = re.sub(r"_(-?\w+)", r"_{\1}", plain.replace("every ", r"\mbox{every }")).translate(_IN_MATH)
    math = math.replace("J\u0303", r"\tilde J").replace(", ", r",\allowbreak\ ")
    return "with " * text.startswith("with ") + f"${math}$" + escape("".join(words[1:]))


def listing(rows: Sequence[Sequence[str]], headed: bool = True) -> str:
    """A plain table whose first row names its columns, if it is `headed`; nothing if there are no rows."""
    if not rows:
        return ""
    head, *body = (" & ".join(map(escape, row)) + r" \\" for row in rows)
    return "\n".join(
        [f"\\begin{{tabular}}{{{'l' * len(rows[0])}}}", head, r"\hline" * headed, *body, r"\end{tabular}"]
    )


def document(paragraphs: Sequence[str]) -> bytes:
    body = "\n\n".join(filter(None, paragraphs))
    return f"{_PREAMBLE}\n{body}\n\n\\end{{document}}\n".encode()
