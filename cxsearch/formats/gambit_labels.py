"""Labels as Gambit reads them: printable ASCII, and among players or one's actions nonempty and unique."""

import re
import unicodedata
from collections.abc import Sequence

from cxsearch.games.game import Labels

_PUNCTUATION = str.maketrans("‘’“”–—−×⁄", "''\"\"---x/")
_ACCENTS = r"(?<=[^\W\d])[\u0300-\u036f]+"


def gambit_labels(labels: Labels) -> Labels:
    players = [_ascii(name) or f"Player {i + 1}" for i, name in enumerate(labels.players)]
    actions = ([_ascii(name) or f"Action {k}" for k, name in enumerate(own)] for own in labels.actions)
    return Labels(_ascii(labels.title), _unique(players), tuple(map(_unique, actions)))


def _ascii(text: str) -> str:
    plain = " ".join(unicodedata.normalize("NFKD", text).translate(_PUNCTUATION).split())
    # The format cannot write a backslash just before a quote, and Gambit misreads one before another.
    return re.sub(r'[^ -~]|\\(?=["\\]|\Z)', lambda match: _spelled(match[0]), re.sub(_ACCENTS, "", plain))


def _spelled(c: str) -> str:
    if greek := re.fullmatch(r"GREEK (SMALL|CAPITAL) LETTER (\w+)", unicodedata.name(c, "")):
        return greek[2].lower() if greek[1] == "SMALL" else greek[2].title()
    return f"[U+{ord(c):04X}]"


def _unique(names: Sequence[str]) -> tuple[str, ...]:
    """A repeat gets a number, and never the name that another label has by right."""
    taken, copies, unique = set(names), dict.fromkeys(names, 0), []
    for name in names:
        copies[name] += 1
        while copies[name] > 1 and f"{name} ({copies[name]})" in taken:
            copies[name] += 1
        unique.append(name if copies[name] == 1 else f"{name} ({copies[name]})")
    return tuple(unique)
