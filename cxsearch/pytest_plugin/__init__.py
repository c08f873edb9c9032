"""Findings and TOML claims as tests, and users' own tests over the archived games.

Pytest loads this in every project on the machine, whatever its version. So this file uses only what any
pytest has, and the package imports nothing heavy until it has something to run.
"""

from __future__ import annotations

import pytest

from cxsearch.pytest_plugin.options import pytest_addoption as pytest_addoption
from cxsearch.pytest_plugin.restart import pytest_load_initial_conftests as pytest_load_initial_conftests


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line(
        "markers",
        "cxsearch(max_profiles): limit the games of `archived_game`; also marks findings and claims",
    )
    # The version tuple came with pytest 7, as did the hooks and classes that the plugin is built on.
    if not hasattr(pytest, "version_tuple"):
        from cxsearch.pytest_plugin.unsupported import stand_down

        stand_down(config)
        return
    from cxsearch.pytest_plugin.archived_game import ArchivedGames
    from cxsearch.pytest_plugin.collection import Collection
    from cxsearch.pytest_plugin.options import Options
    from cxsearch.pytest_plugin.summary import Summary

    options, summary = Options.read(config), Summary()
    for part in (summary, Collection(options, summary), ArchivedGames(options, summary)):
        config.pluginmanager.register(part)
