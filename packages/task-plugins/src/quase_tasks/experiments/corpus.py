"""QA-SRL's Table 4."""

from qasrl_core.sources.qasrl_2015 import QASRL2015
from quase_harness.experiments.outcome import Claim, Evidence, Figure, Measured, Outcome
from quase_tasks.experiments.base import Options, WithParsers, file_of

_COLUMNS = ("sentences", "verbs", "questions")
_PUBLISHED = {
    ("newswire", "train"): (744, 2020, 4904),
    ("newswire", "dev"): (249, 664, 1606),
    ("newswire", "test"): (248, 652, 1599),
    ("Wikipedia", "train"): (1174, 2647, 6414),
    ("Wikipedia", "dev"): (392, 895, 2183),
    ("Wikipedia", "test"): (393, 898, 2201),
}
_WITHOUT_PAPER = [("Wikipedia", "train"), ("Wikipedia", "dev")]


class Counts(WithParsers):
    name = "qasrl-table-4"
    description = "The size of the 2015 corpus"

    def measure(self, options: Options, *, paper: bool) -> Outcome:
        from quase_tasks.qasrl_tools import api

        if options.get("sample"):
            files = {_WITHOUT_PAPER[0]: QASRL2015.sample["train"]}
        else:
            files = {part: file_of(*part, options) for part in (_PUBLISHED if paper else _WITHOUT_PAPER)}
        figures, evidence = {}, []
        for part, counts in _PUBLISHED.items():
            row, found = " ".join(part), api.stats(files[part]) if part in files else None
            for column, published in zip(_COLUMNS, counts, strict=True):
                figures[row, column] = Figure(published, Measured(found[column]) if found else None)
                if found:
                    evidence.append(Evidence.of(f"{row}: {column}", agrees=found[column] == published))
        notes = ["The newswire part, which is LDC text, and the test split are counted only with --paper."]
        return Outcome(figures, [Claim("The files hold what the table says.", evidence)], notes * (not paper))
