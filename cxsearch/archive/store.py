"""The archive: a folder of findings that only ever grows.

Each file is named after its content and appears in one rename. So writers need no lock, and one that is
killed leaves at most a hidden temporary file.
"""

import json
import os
import re
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from hashlib import sha256
from itertools import count
from pathlib import Path
from typing import Any

from cxsearch import checker
from cxsearch.archive.document import compose, layout
from cxsearch.archive.finding import Finding, Provenance
from cxsearch.archive.recheck import objection
from cxsearch.archive.redundancy import supersedes
from cxsearch.concepts.quality import Failure
from cxsearch.errors import ArchiveError, InputError, brief
from cxsearch.formats.atomic import write_atomically
from cxsearch.games.evaluators import EvaluatorLike
from cxsearch.games.game import Game
from cxsearch.games.shapes import shape_text
from cxsearch.games.space import Space
from cxsearch.problem.question import Question, Witness


@dataclass(frozen=True, init=False)
class Archive:
    folder: Path

    def __init__(self, folder: str | Path) -> None:
        object.__setattr__(self, "folder", Path(folder))

    @classmethod
    def locate(cls, findings: str | Path | None = None) -> "Archive":
        """The folder given; else the one that the nearest pyproject.toml names; else ./findings."""
        return cls(findings if findings is not None else _configured() or "findings")

    def paths(self) -> list[Path]:
        try:
            names = sorted(os.listdir(self.folder))
        except FileNotFoundError:
            return []
        except OSError as error:
            raise ArchiveError(f"cannot read the archive {self.folder}: {error.strerror}") from None
        return [self.folder / name for name in names if name.endswith(".json") and not name.startswith(".")]

    def read(self) -> tuple[list[Finding], list[str]]:
        """The findings, and a message for each file that is not one."""
        findings, problems = [], []
        for path in self.paths():
            try:
                findings.append(Finding.read(path))
            except ArchiveError as error:
                problems.append(str(error))
        return findings, problems

    def distinct(self, max_profiles: int) -> Iterator[Finding]:
        """One finding for each archived game, smallest first. Damaged files are skipped."""
        seen = set()
        for finding in sorted(self.read()[0], key=lambda finding: (finding.profiles, finding.space.shape)):
            with suppress(ArchiveError):
                if finding.profiles <= max_profiles and finding.game not in seen:
                    seen.add(finding.game)
                    yield finding

    def games(self, max_profiles: int) -> Iterator[Game]:
        return (finding.game for finding in self.distinct(max_profiles))

    def find(self, name: str) -> Finding:
        return Finding.read(self.path_of(name))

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
        """The finding that stands for this result: a new file, or an older one that makes it redundant."""
        if question.value(witness) is None:
            raise ArchiveError(f"not archived: {objection(question, witness)}")
        failure = question.evaluation(witness).failure
        return self._store(question, question.space, failure, provenance)

    def save_game(self, game: Game, space: Space, evaluator: EvaluatorLike, provenance: Provenance) -> Path:
        """Record the sets and Q of a game about which nothing is claimed."""
        return self._store(None, space, Failure(game, evaluator, space.hide), provenance)

    def _store(self, question: Question | None, space: Space, failure: Failure, how: Provenance) -> Path:
        try:
            content = layout(compose(question.subject if question else None, space, failure, how)) + "\n"
            # What is checked is the text, as a referee will get it.
            checker.check(document := json.loads(content))
        except checker.Rejected as error:
            raise ArchiveError(f"not archived, because the checker rejects it: {error}") from None
        except InputError:
            raise
        except ValueError as error:
            # Python refuses to write out an integer of over 4,300 digits unless its user allows it.
            raise ArchiveError(f"not archived: {error}") from None
        stem = _stem(document)
        new = Finding.parse(self.folder / f"{stem}.json", document)
        # A game with longer numbers than the reader takes must fail now, while the caller still has it.
        _ = new.failure
        for old in sorted(self.read()[0], key=lambda old: (old.value or 0, old.profiles)):
            if supersedes(old, new, question):
                return old.path
        for copy in count(2):
            if not os.path.lexists(new.path):
                break
            # The name belongs to a writer who was quicker, or to a damaged file, which stays.
            with suppress(ArchiveError):
                if supersedes(Finding.read(new.path), new, question):
                    return new.path
            new = replace(new, path=self.folder / f"{stem}-{copy}.json")
        try:
            write_atomically(new.path, content.encode())
        except OSError as error:
            raise ArchiveError(f"cannot write to the archive {self.folder}: {error.strerror}") from None
        return new.path


def _stem(document: dict[str, Any]) -> str:
    """Words for a reader, and a hash that tells different findings apart."""
    subject, scope = document["subject"], document["scope"]
    about = "{measure}-{concept}".format(**subject) if "measure" in subject else subject.get("name")
    words = (about or "", scope["class"], scope["evaluator"], shape_text(scope["shape"]))
    head, *rest = (re.sub("[^a-z0-9]+", "-", word.lower())[:48].strip("-") for word in words)
    content = json.dumps({key: part for key, part in document.items() if key != "provenance"})
    return "-".join([head or document["kind"], *rest, sha256(content.encode()).hexdigest()[:8]])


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
