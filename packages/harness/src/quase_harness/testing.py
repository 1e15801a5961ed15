"""For the tests of a plugin package."""

from pathlib import Path

from quase_harness.plugins import Plugin


def assert_conforms(
    plugin: Plugin | str, *, file: str | Path | None = None, backbone: str | Path | None = None
) -> None:
    """Runs the checks of `harness check` on a plugin object, or on an installed plugin or package by name."""
    __tracebackhide__ = True  # pytest then points at the caller
    from quase_harness import conformance

    checked = conformance.check(
        conformance.named(plugin) if isinstance(plugin, str) else [plugin], file, backbone
    )
    failed = [row for row in checked["checks"] if not row["passed"]]
    if failed:
        raise AssertionError(
            "\n".join(f"{row['plugin']} {row['check']}? No: {row['cause']}\n{row['trace']}" for row in failed)
        )
