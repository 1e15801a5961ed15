"""Finds the installed plugins. One that is broken is reported and spoils no other."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from typing import Any

import pluggy

from quase_harness import hooks, points
from quase_harness.errors import UsageError, unknown_name
from quase_harness.plugins import Encoder, Experiment, Plugin, QASource, TargetTask


class Catalogue[P: Plugin]:
    """The plugins of one kind, by name."""

    def __init__(self, kind: str, base: type[Plugin], errors: list[dict[str, str]]) -> None:
        self.kind, self._base, self._errors = kind, base, errors
        self._claims: defaultdict[str, list[tuple[P, str]]] = defaultdict(list)

    def add(self, plugin: P, package: str) -> None:
        if not isinstance(plugin, self._base):
            raise TypeError(f"{plugin!r} is not an instance of {self._base.__name__}")
        claims = self._claims[plugin.name]
        claims.append((plugin, package))
        if len(claims) > 1:
            self._errors.append({"package": package, "error": self._clash(plugin.name)})

    def __getitem__(self, name: str) -> P:
        if name not in self._claims:
            raise UsageError(f"{unknown_name(self.kind, name, self._claims)}{describe_errors(self._errors)}")
        if len(self._claims[name]) > 1:
            raise UsageError(self._clash(name))
        return self._claims[name][0][0]

    def __iter__(self) -> Iterator[P]:
        return (plugin for name in sorted(self._claims) for plugin, _ in self._claims[name])

    def listing(self) -> list[dict[str, str]]:
        return [
            {"name": name, "package": package, "description": plugin.description}
            for name in sorted(self._claims)
            for plugin, package in self._claims[name]
        ]

    def _clash(self, name: str) -> str:
        return points.clash(self.kind, name, (package for _, package in self._claims[name]))


class Registry:
    def __init__(self, found: Iterable[EntryPoint]) -> None:
        self.errors: list[dict[str, str]] = []
        self.sources = Catalogue[QASource]("source", QASource, self.errors)
        self.encoders = Catalogue[Encoder[Any]]("encoder", Encoder, self.errors)
        self.tasks = Catalogue[TargetTask]("task", TargetTask, self.errors)
        self.experiments = Catalogue[Experiment]("experiment", Experiment, self.errors)
        for point in found:
            try:
                self._register(point.load(), points.package_of(point))
            except (Exception, SystemExit) as error:
                self.errors.append(points.failure(point, error))

    def _register(self, module: object, package: str) -> None:
        # A manager for each module ties every plugin, and every failure, to its package.
        manager = pluggy.PluginManager(hooks.GROUP)
        manager.add_hookspecs(hooks)
        manager.register(module)
        manager.check_pending()  # refuses a misspelt hook
        catalogues: list[Catalogue[Any]] = [self.sources, self.encoders, self.tasks, self.experiments]
        for catalogue in catalogues:
            for plugins in getattr(manager.hook, f"register_{catalogue.kind}s")():
                for plugin in plugins:
                    catalogue.add(plugin, package)


def describe_errors(errors: Iterable[dict[str, str]]) -> str:
    return "".join(f"\n{points.describe(each)}" for each in errors)


@cache
def installed() -> Registry:
    return Registry(sorted(entry_points(group=hooks.GROUP), key=lambda point: point.value))
