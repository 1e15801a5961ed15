"""PENMAN graphs whose concepts are aligned to tokens, as in `concept~e.7`."""

from itertools import groupby
from pathlib import Path

from quase_harness.data import Changed, Counted, Example
from quase_harness.lines import read_lines
from quase_harness.records import Form, read_each
from quase_tasks.shared.layouts import Label, Span, Tokens, checked_span
from quase_tasks.shared.task import Read


def read_penman(path: Path) -> Read:
    groups = groupby(read_lines(path), lambda each: bool(each[1].strip()))
    blocks = (list(lines) for filled, lines in groups if filled)
    texts = (
        (block[0][0], "\n".join(line for _, line in block))
        for block in blocks
        if any(not line.startswith("#") for _, line in block)
    )
    return read_each(path, texts, _graph)


def _graph(text: str) -> Read:
    """The edges between nodes whose concepts are both aligned. `:ARG0-of` is `:ARG0` turned round."""
    import penman
    from penman.surface import alignments

    try:
        graph = penman.decode(text)
    except penman.DecodeError as error:
        raise ValueError(f"this is not a PENMAN graph: {error.message}") from None
    if not (words := graph.metadata.get("tok", graph.metadata.get("snt", "")).split()):
        raise ValueError("the graph has no line `# ::tok` with its tokens")
    spans: dict[str, Span] = {}
    for (variable, role, _), marker in alignments(graph).items():
        if role == ":instance":
            first, *_ = tokens = sorted(set(marker.indices))
            adjacent = sum(token - rank == first for rank, token in enumerate(tokens))
            yield from [Changed("an alignment with gaps was cut to its first run")] * (adjacent < len(tokens))
            spans[variable] = checked_span(first, first + adjacent, len(words))
    edges = [edge for edge in graph.edges() if edge.source in spans and edge.target in spans]
    yield from (
        Counted("nodes", len(graph.instances())),
        Counted("aligned nodes", len(spans)),
        Counted("edges", len(graph.edges())),
    )
    given = [(spans[edge.source], spans[edge.target]) for edge in edges]
    document = graph.metadata.get("id", "").rpartition(".")[0]
    yield Example([words], [edge.role for edge in edges], given, document)


class Ends(Form):
    source: Span
    target: Span


class Edge(Ends):
    label: Label


class Pairs(Tokens):
    edges: list[Ends]

    def read(self) -> Read:
        given = [(self.span(*edge.source), self.span(*edge.target)) for edge in self.edges]
        return [Example([self.tokens], given=given, document=self.document)]


class Edges(Tokens):
    edges: list[Edge]

    def read(self) -> Read:
        given = [(self.span(*edge.source), self.span(*edge.target)) for edge in self.edges]
        return [Example([self.tokens], [edge.label for edge in self.edges], given, self.document)]
