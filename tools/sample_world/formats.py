"""The world in the publishers' formats, so that `--sample` goes through the real readers."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from quase_harness.leaks import HeldOutText
from quase_tasks.ner.tags import to_bio
from sample_world.world import Document, Sentence, documents

PACKAGES = Path(__file__).parents[2] / "packages"
_SOURCES = PACKAGES / "qasrl-core/src/qasrl_core/sample"
_TASKS = PACKAGES / "task-plugins/src/quase_tasks"


def sample_files() -> dict[Path, str]:
    qa = {split: documents(f"qa-{split}") for split in ("train", "dev")}
    files = {_SOURCES / "qamr" / f"{split}.tsv": _qamr(part) for split, part in qa.items()}
    sentences = _numbered([*qa["train"], *qa["dev"]])
    files[_SOURCES / "qamr/wiki-sentences.tsv"] = (
        f"{key}\t{' '.join(each.words)}" for key, each in sentences
    )
    for split in ("train", "dev", "test"):
        part = documents(split)
        files[_TASKS / f"ner/sample/{split}.conll"] = _ner(part)
        files[_TASKS / f"srl/sample/{split}.gold_conll"] = _conll2012(part)
        files[_TASKS / f"te/sample/{split}.tsv"] = _pairs(part)
    return {path: "".join(f"{line}\n" for line in lines) for path, lines in files.items()}


def _numbered(part: Iterable[Document]) -> Iterator[tuple[str, Sentence]]:
    for document in part:
        for number, sentence in enumerate(document.sentences):
            yield f"sample:{document.name}:0:{number}", sentence


def _qamr(part: Iterable[Document]) -> Iterator[str]:
    # A sentence that by chance is also a task's would be left out for that task alone, at the cost
    # of a pre-training run of its own.
    held_out = HeldOutText(
        text
        for _, sentence in _numbered([*documents("dev"), *documents("test")])
        for text in (" ".join(sentence.words), *(hypothesis for hypothesis, _ in sentence.hypotheses))
    )
    for key, sentence in _numbered(part):
        if " ".join(sentence.words) in held_out:
            continue
        target = sentence.frames[0].predicate
        for number, (question, span) in enumerate(sentence.questions):
            answer = " ".join(map(str, range(*span)))
            yield f"{key}\t{target}\t0\t{number}\t{target}\t{question}\t{answer}\t1:{answer}\t2:{answer}"


def _ner(part: Iterable[Document]) -> Iterator[str]:
    for document in part:
        yield "-DOCSTART-\tO\n"
        for sentence in document.sentences:
            tags = to_bio(sentence.entities, len(sentence.words))
            yield from map("\t".join, zip(sentence.words, tags, strict=True))
            yield ""


def _conll2012(part: Iterable[Document]) -> Iterator[str]:
    for document in part:
        yield f"#begin document ({document.name}); part 000"
        for sentence in document.sentences:
            predicates = {frame.predicate for frame in sentence.frames}
            for at, (word, pos, lemma) in enumerate(
                zip(sentence.words, sentence.pos, sentence.lemmas, strict=True)
            ):
                roles = " ".join(_bracket(frame.roles, at) for frame in sentence.frames)
                frameset = f"{lemma} 01" if at in predicates else "- -"
                yield f"{document.name} 0 {at} {word} {pos} * {frameset} - - * {roles} -"
            yield ""
        yield "#end document"


def _bracket(spans: list[tuple[int, int, str]], word: int) -> str:
    opening = "".join(f"({label}" for start, _, label in spans if start == word)
    return f"{opening}*{')' * sum(end == word + 1 for _, end, _ in spans)}"


def _pairs(part: Iterable[Document]) -> Iterator[str]:
    yield "sentence_A\tsentence_B\tentailment_judgment"
    pairs = ((sentence, *each) for _, sentence in _numbered(part) for each in sentence.hypotheses)
    for number, (sentence, hypothesis, label) in enumerate(pairs):
        if number % 2:  # enough to learn from, at half the time
            yield f"{' '.join(sentence.words)}\t{hypothesis}\t{label.upper()}"
