"""Hashes of files, of JSON data, and of the code behind a module."""

import ast
import hashlib
import inspect
import json
import sys
from collections.abc import Iterator
from functools import cache
from importlib.util import resolve_name
from pathlib import Path
from typing import Any


def file_digest(path: Path) -> str:
    """Of a folder: of the names and contents of all that it holds."""
    if path.is_dir():
        return data_digest({each.name: file_digest(each) for each in path.iterdir()})
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def data_digest(data: Any) -> str:
    return hashlib.sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()


@cache
def class_digest(cls: type) -> str:
    """Covers a class and its bases, which may come from other packages."""
    return data_digest([code_digest(base.__module__) for base in inspect.getmro(cls)])


@cache
def code_digest(module: str) -> str:
    """Covers a module and all that it imports, at any depth, from its own package or the harness.

    Nothing is imported to find this out. Comments, docstrings and layout do not count.
    """
    packages = {module.partition(".")[0], __package__}
    digests: dict[str, str] = {}
    waiting = [module]
    while waiting:
        name = waiting.pop()
        if name not in digests and name.partition(".")[0] in packages and (path := _source_file(name)):
            digests[name], imports = _analyse(name, path)
            waiting += imports
    return data_digest(digests)


def _source_file(module: str) -> Path | None:
    top, *rest = module.split(".")
    package = sys.modules.get(top)
    if hasattr(package, "__path__"):
        stems = [Path(folder, *rest) for folder in package.__path__]  # type: ignore[union-attr]
        candidates = [path for stem in stems for path in (stem / "__init__.py", stem.with_suffix(".py"))]
    else:
        candidates = [] if rest else [Path(getattr(package, "__file__", None) or "")]
    return next((path for path in candidates if path.suffix == ".py" and path.is_file()), None)


@cache
def _analyse(module: str, path: Path) -> tuple[str, list[str]]:
    tree = ast.parse(path.read_bytes())
    package = module if path.name == "__init__.py" else module.rpartition(".")[0]
    imports = [name for statement in _running(tree) for name in _imports(statement, package)]
    return data_digest(ast.unparse(tree)), imports


def _running(node: ast.AST) -> Iterator[ast.AST]:
    """The statements at any depth. Drops from the tree what never runs: docstrings and imports for mypy."""
    if isinstance(node, ast.If) and ast.unparse(node.test).endswith("TYPE_CHECKING"):
        node.body = []
    for field in ("body", "orelse", "finalbody", "handlers", "cases"):
        statements = getattr(node, field, [])
        statements[:] = [each for each in statements if not _is_docstring(each)]
        for each in statements:
            yield each
            yield from _running(each)


def _is_docstring(node: ast.AST) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def _imports(node: ast.AST, package: str) -> Iterator[str]:
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        base = resolve_name("." * node.level + (node.module or ""), package)
        yield base
        yield from (f"{base}.{alias.name}" for alias in node.names)  # these may be modules too
