"""The tree parser of Dozat and Manning (2017), with a tagger on the same states."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from torch import Tensor
from torch.nn import functional

from quase_harness.data import Example
from quase_harness.encoding import Encoding
from quase_harness.nn.ragged import Ragged, on_device
from quase_tasks.shared.heads import HeadScorer
from quase_tasks.shared.layers import Classifier
from quase_tasks.shared.task import BiaffineSettings
from quase_tasks.syntax import TAG
from quase_tasks.syntax.eisner import best_trees


class TreeParser(HeadScorer):
    def __init__(self, width: int, labels: Sequence[str], settings: BiaffineSettings) -> None:
        super().__init__(width, [label for label in labels if not label.startswith(TAG)], settings)
        tags = [label.removeprefix(TAG) for label in labels if label.startswith(TAG)]
        self.tagger = Classifier(2 * settings.hidden, tags)

    def loss(self, encoding: Encoding, examples: Sequence[Example]) -> Tensor:
        dependents, heads, scores = self(encoding)
        trees = [example.target["trees"][0] for example in examples]
        edges = np.array(
            [(at, word, head + 1) for at, tree in enumerate(trees) for word, (head, _) in enumerate(tree)]
        ).T
        by_word = Ragged.from_padded(
            scores.masked_fill(~heads.mask()[:, None], -math.inf), dependents.lengths
        )
        relations = [relation for tree in trees for _, relation in tree]
        return (
            functional.cross_entropy(by_word.values, on_device(edges[2], scores.device))
            + self.classifier.loss(self.edge_features(dependents, heads, edges), relations)
            + self.tagger.loss(dependents.values, [tag for each in examples for tag in each.target["tags"]])
        )

    def predict(self, encoding: Encoding, examples: Sequence[Example]) -> list[dict[str, Any]]:
        dependents, heads, scores = self(encoding)
        parses = [
            best_trees(each[:words, : words + 1], example.given or 1)
            for each, words, example in zip(scores.cpu().numpy(), dependents.lengths, examples, strict=True)
        ]
        edges = sorted(
            {
                (at, word, head + 1)
                for at, trees in enumerate(parses)
                for tree in trees
                for word, head in enumerate(tree)
            }
        )
        named = self.classifier.decode(self.edge_features(dependents, heads, np.array(edges).T))
        relations, tags = dict(zip(edges, named, strict=True)), self.tagger.decode(dependents.values)
        return [
            {
                "tags": tags[start : start + len(trees[0])],
                "trees": [
                    [(head, relations[at, word, head + 1]) for word, head in enumerate(tree)]
                    for tree in trees
                ],
            }
            for at, (start, trees) in enumerate(zip(dependents.starts, parses, strict=True))
        ]
