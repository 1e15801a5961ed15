"""Table 8: questions on relations that SRL and AMR leave out. They are from QA-SRL and QAMR."""

from collections.abc import Mapping, Sequence
from typing import Any

import quase_harness
from quase_harness.answers import AnswerF1
from quase_harness.experiments.outcome import Claim, Evidence, Figure, Outcome
from quase_harness.plugins import Experiment

_EXAMPLES = [
    (
        "Mr. Agnew was vice president of the U.S. from 1969 until he resigned in 1973.",
        "What did someone resign from?",
        "vice president of the U.S.",
    ),
    (
        "This year, Mr. Wathen says the firm will be able to service debt and still turn a modest profit.",
        "When will something be serviced?",
        "this year",
    ),
    (
        'Mahlunga has said he did nothing wrong and Judge Horn said he "failed to express genuine remorse".',
        "Who doubted his remorse was genuine?",
        "Judge Horn",
    ),
    (
        "Volunteers are presently renovating the former post office in the town of Edwards, Mississippi, "
        "United States for the doctor to have an office.",
        "What country are the volunteers renovating in?",
        "United States",
    ),
]
_RIGHT_FROM = 50  # F1, which forgives a boundary


class HardQuestions(Experiment):
    name = "quase-table-8"
    description = "Questions on inferred relations and implicit arguments, put to p-QuASE"

    def cells(self, *, paper: bool) -> list[dict[str, Any]]:
        return [{"source": "qamr", "encoder": "p-quase", "backbone": "bert-base-uncased", "recipe": "paper"}]

    def judge(
        self, results: Sequence[Mapping[str, Any]], options: Mapping[str, Any], *, paper: bool
    ) -> Outcome:
        figures, evidence, metric = {}, [], AnswerF1()
        for text, question, published in _EXAMPLES:
            answer = None
            if model := results[0].get("model"):
                asked = quase_harness.predict(
                    model, text=text, question=question, device=options.get("device", "auto")
                )
                answer = asked["predictions"][0]["answer"]
                right = metric.score(metric.total([[published]], [answer])) > _RIGHT_FROM
                evidence.append(Evidence.of(question, agrees=right))
            figures[question, "answer"] = Figure(published, answer)
        note = f"An answer counts as right if its F1 is above {_RIGHT_FROM}."
        return Outcome(figures, [Claim("p-QuASE answers them all.", evidence)], [note])
