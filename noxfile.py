"""`nox` runs the checks and the tests; `nox -s bench` runs the benchmarks, and `nox -s gpu` a GPU's."""

from pathlib import Path

import nox

nox.needs_version = ">=2025.2"
nox.options.sessions = ["check"]
nox.options.default_venv_backend = "venv"

DEV = nox.project.dependency_groups(nox.project.load_toml("pyproject.toml"), "dev")
PACKAGES = [f"--editable={path}" for path in sorted(Path("packages").iterdir())]


@nox.session
def check(session: nox.Session) -> None:
    """One environment serves the linters and the tests, since torch takes minutes to install.

    Tests that read real corpora are skipped without HARNESS_DATA.
    """
    session.install(*DEV, *PACKAGES)
    session.run("ruff", "check")
    session.run("ruff", "format", "--check")
    session.run("mypy")
    session.run("lint-imports")
    session.run("pytest", "--numprocesses=2", "--dist=worksteal", *session.posargs)


@nox.session
def bench(session: nox.Session) -> None:
    """Needs HARNESS_DATA and an idle machine."""
    session.install(*DEV, *PACKAGES)
    session.run("pytest", "benchmarks", "--benchmark-columns=mean", "--benchmark-sort=name", *session.posargs)


@nox.session
def gpu(session: nox.Session) -> None:
    """The GPU's tests and benchmarks. They need HARNESS_DATA, and download no model."""
    session.install(*DEV, *PACKAGES)
    session.run("pytest", "-m", "gpu", "tests", "benchmarks", "--benchmark-quiet", *session.posargs)
