"""The `cxsearch` command. Heavy imports happen inside commands, so that `--help` is quick."""

import gc
import io
import os
import sys
from contextlib import suppress
from importlib import import_module
from typing import Any

import click

from cxsearch.cli.common import CLOSED_PIPE, INTERRUPTED, report_error

_COMMANDS = (
    "minimize",
    "maximize",
    "formula",
    "construct",
    "hunt",
    "verify",
    "frontier",
    "run",
    "generate",
    "analyze",
    "findings",
    "report",
)
_SHARED_MODULES = {"maximize": "minimize"}
# At Python's default of 700, a short command keeps searching its own imports for garbage.
_OBJECTS_BETWEEN_COLLECTIONS = 50_000


class _Commands(click.Group):
    """Each command is the function of its name in the module of its name, unless it shares another."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        module = import_module(f"cxsearch.cli.{_SHARED_MODULES.get(cmd_name, cmd_name)}")
        command: click.Command = getattr(module, cmd_name)
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            try:
                return super().invoke(ctx)
            finally:
                sys.stdout.flush()
        except BrokenPipeError:
            # Python's own status would be 1, which here means a counterexample.
            ctx.exit(CLOSED_PIPE)
        except KeyboardInterrupt:
            ctx.exit(INTERRUPTED)
        except (click.ClickException, click.Abort, click.exceptions.Exit):
            raise
        except Exception as error:
            ctx.exit(report_error(error))

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        """The whole life of the process."""
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                # A pipe on Windows, or under the C locale, could not otherwise take ε or a name with an
                # accent.
                stream.reconfigure(encoding="utf-8", errors="backslashreplace")
        try:
            return self.main(*arguments, **options)
        except SystemExit as end:
            _leave_early_if_need_be(end.code if isinstance(end.code, int) else 0)
            raise


def _leave_early_if_need_be(status: int) -> None:
    """Python's shutdown would wait for a task that overran, or change the status if output is stuck."""
    from cxsearch.runtime.workers import straggling

    stuck = True
    with suppress(OSError):
        sys.stdout.flush()
        sys.stderr.flush()
        stuck = False
    if stuck or straggling():
        os._exit(status)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="cxsearch")
def main() -> None:
    """Find, prove and archive how bad a communication failure can be in a game."""
    # Inputs are held to 1,000 digits, but an exact result computed from them can be longer.
    sys.set_int_max_str_digits(0)
