"""QA-SRL against PropBank: Tables 5 and 6 of 2015, and QuASE's Table 9."""

from abc import abstractmethod
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from quase_harness.experiments.outcome import Claim, Evidence, Figure, Measured, Outcome
from quase_harness.files import DataFolder
from quase_tasks.experiments.base import Options, WithParsers, licensed
from quase_tasks.srl.corpora import CORPORA

_BY_A_PARSER = (
    "The questions are the parser's, on PropBank EWT's dev split, so they are model-labelled. "
    "The paper's are people's, on newswire, as with --paper."
)


class OnPropBank(WithParsers):
    parsers = ("qasrl", "syntax")

    def cells(self, *, paper: bool) -> list[dict[str, Any]]:
        return [] if paper else super().cells(paper=paper)

    def measure(self, options: Options, *, paper: bool) -> Outcome:
        from quase_tasks.qasrl_tools import api

        if not paper:
            return self.read(api.propbank(**options))._replace(notes=[_BY_A_PARSER])
        gold, qa = (licensed(path, options) for path in ("conll2009/train.txt", "qasrl-2015/newswire"))
        return self.read(api.propbank(gold, qa=qa, **options))

    @abstractmethod
    def read(self, document: Options) -> Outcome: ...


class Agreement(OnPropBank):
    name = "qasrl-table-5"
    description = "Agreement with PropBank"

    def read(self, document: Options) -> Outcome:
        published = {
            "precision": {"all": 81.4, "core": 85.9, "adjuncts": 59.9},
            "recall": {"all": 86.3, "core": 89.8, "adjuncts": 63.6},
        }
        figures: dict[tuple[str, str], Figure] = {}
        evidence = []
        for measure, row in published.items():
            found = {kind: each[measure] for kind, each in document["agreement"].items()}
            measured = {kind: Measured(value) for kind, value in found.items() if value is not None}
            figures |= {(measure, kind): Figure(figure, measured.get(kind)) for kind, figure in row.items()}
            if {"core", "adjuncts"} <= set(measured):
                evidence.append(Evidence.positive(measure, measured["core"] - measured["adjuncts"]))
        return Outcome(figures, [Claim("Core roles agree better than adjuncts do.", evidence)])


class WhWords(OnPropBank):
    name = "qasrl-table-6"
    description = "Which wh-word asks for which PropBank role"

    def read(self, document: Options) -> Outcome:
        columns = ("who", "what", "when", "where", "why", "how", "how much")
        published = {
            "A0": (1575, 414, 3, 5, 17, 28, 2),
            "A1": (285, 2481, 4, 25, 20, 23, 95),
            "A2": (85, 364, 2, 49, 17, 51, 74),
            "A3": (11, 62, 7, 8, 4, 16, 31),
            "A4": (2, 30, 5, 11, 2, 4, 30),
            "A5": (0, 0, 0, 1, 0, 2, 0),
            "ADV": (5, 44, 9, 2, 25, 27, 6),
            "CAU": (0, 3, 1, 0, 23, 1, 0),
            "DIR": (0, 6, 1, 13, 0, 4, 0),
            "EXT": (0, 4, 0, 0, 0, 5, 5),
            "LOC": (1, 35, 10, 89, 0, 13, 11),
            "MNR": (5, 47, 2, 8, 4, 108, 14),
            "PNC": (2, 21, 0, 1, 39, 7, 2),
            "PRD": (1, 1, 0, 0, 0, 1, 0),
            "TMP": (2, 51, 341, 2, 11, 20, 10),
        }
        counts = document["wh_by_role"]

        def count(role: str, wh: str) -> int:
            names = (role, "PRP") if role == "PNC" else (role,)  # PropBank has since renamed it
            return sum(counts[name][wh] for name in names if name in counts)

        figures = {
            (role, wh): Figure(figure, Measured(count(role, wh)))
            for role, row in published.items()
            for wh, figure in zip(columns, row, strict=True)
        }
        evidence = [
            Evidence.positive(
                f"{wh} asks for {role} more often than for any other role",
                Measured(count(role, wh) - max(count(other, wh) for other in published if other != role)),
            )
            for wh, role in (("who", "A0"), ("when", "TMP"), ("where", "LOC"))
        ]
        return Outcome(figures, [Claim("Wh-words go with the roles that one would expect.", evidence)])


class SRLFromQA(WithParsers):
    name = "quase-table-9"
    description = "Learning SRL from QA-SRL: F1 by span, by IOU and by token"
    parsers = ("qasrl",)

    def judge(self, results: Sequence[Options], options: Options, *, paper: bool) -> Outcome:
        """The QA pairs to learn from are those that the parser was trained on."""
        qa = results[0]["files"]["train"]["path"] if "files" in results[0] else None
        return super().judge(results, {**options, "qa": qa}, paper=paper)

    def measure(self, options: Options, *, paper: bool) -> Outcome:
        from quase_tasks.qasrl_tools import api
        from quase_tasks.qasrl_tools.srl_from_qa.study import METHODS

        published = {
            "upper bound": (56.61, 75.70, 79.50),
            "detector + classifier": (45.94, 54.10, 56.45),
            "rules + EM": (23.52, 33.27, 36.17),
            "PerArgument + CoDL + multitask": (17.77, 26.09, 28.45),
            "seeds alone": (13.65, None, None),
        }
        if paper:
            corpus, data = CORPORA["conll2005"], DataFolder(options.get("data_dir"))
            files = {split: data.locate(corpus.files_of(split)[0], corpus) for split in ("train", "test")}
            options = {**options, **files}
        scores = {
            name: row
            for method in METHODS
            for name, row in api.srl(method=method, **options)["scores"].items()
        }
        figures = {
            (name, kind): Figure(figure, Measured(scores[name][kind]["f1"]))
            for name, row in published.items()
            for kind, figure in zip(("span", "iou", "token"), row, strict=True)
        }

        def above(*names: str) -> list[Evidence]:
            return [
                Evidence.positive(
                    f"{a} above {b}", Measured(scores[a]["span"]["f1"] - scores[b]["span"]["f1"])
                )
                for a, b in pairwise(names)
            ]

        ranked = list(published)
        claims = [
            Claim("By span, detector and classifier come first, then rules, then CoDL.", above(*ranked[1:4])),
            Claim("Bootstrapping from QA pairs improves on the seeds.", above(*ranked[3:])),
        ]
        where = "CoNLL-2005" if paper else "PropBank EWT, not the Penn Treebank"
        return Outcome(figures, claims, [f"This is on {where}. The spans' detector is the QA-SRL parser."])
