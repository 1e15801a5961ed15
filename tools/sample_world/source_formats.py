"""The QA sources' files. Each source has its own documents, so that a union holds more than its parts."""

import csv
import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from io import StringIO
from typing import Any

from quase_harness.leaks import HeldOutText
from sample_world import lexicon
from sample_world.questions import render
from sample_world.world import Document, documents, numbered

Part = Sequence[Document]


def source_files() -> dict[str, Iterable[str]]:
    # A sentence that by chance is also a task's would be left out for that task alone, at the cost
    # of a pre-training run of its own.
    held_out = HeldOutText(
        text
        for _, sentence in numbered([*documents("dev"), *documents("test")])
        for text in (sentence.text, *(hypothesis for hypothesis, _ in sentence.hypotheses))
    )

    def clean(name: str) -> list[Document]:
        return [
            replace(document, sentences=[each for each in document.sentences if each.text not in held_out])
            for document in documents(name)
        ]

    qamr = {split: documents(f"qa-{split}") for split in ("train", "dev")}
    squad, trivia, gold = clean("squad"), clean("triviaqa"), clean("qasrl-gs")
    return {
        **{f"qamr/{split}.tsv": _qamr(part, held_out) for split, part in qamr.items()},
        "qamr/wiki-sentences.tsv": (
            f"{key}\t{each.text}" for key, each in numbered(qamr["train"] + qamr["dev"])
        ),
        "large-qasrl/train.jsonl": bank(clean("large-qasrl")),
        "qasrl-2015/train.qa": _qasrl_2015(clean("qasrl-2015")),
        "qasrl-gs/train.gold.csv": _gold(gold),
        "qasrl-gs/train.full.csv": _csv(
            [("qasrl_id", "tokens"), *((key, each.text) for key, each in numbered(gold))]
        ),
        "qanom/train.csv": _qanom(clean("qanom")),
        "qa-re/train.tsv": _qa_re(clean("qa-re")),
        "squad/train.json": squad_json(squad[:-2]),
        "squad/dev.json": squad_json(squad[-2:]),
        "newsqa/combined.json": _newsqa(clean("newsqa")),
        "triviaqa/qa/wikipedia-train.json": _triviaqa(trivia[:-2]),
        "triviaqa/qa/wikipedia-dev.json": _triviaqa(trivia[-2:]),
        **{f"triviaqa/evidence/wikipedia/{page.name}.txt": [page.text] for page in trivia},
        "custom/train.csv": _custom(clean("custom")),
    }


def _csv(rows: Iterable[Sequence[object]]) -> list[str]:
    csv.writer(text := StringIO()).writerows(rows)
    return text.getvalue().splitlines()


def _wrapped(key: str, records: Iterable[Any]) -> list[str]:
    return [f'{{"{key}": [', ",\n".join(map(json.dumps, records)), "]}"]


def _qamr(part: Part, held_out: HeldOutText) -> Iterator[str]:
    for key, sentence in numbered(part):
        target = sentence.frames[0].predicate
        for number, (question, span) in enumerate(() if sentence.text in held_out else sentence.questions):
            answer = " ".join(map(str, range(*span)))
            yield f"{key}\t{target}\t0\t{number}\t{target}\t{question}\t{answer}\t1:{answer}\t2:{answer}"


def bank(part: Part) -> Iterator[str]:
    for key, sentence in numbered(part):
        verbs = {
            frame.predicate: {
                "verbIndex": frame.predicate,
                "questionLabels": {
                    render(slots): {
                        "questionString": render(slots),
                        "answerJudgments": [{"isValid": True, "spans": [span]}],
                    }
                    for slots, span in frame.qasrl
                },
            }
            for frame in sentence.frames
        }
        yield json.dumps({"sentenceId": key, "sentenceTokens": sentence.words, "verbEntries": verbs})


def _qasrl_2015(part: Part) -> Iterator[str]:
    for key, sentence in numbered(part):
        yield f"{key}\t{len(sentence.frames)}\n{sentence.text}"
        for frame in sentence.frames:
            yield f"{frame.predicate}\t{sentence.words[frame.predicate]}\t{len(frame.qasrl)}"
            yield from ("\t".join([*slots, "?", sentence.phrase(span)]) for slots, span in frame.qasrl)
        yield ""


def _gold(part: Part) -> list[str]:
    rows = (
        (key, frame.predicate, render(slots), f"{start}:{end}")
        for key, sentence in numbered(part)
        for frame in sentence.frames
        for slots, (start, end) in frame.qasrl
    )
    return _csv([("qasrl_id", "verb_idx", "question", "answer_range"), *rows])


def _qanom(part: Part) -> list[str]:
    """An event becomes the subject: `The sale of X by Y was announced .`"""
    rows: list[Sequence[object]] = [("qasrl_id", "target_idx", "question", "answer_range", "sentence")]
    for key, sentence in numbered(part):
        for frame in sentence.frames:
            if not (noun := lexicon.NOMINALS.get(sentence.lemmas[frame.predicate])):
                continue
            words, asked = ["The", noun], []
            for slots, (start, end) in sorted(frame.qasrl, key=lambda each: each[0][4] != "_"):
                outer = next(first for first, last, _ in frame.roles if first <= start and last == end)
                words += (
                    ["by"] if slots[2] == "_" else ["of"] if slots[4] == "_" else sentence.words[outer:start]
                )
                asked.append((render(slots), f"{len(words)}:{len(words) + end - start}"))
                words += sentence.words[start:end]
            rows += [
                (f"{key}-{frame.predicate}", 1, *each, " ".join([*words, "was announced ."]))
                for each in asked
            ]
    return _csv(rows)


def _qa_re(part: Part) -> Iterator[str]:
    for _, sentence in numbered(part):
        for *row, span in sentence.relation_questions:
            yield "\t".join([*row, sentence.text, *([sentence.phrase(span)] if span else [])])


def squad_json(part: Part) -> list[str]:
    def article(document: Document) -> dict[str, Any]:
        qas = [
            {"id": f"{document.name}-{number}", "question": question, "answers": [answer]}
            for number, (question, start, end) in enumerate(list(document.questions())[::2])
            for answer in [{"text": document.text[start:end], "answer_start": start}]
        ]
        return {"title": document.name, "paragraphs": [{"context": document.text, "qas": qas}]}

    return _wrapped("data", map(article, part))


def _newsqa(part: Part) -> list[str]:
    def story(number: int, document: Document) -> dict[str, Any]:
        asked = [{"q": q, "consensus": {"s": start, "e": end + 1}} for q, start, end in document.questions()]
        questions = [*asked[::2], {"q": "Who won the election?", "consensus": {"noAnswer": True}}]
        split = "train" if number > 1 else "dev"
        return {"storyId": document.name, "type": split, "text": document.text, "questions": questions}

    return _wrapped("data", (story(*each) for each in enumerate(part)))


def _triviaqa(part: Part) -> list[str]:
    items = (
        {
            "QuestionId": f"{page.name}-{number}",
            "Question": question,
            "Answer": {"Value": page.text[start:end], "Aliases": []},
            "EntityPages": [{"Filename": f"{page.name}.txt"}],
        }
        for page in part
        for number, (question, start, end) in enumerate(page.questions())
    )
    return _wrapped("Data", items)


def _custom(part: Part) -> list[str]:
    rows = (
        (document.name, sentence.text, question, sentence.phrase(span))
        for document in part
        for sentence in document.sentences
        for question, span in sentence.questions
    )
    return _csv([("document", "context", "question", "answer"), *rows])
