"""Which files become tests."""

import os
from collections.abc import Iterator
from fnmatch import fnmatch
from pathlib import Path

import pytest

from cxsearch.pytest_plugin.items import FindingFile, TomlFile
from cxsearch.pytest_plugin.options import Options
from cxsearch.pytest_plugin.recognition import Kind, recognise
from cxsearch.pytest_plugin.summary import Summary


class Collection:
    def __init__(self, options: Options, summary: Summary) -> None:
        self.options, self.summary = options, summary
        self.declared = set(map(os.path.realpath, options.configured_claims + options.requested_claims))

    def pytest_collect_file(self, file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
        kind = recognise(file_path, bool(self.declared) and os.path.realpath(file_path) in self.declared)
        if kind is Kind.FINDING:
            return FindingFile.from_parent(parent, path=file_path, options=self.options)
        if kind in (Kind.CLAIM, Kind.RUN) or (kind and parent.session.isinitpath(file_path)):
            return TomlFile.from_parent(parent, path=file_path, options=self.options, summary=self.summary)
        # Pytest also shows us the neighbours of a file that it was asked for.
        if kind and _within(file_path, self._paths(parent.config.args)):
            self.summary.note(f"{file_path} was not run; if it is a claim, name it in cxsearch_claims")
        return None

    # Before -k, -m and --deselect choose among the items.
    @pytest.hookimpl(tryfirst=True)
    def pytest_collection_modifyitems(self, session: pytest.Session, items: list[pytest.Item]) -> None:
        """Add the declared claims that `testpaths` or `norecursedirs` kept pytest from reaching."""
        reached = {os.path.realpath(item.path) for item in items if isinstance(item.parent, TomlFile)}
        for path in self._wanted(session.config):
            if (real := os.path.realpath(path)) not in reached:
                reached.add(real)
                root = session.config.rootpath
                name = (path.relative_to(root) if path.is_relative_to(root) else path).as_posix()
                file = TomlFile.from_parent(
                    session, path=path, nodeid=name, options=self.options, summary=self.summary
                )
                items.extend(session.genitems(file))

    def _wanted(self, config: pytest.Config) -> Iterator[Path]:
        whole_project = not config.option.file_or_dir and self.options.start == config.rootpath
        asked, ignored = self._paths(config.args), self._paths(config.option.ignore or [])
        patterns = self._paths(config.option.ignore_glob or [])
        configured = [p for p in self.options.configured_claims if whole_project or _within(p, asked)]
        for path in (*configured, *self.options.requested_claims):
            matched = any(fnmatch(str(p), str(glob)) for p in (path, *path.parents) for glob in patterns)
            if not (matched or _within(path, ignored)):
                yield path

    def _paths(self, names: list[str]) -> list[Path]:
        return [Path(os.path.abspath(self.options.start / name)) for name in names]


def _within(path: Path, places: list[Path]) -> bool:
    return any(map(path.is_relative_to, places))
