"""The `cxsearch` command. Heavy imports happen inside commands, so that `--help` is quick."""

import sys
import traceback
from importlib import import_module
from typing import Any

import click

from cxsearch.cli.common import BAD_INPUT, FAULT, INTERRUPTED, warn
from cxsearch.errors import CxsearchError

_COMMANDS = ("minimize", "hunt", "verify", "frontier", "generate", "analyze", "findings", "report")


class _Commands(click.Group):
    """Each command is the function of its name in the module of its name."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        command: click.Command = getattr(import_module(f"cxsearch.cli.{cmd_name}"), cmd_name)
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except (CxsearchError, OSError) as error:
            warn(f"error: {error}")
            ctx.exit(BAD_INPUT)
        except KeyboardInterrupt:
            ctx.exit(INTERRUPTED)
        except (click.ClickException, click.Abort, click.exceptions.Exit):
            raise
        except Exception:
            # Python's own status for a crash is 1, which here would mean a counterexample.
            warn(f"{traceback.format_exc()}error: this is a fault in cxsearch, and there is no verdict")
            ctx.exit(FAULT)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="cxsearch")
def main() -> None:
    """Find, prove and archive how bad a communication failure can be in a game."""
    # Inputs are held to 1,000 digits, but an exact result computed from them can be longer.
    sys.set_int_max_str_digits(0)
