"""The archive: a folder of findings.

Each file is named after its content and appears in one rename. So writers need no lock, and one that is
killed leaves at most a hidden temporary file.
"""

import os
import re
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from itertools import chain, count, islice
from math import inf, prod
from pathlib import Path
from typing import TYPE_CHECKING

from cxsearch.archive.entry import Entry, load_document
from cxsearch.archive.finding import Finding, Provenance
from cxsearch.archive.proof_finding import ProofFinding
from cxsearch.dynamics.rules import PAPER, Dynamics
from cxsearch.errors import ArchiveError, InputError, brief
from cxsearch.formats.atomic import replace_file
from cxsearch.games.evaluators import EvaluatorLike, parse_evaluator
from cxsearch.games.game import Game
from cxsearch.games.shapes import Shape
from cxsearch.games.space import Space
from cxsearch.problem.question import Question, Witness

# What writes and checks an entry is imported when one is saved, so that reading an archive starts quickly.
if TYPE_CHECKING:
    from cxsearch.archive.new_entries import NewEntry

_INTERIM = "-interim-"
_SHAPE = re.compile(r"-([0-9]+(?:x[0-9]+)*)-[0-9a-f]{8,12}\b")
_PLAYERS = re.compile(r"-([0-9]{1,3})-players-[0-9a-f]{12}\b")
_TAGGED = re.compile(r"-[0-9a-f]{12}\b")
# A save reads so many files with its own tag at most, and so many others. Then its cost does not grow with
# the archive.
_MOST_READ = 64


@dataclass(frozen=True, init=False)
class Archive:
    """A folder of findings."""

    folder: Path

    def __init__(self, folder: str | Path) -> None:
        object.__setattr__(self, "folder", Path(folder))

    @classmethod
    def locate(cls, findings: str | Path | None = None) -> "Archive":
        """The folder given; else the one that the nearest pyproject.toml names; else ./findings."""
        return cls(findings if findings is not None else _configured() or "findings")

    def _names(self) -> list[str]:
        try:
            names = os.listdir(self.folder)
        except FileNotFoundError:
            return []
        except OSError as error:
            raise ArchiveError(f"cannot read the archive {self.folder}: {error.strerror}") from None
        return [name for name in names if name.endswith(".json") and not name.startswith(".")]

    def paths(self) -> list[Path]:
        return [self.folder / name for name in sorted(self._names())]

    def entries(self) -> tuple[list[Entry], list[str]]:
        """The findings, proofs included, and a message for each file that is not one."""
        entries, problems = [], []
        for path in self.paths():
            try:
                entries.append(read_entry(path))
            except ArchiveError as error:
                problems.append(str(error))
        return entries, problems

    def read(self) -> tuple[list[Finding], list[str]]:
        """The findings that hold a game, and a message for each file that is no finding."""
        entries, problems = self.entries()
        return [entry for entry in entries if isinstance(entry, Finding)], problems

    def distinct(self, max_profiles: int) -> Iterator[Finding]:
        """One finding for each archived game, smallest first. Damaged files are skipped."""
        seen = set()
        for finding in sorted(self.read()[0], key=lambda finding: (finding.profiles, finding.space.shape)):
            with suppress(ArchiveError):
                if finding.profiles <= max_profiles and finding.game not in seen:
                    seen.add(finding.game)
                    yield finding

    def games(self, max_profiles: int) -> Iterator[Game]:
        """The distinct games, smallest first as far as the names tell. Each file is read when it is due."""
        seen = set()
        for name in sorted(self._names(), key=lambda name: (prod(_shape_in(name) or [inf]), name)):
            with suppress(ArchiveError):
                finding = Finding.read(self.folder / name)
                if finding.profiles <= max_profiles and finding.game not in seen:
                    seen.add(finding.game)
                    yield finding.game

    def find(self, name: str) -> Entry:
        return read_entry(self.path_of(name))

    def path_of(self, name: str) -> Path:
        """The file `name`; else the finding with that id; else the only one whose id holds it."""
        if os.path.isfile(name):
            return Path(name)
        holding = [path for path in self.paths() if name in path.name]
        match [path for path in holding if path.stem == name] or holding:
            case [path]:
                return path
            case []:
                raise InputError(f"no finding {brief(name)} in {self.folder}; see `cxsearch findings list`")
        some = ", ".join(path.stem for path in holding[:3]) + (", ..." if holding[3:] else "")
        raise InputError(f"{brief(name)} is part of {len(holding)} ids ({some}); give more of one")

    def save(self, question: Question, witness: Witness, provenance: Provenance) -> Path:
        from cxsearch.archive.new_entries import NewFinding

        return self.put(NewFinding(question, witness, provenance))

    def save_game(
        self,
        game: Game,
        space: Space,
        evaluator: EvaluatorLike,
        provenance: Provenance,
        dynamics: Dynamics = PAPER,
    ) -> Path:
        """Record the sets and Q of a game about which nothing is claimed."""
        from cxsearch.archive.new_entries import NewGame

        return self.put(NewGame(game, space, parse_evaluator(evaluator), provenance, dynamics))

    def put(self, entry: "NewEntry", interim: str | None = None) -> Path:
        """The file that stands for this entry: a new one, or an older one that makes it redundant.

        `interim` is the token of a running search, which will remove the file again. So no other search may
        lean on it.
        """
        for path in self._rivals(entry, interim):
            if _covers(path, entry):
                return path
        stem, content = entry.content
        stem += f"{_INTERIM}{interim}" if interim else ""
        for copy in count(1):
            path = self.folder / (f"{stem}.json" if copy == 1 else f"{stem}-{copy}.json")
            if not os.path.lexists(path):
                break
            # The name belongs to a writer who was quicker, or to a damaged file, which stays.
            if _covers(path, entry):
                return path
        try:
            replace_file(path, content)
        except OSError as error:
            raise ArchiveError(f"cannot write to the archive {self.folder}: {error.strerror}") from None
        return path

    def _rivals(self, entry: "NewEntry", interim: str | None) -> list[Path]:
        """The files that may make the entry redundant, by their names. To miss one costs only a file."""
        alike = [name for name in self._names() if entry.words in name]
        tagged, others = ([name for name in alike if (entry.tag in name) is has] for has in (True, False))

        def possible(name: str) -> bool:
            shape = _shape_in(name)
            return (
                (_INTERIM not in name or f"{_INTERIM}{interim}" in name)
                and bool(shape)
                and entry.may_hold(shape)
            )

        # A file of the first format has no tag. And any finding of the game makes a plain game redundant.
        others = others if entry.subject is None else [name for name in others if not _TAGGED.search(name)]
        names = chain(
            islice(filter(possible, sorted(tagged)), _MOST_READ),
            islice(filter(possible, sorted(others)), _MOST_READ),
        )
        return sorted((self.folder / name for name in names), key=_merit)


def read_entry(path: Path) -> Entry:
    document = load_document(path)
    match document:
        case {"kind": "proof"}:
            return ProofFinding.parse(path, document)
        case {"kind": "construction"}:
            from cxsearch.archive.construction_finding import ConstructionFinding

            return ConstructionFinding.parse(path, document)
        case {"kind": "certificate"}:
            from cxsearch.archive.certificate_finding import CertificateFinding

            return CertificateFinding.parse(path, document)
        case {"kind": "formula"}:
            from cxsearch.archive.formula_finding import FormulaFinding

            return FormulaFinding.parse(path, document)
    return Finding.parse(path, document)


def _shape_in(name: str) -> Shape:
    """The shape in a file's name; empty if it has been renamed."""
    if players := _PLAYERS.search(name):
        return (2,) * int(players[1])
    match = _SHAPE.search(name)
    return tuple(map(int, match[1].split("x"))) if match else ()


def _stored(path: Path) -> Entry | None:
    """The entry, read again only if the file has changed; None if it is damaged or gone."""
    try:
        status = path.stat()
    except OSError:
        return None
    return _read_once(path, (status.st_dev, status.st_ino, status.st_ctime_ns, status.st_size))


@lru_cache(4 * _MOST_READ)
def _read_once(path: Path, version: object) -> Entry | None:
    with suppress(ArchiveError):
        return read_entry(path)
    return None


def _merit(path: Path) -> tuple[Fraction | int, int]:
    old = _stored(path)
    return (old.sense.signed(old.value) or 0, old.profiles) if old else (0, 0)


def _covers(path: Path, entry: "NewEntry") -> bool:
    return (old := _stored(path)) is not None and entry.covered_by(old)


def _configured() -> Path | None:
    files = (folder / "pyproject.toml" for folder in (Path.cwd(), *Path.cwd().parents))
    if (file := next(filter(os.path.isfile, files), None)) is None:
        return None
    try:
        tools = tomllib.loads(file.read_text(encoding="utf-8-sig")).get("tool")
    except (OSError, ValueError) as error:
        raise InputError(f"{file}: {error}; mend it, or name the archive with --findings") from None
    match tools:
        case {"cxsearch": {"findings": str(folder)}}:
            return file.parent / folder
        case {"cxsearch": {"findings": other}}:
            raise InputError(f"{file}: tool.cxsearch.findings is {brief(other)}; give a folder in quotes")
    return None
