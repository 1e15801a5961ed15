"""From a command's options to its API function, and from the document to the screen and the exit status."""

import json
import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from typing import Any

import typer

from quase_harness.errors import HarnessError, UsageError


def call(
    function: Callable[..., dict[str, Any]],
    context: typer.Context,
    show: Callable[[dict[str, Any]], None] | None = None,
) -> dict[str, Any]:
    """`show` prints the document for a person; a built-in command's is found by its name."""
    from quase_harness.cli import display

    # A flag that is not set is left out too, so that it does not override a matrix file.
    given = {
        name: value
        for name, value in context.params.items()
        if value is not False and value not in (None, (), [])
    }
    as_json = given.pop("json", False)
    try:
        if "set" in given:
            given["set"] = dict(map(_assignment, given["set"]))
        with redirect_stdout(sys.stderr):  # a plugin's prints must not spoil the document
            document = function(*given.pop("names", ()), **given)
    except (HarnessError, OSError) as error:
        print(f"{getattr(error, 'trace', '')}Error: {error}", file=sys.stderr)
        if as_json:
            print(json.dumps({"error": str(error)}))
        raise typer.Exit(getattr(error, "exit_status", 1)) from None
    if as_json:
        print(
            json.dumps(document, indent=2 if sys.stdout.isatty() else None)
        )  # indenting is many times slower
    else:
        (show or getattr(display, function.__name__))(document)
    return document


def _assignment(text: str) -> tuple[str, str | None]:
    key, equals, value = text.partition("=")
    if not equals:
        raise UsageError(f"--set takes section.key=value, not '{text}'.")
    return key.strip(), None if value.strip().lower() in ("none", "null") else value.strip()
