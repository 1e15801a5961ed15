"""A task's corpus, and how much of each split a run uses."""

from typing import Self

from quase_harness.plan.planner import Planner
from quase_harness.plan.splits import Splits
from quase_harness.registry import installed
from quase_harness.request import RunRequest, size_of
from quase_harness.steps import reading
from quase_harness.store import Step


class TaskData(Splits):
    options = ("task", "corpus", "train", "dev", "test", "sample", "data_dir")

    @classmethod
    def of(cls, request: RunRequest, planner: Planner) -> Self:
        return planner.once((TaskData, request.key(cls.options)), lambda: cls(request, planner))

    def __init__(self, request: RunRequest, planner: Planner) -> None:
        task = installed().tasks[request.task]
        name, corpus = task.choose_corpus(request.corpus)
        self.name = "custom" if request.train else "sample" if request.sample else name
        self._min_dev_items = task.min_dev_items

        data, store = planner.data_folder(request.data_dir), planner.store
        paths = {"train": request.train, "dev": request.dev, "test": request.test}
        given = {split: [path] if path else [] for split, path in paths.items()}
        super().__init__(task.for_corpus(name), corpus, given, sample=request.sample, data=data, store=store)
        if task.corpora_overlap:
            self._keep_apart("dev", "test")
            self._keep_apart("train", "dev", "test")
        built = {split: store.build(table) for split, table in self.tables.items()}
        for split in ("train", "dev"):
            if built[split].digest == built["test"].digest:
                self.notes.append(f"The test data is also the {split} data, so these scores are too high.")

        self.available = {split: table.facts["items"] for split, table in built.items()}
        self.texts = {
            split: Step(reading.texts, f"Listing the {split} texts of {task.name}", table=table)
            for split, table in self.tables.items()
        }
        self.words = {split: store.build(texts).facts["words"] for split, texts in self.texts.items()}

    @property
    def held_out(self) -> list[Step]:
        """The texts that no QA pair may be on."""
        return [self.texts["dev"], self.texts["test"]]

    def _keep_apart(self, split: str, *others: str) -> None:
        whole, held_out = self.tables[split], [self.tables[other] for other in others]
        self.tables[split] = kept = Step(
            reading.without, f"Keeping the {split} split apart", table=whole, held_out=held_out
        )
        if lost := self._store.build(whole).facts["items"] - self._store.build(kept).facts["items"]:
            self.notes.append(f"Left out {lost:,} {split} items whose text is {' or '.join(others)} text.")

    def sizes(self, request: RunRequest) -> tuple[dict[str, int], list[str]]:
        """The items that a run uses of each split, and notes on those that it cannot have."""
        sizes: dict[str, int] = {}
        notes = []
        for split, asked in (
            ("train", request.train_size),
            ("dev", request.dev_size),
            ("test", request.test_size),
        ):
            size = size_of(asked, available := self.available[split])
            if size > available:
                notes.append(f"--{split}-size is {size:,}, but there are only {available:,} items.")
            if split == "dev" and not asked:  # someone with few labels has no large dev set either
                size = max(sizes["train"], self._min_dev_items)
            sizes[split] = min(size, available)
        return sizes, notes
