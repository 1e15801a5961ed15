"""Sub-commands from plugins.

They have an entry-point group of their own, so that `--help` need not load sources, encoders and tasks.
"""

import sys
from importlib.metadata import entry_points
from typing import Any

import typer
from typer.core import TyperCommand, TyperGroup

from quase_harness import points

GROUP = "quase_harness.commands"


class WithPlugins(TyperGroup):
    """Each entry point names a `typer.Typer`. It cannot replace a built-in command."""

    def list_commands(self, ctx: Any) -> list[str]:
        return list(dict.fromkeys([*super().list_commands(ctx), *sorted(entry_points(group=GROUP).names)]))

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        if command := super().get_command(ctx, cmd_name):
            return command
        if not (found := entry_points(group=GROUP, name=cmd_name)):
            return None
        if len(found) > 1:
            return _broken(cmd_name, points.clash("command", cmd_name, map(points.package_of, found)))
        try:
            group = typer.main.get_group(found[cmd_name].load())
        except (Exception, SystemExit) as error:
            return _broken(cmd_name, points.describe(points.failure(found[cmd_name], error)))
        group.name = cmd_name
        return group


def _broken(name: str, cause: str) -> TyperCommand:
    def refuse() -> None:
        print(f"Error: {cause}", file=sys.stderr)
        raise typer.Exit(2)

    anything = {"ignore_unknown_options": True, "allow_extra_args": True}
    return TyperCommand(name, callback=refuse, help=cause, context_settings=anything)
