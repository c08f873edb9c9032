"""Under a pytest that is too old, the plugin runs nothing, and says so to whoever has work for it."""

from __future__ import annotations

from os import PathLike
from pathlib import Path

import pytest

from cxsearch.pytest_plugin.recognition import Kind, recognise
from cxsearch.text import inert

_NEEDS = f"needs pytest 7 or later, and this is {pytest.__version__}; upgrade pytest"


def stand_down(config: pytest.Config) -> None:
    for name, value in vars(config.option).items():
        if name.startswith("cxsearch_") and value is not None:
            raise pytest.UsageError(f"--{name.replace('_', '-')} {_NEEDS}")
    if config.getini("cxsearch_claims"):
        raise pytest.UsageError(f"cxsearch_claims {_NEEDS}")
    config.pluginmanager.register(_Refusal())


class _Refusal:
    def pytest_collect_file(self, path: PathLike[str]) -> None:
        if recognise(Path(path)) in (Kind.CLAIM, Kind.RUN, Kind.FINDING):
            message = f"{path}: cxsearch {_NEEDS}, or pass -p no:cxsearch"
            raise pytest.Collector.CollectError(inert(message))
