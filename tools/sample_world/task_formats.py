"""The tasks' files."""

from collections.abc import Iterable, Iterator

from quase_tasks.ner.tags import to_bio
from sample_world.world import Document, documents, numbered


def task_files() -> dict[str, Iterable[str]]:
    writers = {
        "ner/sample/{}.conll": _ner,
        "srl/sample/{}.gold_conll": _conll2012,
        "te/sample/{}.tsv": _pairs,
    }
    return {
        name.format(split): write(documents(split))
        for name, write in writers.items()
        for split in ("train", "dev", "test")
    }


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
    pairs = ((sentence, *each) for _, sentence in numbered(part) for each in sentence.hypotheses)
    for number, (sentence, hypothesis, label) in enumerate(pairs):
        if number % 2:  # enough to learn from, at half the time
            yield f"{' '.join(sentence.words)}\t{hypothesis}\t{label.upper()}"
