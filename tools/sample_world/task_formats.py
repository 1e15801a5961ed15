"""The tasks' files."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from quase_harness.data import Example
from quase_tasks.coref.formats import write_document
from quase_tasks.ner.tags import to_bio
from quase_tasks.re.formats import write_semeval
from quase_tasks.sdp.formats import write_conllu
from quase_tasks.syntax.formats import write_tree
from sample_world.source_formats import bank, squad_json
from sample_world.world import Document, Sentence, documents, numbered


def task_files() -> dict[str, Iterable[str]]:
    writers = {
        "ner/sample/{}.conll": _ner,
        "srl/sample/{}.gold_conll": _conll2012,
        "sdp/sample/{}.conllu": _graphs,
        "re/sample/{}.txt": _relations,
        "coref/sample/{}.gold_conll": _coreference,
        "te/sample/{}.tsv": _pairs,
        "mrc/sample/{}.json": _questions,
        "amr_probe/sample/{}.txt": _amr,
        "qasrl/sample/{}.jsonl": bank,
        "syntax/sample/{}.conllu": _trees,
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


def _graphs(part: Iterable[Document]) -> Iterator[str]:
    for document in part:
        yield f"# newdoc id = {document.name}"
        yield from (
            write_conllu(each.words, each.graph, number) for number, each in enumerate(document.sentences, 1)
        )


def _trees(part: Iterable[Document]) -> Iterator[str]:
    for document in part:
        yield f"# newdoc id = {document.name}"
        for number, each in enumerate(document.sentences, 1):
            yield write_tree(each.words, each.pos, each.tree, number)


def _relations(part: Iterable[Document]) -> Iterator[str]:
    related = ((sentence, *each) for _, sentence in numbered(part) for each in sentence.relations)
    for number, (sentence, first, second, label) in enumerate(related, 1):
        if first > second:  # e1 comes first in the text, so a passive turns the direction round
            first, second, label = second, first, label.translate(str.maketrans("12", "21"))
        yield write_semeval(Example([sentence.words], label, [first, second]), number)


def _coreference(part: Iterable[Document]) -> Iterator[str]:
    for document in part:
        words: list[str] = []
        mentions = defaultdict(list)
        for sentence in document.sentences:
            for start, end, thing in sentence.mentions:
                mentions[thing].append((len(words) + start, len(words) + end))
            words += sentence.words
        clusters = [cluster for cluster in mentions.values() if len(cluster) > 1]
        yield write_document(
            Example([words], clusters, [len(each.words) for each in document.sentences]), document.name
        )


def _questions(part: Iterable[Document]) -> list[str]:
    return squad_json([replace(document, sentences=document.sentences[:2]) for document in part])


def _amr(part: Iterable[Document]) -> Iterator[str]:
    """Each event hangs from one unaligned root."""
    for document in part:
        for number, sentence in enumerate(document.sentences):
            defined: set[int] = set()
            nodes = (_node(sentence, frame.predicate, defined) for frame in sentence.frames)
            events = "".join(f"\n  :op{at} {node}" for at, node in enumerate(nodes, 1))
            yield f"# ::id {document.name}.{number}\n# ::tok {sentence.text}\n(a / and{events})\n"


def _node(sentence: Sentence, word: int, defined: set[int]) -> str:
    if word in defined:
        return f"w{word}"
    defined.add(word)
    edges = (f" {role} {_node(sentence, end, defined)}" for start, role, end in sentence.amr if start == word)
    return f"(w{word} / {sentence.lemmas[word].lower()}~e.{word}{''.join(edges)})"
