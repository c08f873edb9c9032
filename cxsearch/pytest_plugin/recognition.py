"""Telling our files from other tools', where the user has not said which are ours.

This runs on every JSON and TOML file of every project, so it cannot afford the claim parser and its NumPy.
Nor would the parser do: a claim with a typo has to be recognised too, so that it fails.
"""

import codecs
import json
import re
import tomllib
from collections.abc import Collection
from difflib import get_close_matches
from enum import Enum, auto
from pathlib import Path
from typing import Any

CONFIGURATION = ("pyproject.toml", "pytest.toml")

_HEAD = 2**20
_CLASS = (
    r"identical|marginal|potential|ordinal|general|weighted[-:][-\d.,/ ]+"
    r"|costs|covering|resource|congestion|submodular"
)
_FORMAT = re.compile(rb'"format"\s*:\s*"cxsearch-finding/')
_FINDING_NAME = re.compile(
    rf".+-(?:{_CLASS})-.+-\d+(?:(?:x\d+)+|-players)-[0-9a-f]{{8,12}}(?:-[\w-]+)?\.json"
)

# What only our language says, with room for one slip. `chi(G)` and `eps` belong to other fields too.
_OWN_TERM = re.compile(
    r"(?:pne|\babr|\bss|acyclic|paths_end|\bmpd|\baligned)\w?\s*\(\s*(?:Gf?\s*(?:[,)<>=]|$)|reduced\b)"
    r"|\w\(\s*Gf\s*[,)]|\bq[_-]?(?:minus|plus)\s*\(|(?:\w\(\W?(?:pne|abr)|\bq\w+\(\W?ss)\W?\)"
    r"|\b(?:len|best|worst)\s*\(\s*optima\b|\boptima\s*[<>=!≤≥≠]=?\s*\w+\(G\)|\(G\)\s*[<>=!≤≥≠]=?\s*optima\b"
    r"|\b(?:po[as]|gap|potential)\(G\)|\b(?:W|regret)\(\w\).* for \w in A\b|\bU\(\w, ?\w[,)].* for \w in A\b",
    re.IGNORECASE,
)
_SHARED_TERMS = {"eps", "ε", "optima", "profiles", "players", "actions"}
_PLAIN_WORDS = {"and", "or", "not", "implies", "True", "False", "min", "max", "abs", "len", "best", "worst"}
_SCOPE = {
    "class": _CLASS,
    "evaluators": r"max|min|mean|sum|median|absent|(?:hurwicz|owa|assume|belief):.+|every(?:-\w+)?",
    "shapes": r"\d+(?:\s*[x×,]\s*\d+)+|\[\d+(?:, \d+)+\]",
    "hide": r"(?:\d+|all):(?:\d+|all).*",
}
_OTHER_KEYS = (
    "basis",
    "utility",
    "players",
    "rule",
    "failure",
    "name",
    "description",
    "assume",
    "let",
    "expect",
    "epsilon",
    "construction",
    "without",
    "coupling",
)
_SEARCHES = ("minimize", "maximize", "frontier", "formula", "construct")
_RUN_KEYS = ("expect", "evaluators", "epsilon", "concept", "hide")
_TABLE = re.compile(r"^[ \t]*\[+(?!let\])[\w.\- \"']+\]", re.MULTILINE)
_KEY = re.compile(r"^[ \t]*[\"']?([\w-]+)[\"']?[ \t]*[=:](?!=)", re.MULTILINE)


class Kind(Enum):
    FINDING = auto()
    CLAIM = auto()
    RUN = auto()
    DOUBTFUL = auto()
    """Reads as a claim, but in words that others use too, as in `claim = "eps > 1"`."""


def recognise(path: Path, declared: bool = False) -> Kind | None:
    """A `declared` file is ours for sure: a run if it has that key, and else a claim."""
    if declared:
        return Kind.RUN if "run" in map(str.lower, _entries(_head(path))) else Kind.CLAIM
    suffix = path.suffix.lower()
    if suffix not in (".json", ".toml") or path.name in CONFIGURATION:
        return None
    # The name that the archive gave it outlasts any damage to the content.
    if _FINDING_NAME.fullmatch(path.name):
        return Kind.FINDING
    head = _head(path)
    if suffix == ".json":
        return Kind.FINDING if _is_finding(head) else None
    if _is_run(entries := _entries(head)):
        return Kind.RUN
    kind = _claim_kind(entries)
    return Kind.CLAIM if kind and path.parent.name == "claims" else kind


def _head(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(_HEAD)
    except OSError:
        return b""


def _is_run(entries: dict[str, Any]) -> bool:
    """Other tools have a key `run` too, so it must name a search, and another key must be one of ours."""
    named = (str(value).strip().lower() for key, value in entries.items() if key.lower() == "run")
    return any(name in _SEARCHES for name in named) and any(_meant(key, _RUN_KEYS) for key in entries)


def _is_finding(head: bytes) -> bool:
    if not (found := _FORMAT.search(head)):
        return False
    try:
        document = json.loads(head)
    except (ValueError, RecursionError):
        # Large or damaged. A damaged finding has to fail, not vanish from the run.
        return head.count(b"{", 0, found.start()) == 1
    return isinstance(document, dict) and str(document.get("format")).startswith("cxsearch-finding/")


def _entries(head: bytes) -> dict[str, Any]:
    """The top-level keys and values, as far as they can be made out."""
    wide = head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    text = head.decode("utf-16" if wide else "utf-8-sig", errors="replace")
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError):
        _, *parts = _KEY.split(_TABLE.split(text, maxsplit=1)[0])
        return {key: value.strip(" \t\r\n\"'[]") for key, value in zip(parts[::2], parts[1::2], strict=True)}


def _meant(key: str, known: Collection[str]) -> str | None:
    return next(iter(get_close_matches(key.lower()[:20], known, 1, 0.75)), None)


def _claim_kind(entries: dict[str, Any]) -> Kind | None:
    let = next((v for key, v in entries.items() if key.lower() == "let" and isinstance(v, dict)), {})
    # A key written below a `[let]` heading lands in that table.
    claims = [value for key, value in (let | entries).items() if _meant(key, ("claim", "exists"))]
    if not claims:
        return None
    assumptions = [value for key, value in entries.items() if _meant(key, ("assume",))]
    formulas = [str(formula) for formula in (*claims, *assumptions, *let.values())]
    scope = sum(_is_scope(key, value) for key, value in entries.items())
    if scope >= 2 or any(map(_OWN_TERM.search, formulas)):
        return Kind.CLAIM
    text = " ".join(formulas)
    words = set(re.findall(r"\b[^\W\d]\w*", text))
    if not (words & _SHARED_TERMS and re.search("[<>=≤≥≠]", text)):
        return None
    if not all(_meant(key, ("claim", "exists", *_SCOPE, *_OTHER_KEYS)) for key in entries):
        return None
    if scope:
        return Kind.CLAIM
    return Kind.DOUBTFUL if words <= _SHARED_TERMS | _PLAIN_WORDS | set(let) else None


def _is_scope(key: str, value: Any) -> bool:
    if not (meant := _meant(key, _SCOPE)):
        return False
    members = value if isinstance(value, list) else [value]
    return any(re.fullmatch(_SCOPE[meant], str(member), re.IGNORECASE) for member in members)
