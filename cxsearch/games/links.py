"""Links: who cannot see whom. Users count players from 1; a `Links` value counts from 0."""

import re
from collections.abc import Iterable

from cxsearch.errors import InputError, brief

Links = tuple[tuple[int, int], ...]
"""Sorted (observer, hidden player) pairs."""

HideLike = str | Iterable[tuple[int, int]]

_LINK = re.compile(r"(all|[0-9]{1,9}):([0-9]{1,9})")


def parse_hide(hide: HideLike) -> str:
    """The plain spelling of `1:2`, `1:2,2:1`, `all:2` or pairs such as `[(1, 2)]`."""
    if not isinstance(hide, str):
        pairs = hide if isinstance(hide, Iterable) else [hide]
        hide = ",".join(":".join(map(str, p)) if isinstance(p, tuple | list) else str(p) for p in pairs)
    spelled = set()
    for word in re.split(r"\s*[,;]\s*|\s+", re.sub(r"\s*:\s*", ":", hide.strip().lower())):
        if not (link := _LINK.fullmatch(word)):
            raise InputError(f"link {brief(word)}: write OBSERVER:HIDDEN, as in 1:2, 1:2,2:1 or all:2")
        observer, hidden = link[1].lstrip("0"), link[2].lstrip("0")
        if not observer or not hidden:
            raise InputError(f"link {word}: players count from 1")
        if observer == hidden:
            raise InputError(f"link {word}: a player cannot be hidden from herself")
        spelled.add(f"{observer}:{hidden}")
    return ",".join(sorted(spelled))


def players_named(hide: HideLike) -> int:
    """The least number of players in a game that has these links."""
    return max(2, *map(int, re.findall("[0-9]+", parse_hide(hide))))


def parse_links(hide: HideLike, players: int) -> Links:
    """The links that `hide` names in a game of so many players."""
    text = parse_hide(hide)
    if (needed := players_named(text)) > players:
        raise InputError(f"links {text} need Player {needed}, but the game has {players} player(s)")
    links = set()
    for word in text.split(","):
        observer, hidden = word.split(":")
        observers = range(players) if observer == "all" else [int(observer) - 1]
        links |= {(i, int(hidden) - 1) for i in observers if i != int(hidden) - 1}
    return tuple(sorted(links))


def hidden_from(links: Links) -> dict[int, tuple[int, ...]]:
    """For each observer, the players she cannot see."""
    return {i: tuple(j for k, j in links if k == i) for i, _ in links}
