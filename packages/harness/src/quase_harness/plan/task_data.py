"""A task's corpus, and how much of each split a run uses."""

from quase_harness.errors import UsageError
from quase_harness.files import DataFolder
from quase_harness.plan.splits import Splits
from quase_harness.plugins import TargetTask
from quase_harness.request import RunRequest, size_of
from quase_harness.steps import reading
from quase_harness.store import Step, Store


class TaskData(Splits):
    def __init__(self, task: TargetTask, request: RunRequest, store: Store) -> None:
        name, corpus = task.choose_corpus(request.corpus)
        if request.corpus and request.sample:
            raise UsageError("--corpus cannot go with --sample, which chooses the data too.")
        self.name = "custom" if request.train else "sample" if request.sample else name

        data = DataFolder(request.data_dir)
        paths = {"train": request.train, "dev": request.dev, "test": request.test}
        given = {split: [path] if path else [] for split, path in paths.items()}
        super().__init__(task.for_corpus(name), corpus, given, sample=request.sample, data=data, store=store)
        built = {split: store.build(table) for split, table in self.tables.items()}
        for split in ("train", "dev"):
            if built[split].digest == built["test"].digest:
                self.notes.append(f"The test data is also the {split} data, so these scores are too high.")

        self.available = {split: table.facts["items"] for split, table in built.items()}
        train, test = self._size("train", request.train_size), self._size("test", request.test_size)
        # Someone with few labels has no large dev set either.
        dev = min(max(train, task.min_dev_items), self.available["dev"])
        dev = self._size("dev", request.dev_size) if request.dev_size else dev
        self.sizes = {"train": train, "dev": dev, "test": test}
        self.texts = {
            split: Step(reading.texts, f"Listing the {split} texts", table=table)
            for split, table in self.tables.items()
        }

    def _size(self, split: str, asked: str | None) -> int:
        available: int = self.available[split]
        size = size_of(asked, available)
        if size > available:
            self.notes.append(f"--{split}-size is {size:,}, but there are only {available:,} items.")
        return min(size, available)
