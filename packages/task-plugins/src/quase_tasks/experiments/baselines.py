"""QA-SRL's Tables 9 and 11: the two baselines."""

from collections.abc import Callable
from typing import Any

from quase_harness.experiments.outcome import Claim, Evidence, Figure, Measured, Outcome
from quase_tasks.experiments.base import Options, WithParsers, file_of

_DOMAINS = ("newswire", "Wikipedia")
_ON_DEV = "This is Wikipedia's dev split. The paper scores the test splits, as --paper does."
_TREES = "The trees are from the task `syntax`, not from the Stanford parser."


def _by_domain(command: Callable[..., dict[str, Any]], options: Options, *, paper: bool) -> dict[str, Any]:
    if not paper:
        return {"Wikipedia": command(**options)}
    return {
        domain: command(**{split: file_of(domain, split, options) for split in ("train", "test")}, **options)
        for domain in _DOMAINS
    }


def _figures(
    published: dict[str, tuple[float, float]], measured: dict[str, Any]
) -> dict[tuple[str, str], Figure]:
    """`measured` goes by domain, and then by row."""
    return {
        (row, domain): Figure(figure, Measured(measured[domain][row]) if domain in measured else None)
        for row, figures in published.items()
        for domain, figure in zip(_DOMAINS, figures, strict=True)
    }


class QuestionGeneration(WithParsers):
    name = "qasrl-table-9"
    description = "Question generation"
    parsers = ("syntax",)

    def measure(self, options: Options, *, paper: bool) -> Outcome:
        from quase_tasks.qasrl_tools import api

        published = {
            "precision at 1": (66.0, 72.0),
            "precision at 3": (51.3, 53.3),
            "precision at 5": (38.4, 40.0),
        }
        measured = {
            domain: {f"precision at {k}": figure for k, figure in each["precision_at"].items()}
            for domain, each in _by_domain(api.generate, options, paper=paper).items()
        }
        first = [
            Evidence.positive(f"precision at 1 above 50: {domain}", Measured(each["precision at 1"] - 50))
            for domain, each in measured.items()
        ]
        claims = [
            Claim("For most verbs, the first question asks for a role that the sentence has.", first),
            Claim("The questions are grammatical.", []),
        ]
        note = (
            "The published figures are the shares of questions that people judged answerable. The measured "
            "ones are automatic: the shares of predicted roles that an annotated question asks for."
        )
        return Outcome(_figures(published, measured), claims, [note, _TREES, *[_ON_DEV] * (not paper)])


class AnswerIdentification(WithParsers):
    name = "qasrl-table-11"
    description = "Answer identification"
    parsers = ("syntax",)

    def measure(self, options: Options, *, paper: bool) -> Outcome:
        from quase_tasks.qasrl_tools import api

        published = {"classifier": (78.7, 82.3), "random child": (26.3, 26.9)}
        measured = {
            domain: {name.replace("_", " "): figure for name, figure in each["accuracy"].items()}
            for domain, each in _by_domain(api.answer, options, paper=paper).items()
        }
        evidence = [
            Evidence.positive(domain, Measured(each["classifier"] - each["random child"]))
            for domain, each in measured.items()
        ]
        claims = [Claim("The classifier beats a random child of the verb.", evidence)]
        return Outcome(_figures(published, measured), claims, [_TREES, *[_ON_DEV] * (not paper)])
