"""Runs cells so that one's failure stops no other."""

import gc
from collections import Counter
from collections.abc import Callable, Iterable, Sequence

from quase_harness import progress
from quase_harness.errors import HarnessError, UsageError
from quase_harness.failures import explained
from quase_harness.jobs import FORMAT, Facts
from quase_harness.plan.cell import Cell
from quase_harness.plan.encoder_cell import EncoderCell
from quase_harness.plan.planner import Planner
from quase_harness.request import EncoderRequest, RunRequest
from quase_harness.statistics import with_correction

AnyCell = Cell | EncoderCell


class Matrix:
    def __init__(self, requests: Sequence[EncoderRequest], planner: Planner) -> None:
        """A wrong name or setting is refused here. Data is read too, so that what is missing shows early."""
        self.cells = [
            Cell(each, planner) if isinstance(each, RunRequest) else EncoderCell(each, planner)
            for each in requests
        ]
        self.failures: dict[AnyCell, HarnessError] = {}
        for cell in self.cells:
            try:
                with explained("Planning"):
                    cell.check()
            except UsageError as error:
                raise UsageError(f"{cell.request.name}: {error}") from None
            except HarnessError as error:
                self.failures[cell] = error.detached()
        for cell in self.planned:
            try:
                with explained("Planning"):
                    _ = cell.goals
            except HarnessError as error:
                self.failures[cell] = error.detached()

    @property
    def planned(self) -> list[AnyCell]:
        return [cell for cell in self.cells if cell not in self.failures]

    def run(self, when_ready: Callable[[list[AnyCell]], Iterable[AnyCell]] = iter) -> Facts:
        """`when_ready` may run the cells' steps elsewhere, and gives each cell when they are over."""
        results: dict[AnyCell, Facts] = {}

        def finish(cell: AnyCell, result: Facts) -> None:
            results[cell] = result
            outcome = f"failed. {result['error']}" if "error" in result else result["status"]
            progress.note(f"[{len(results)}/{len(self.cells)}] {cell.request.name}: {outcome}")

        for cell, failure in self.failures.items():
            finish(cell, cell.fail(failure))
        for cell in when_ready(self.planned):
            try:
                with explained(cell.request.name):
                    result = cell.run()
            except HarnessError as error:
                result = cell.fail(error)
            if result["status"] == "failed":
                gc.collect()  # frees what the failed step held, above all if memory ran out
            finish(cell, result)
        cells = with_correction([results[cell] for cell in self.cells])
        return {"format": FORMAT, "cells": cells, "counts": dict(Counter(cell["status"] for cell in cells))}
