"""Each command's document, for a person at a terminal."""

from collections.abc import Mapping

from quase_harness.cli import display
from quase_harness.cli.terminal import Document, cell, grid, line, notes

_EXAMPLES = 5


def stats(document: Document) -> None:
    outside = document["outside_template"]
    _facts({**document, "outside_template": len(outside)})
    for each in outside[:_EXAMPLES]:
        line(
            f"  {each['question']} ({each['sentence']}): {'; '.join(dict.fromkeys(each['causes'].values()))}"
        )
    if len(outside) > _EXAMPLES:
        line("  --json lists them all.", "dim")


def agreement(document: Document) -> None:
    _facts(document, "curve")
    grid("annotators", {str(row.pop("annotators")): row for row in map(dict, document["curve"])})


def parse(document: Document) -> None:
    if "output" in document:
        display.predict(document)
    for sentence in document.get("predictions", ()):
        tokens = sentence["sentenceTokens"]
        line(" ".join(tokens), "bold")
        for verb in sentence["verbEntries"].values():
            line(f"  {tokens[verb['verbIndex']]}", "cyan")
            for question, label in verb["questionLabels"].items():
                spans = label["answerJudgments"][0]["spans"]
                line(f"    {question}  {' / '.join(' '.join(tokens[start:end]) for start, end in spans)}")


def generate(document: Document) -> None:
    for each in document["generated"][:_EXAMPLES]:
        line(" ".join(each["questions"]), "dim")
    _facts(document, "generated")
    notes(document)


def answer(document: Document) -> None:
    _facts(document)
    notes(document)


def propbank(document: Document) -> None:
    line(f"On {document['predicates']:,} predicates", "bold")
    grid("agreement", document["agreement"])
    grid("role", document["wh_by_role"])
    if bound := document["upper_bound"]:
        _f1({"upper bound": bound})
    notes(document)


def srl(document: Document) -> None:
    _facts(document, "scores")
    _f1(document["scores"])
    notes(document)


def _f1(scores: Mapping[str, Document]) -> None:
    grid("F1", {name: {measure: row["f1"] for measure, row in each.items()} for name, each in scores.items()})


def _facts(document: Document, *but: str) -> None:
    for name, value in document.items():
        if name not in ("notes", *but):
            line(f"{name.replace('_', ' ')}: {cell(value)}")
