"""Keeping a folder given to one of our options from moving the rootdir.

Pytest chooses the rootdir and the ini file before it loads plugins, so in `--cxsearch-findings DIR` it takes
DIR for a path to test. No hook comes early enough to prevent that, and no public call undoes it. So that
start is emptied before it loads a conftest, and pytest starts again with `--cxsearch-findings=DIR`.
"""

from __future__ import annotations

import os
import shlex
from collections.abc import Iterator, Sequence

import pytest

_PATH_OPTIONS = ("--cxsearch-claims", "--cxsearch-findings")


def _joined(words: Sequence[str]) -> list[str]:
    joined: list[str] = []
    for word in words:
        if joined and joined[-1] in _PATH_OPTIONS and not word.startswith("-") and "--" not in joined:
            joined[-1] += f"={word}"
        else:
            joined.append(word)
    return joined


# A wrapper runs before pytest's own, which would begin to capture the standard streams.
@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_load_initial_conftests(
    early_config: pytest.Config, parser: pytest.Parser, args: list[str]
) -> Iterator[None]:
    typed = list(map(str, early_config.invocation_params.args))
    inherited = shlex.split(os.environ.get("PYTEST_ADDOPTS", ""))
    if (_joined(typed), _joined(inherited)) != (typed, inherited):
        args.clear()
        early_config.known_args_namespace = idle = parser.parse_known_args([])
        idle.noconftest, idle.capture = True, "no"
        early_config.pluginmanager.register(_Restart(_joined(typed), _joined(inherited)))
    yield


class _Restart:
    def __init__(self, typed: list[str], inherited: list[str]) -> None:
        self.typed, self.inherited = typed, inherited

    @pytest.hookimpl(tryfirst=True)
    def pytest_cmdline_main(self, config: pytest.Config) -> int:
        with pytest.MonkeyPatch.context() as patch:
            if self.inherited:
                patch.setenv("PYTEST_ADDOPTS", shlex.join(self.inherited))
            return pytest.main(self.typed, config.invocation_params.plugins)
