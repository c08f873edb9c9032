"""Links: who cannot see whom. Users count players from 1; a `Links` value counts from 0."""

import re
from collections.abc import Iterable
from functools import lru_cache

from cxsearch.errors import InputError, LimitError, ShapeError, brief
from cxsearch.games.shapes import MAX_AGENTS, Shape

Links = tuple[tuple[int, int], ...]
"""Sorted (observer, hidden player) pairs."""

HideLike = str | Iterable[tuple[int, int] | str]

NONE = "none"
_LINK = re.compile(r"(all|[0-9]{1,9}):(all|[0-9]{1,9})")


def parse_hide(hide: HideLike) -> str:
    """The plain spelling of `1:2,2:1`, `all:2`, `1:all`, `none`, or a list such as `[(1, 2), "2:1"]`."""
    if not isinstance(hide, str):
        pairs = hide if isinstance(hide, Iterable) else [hide]
        hide = (
            ",".join(":".join(map(str, p)) if isinstance(p, tuple | list) else str(p) for p in pairs) or NONE
        )
    return _plain(hide)


def parse_coupling(coupling: HideLike | None) -> str | None:
    return None if coupling is None else parse_hide(coupling)


@lru_cache(256)
def _plain(hide: str) -> str:
    spelled = set()
    for word in re.split(r"\s*[,;]\s*|\s+", re.sub(r"\s*:\s*", ":", hide.strip().lower())):
        if word == NONE:
            continue
        if not (link := _LINK.fullmatch(word)):
            raise InputError(f"link {brief(word)}: write OBSERVER:HIDDEN, as in 1:2, 1:2,2:1, all:2 or 1:all")
        observer, hidden = link[1].lstrip("0"), link[2].lstrip("0")
        if not observer or not hidden:
            raise InputError(f"link {word}: players count from 1")
        if observer == hidden != "all":
            raise InputError(f"link {word}: a player cannot be hidden from herself")
        if any(end != "all" and int(end) > MAX_AGENTS for end in (observer, hidden)):
            raise LimitError(f"link {word}: the limit is {MAX_AGENTS} players")
        spelled.add(f"{observer}:{hidden}")
    return ",".join(sorted(spelled)) or NONE


def players_named(hide: HideLike) -> int:
    """The least number of players in a game that has these links."""
    text = parse_hide(hide)
    return 1 if text == NONE else max([2, *map(int, re.findall("[0-9]+", text))])


def default_hide(players: int) -> str:
    return "1:2" if players > 1 else NONE


def parse_links(hide: HideLike, players: int) -> Links:
    """The links that `hide` names in a game of so many players."""
    return _links(parse_hide(hide), players)


@lru_cache(256)
def _links(text: str, players: int) -> Links:
    if (needed := players_named(text)) > players:
        raise ShapeError(f"links {text} need Player {needed}, but the game has {players} player(s)")
    links = set()
    for link in _LINK.findall(text):
        observers, hidden = (range(players) if end == "all" else [int(end) - 1] for end in link)
        links |= {(i, j) for i in observers for j in hidden if i != j}
    return tuple(sorted(links))


def links_text(links: Links) -> str:
    return ",".join(f"{i + 1}:{j + 1}" for i, j in links) or NONE


def hidden_from(links: Links) -> dict[int, tuple[int, ...]]:
    """For each observer, the players she cannot see."""
    return {i: tuple(j for k, j in links if k == i) for i, _ in links}


def hidden_shapes(links: Links, shape: Shape) -> dict[int, Shape]:
    """For each observer, the numbers of actions of the players hidden from her."""
    return {i: tuple(shape[j] for j in hidden) for i, hidden in hidden_from(links).items()}
