"""What pre-training asks of a QuASE encoder."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from operator import itemgetter

from quase_encoders.alignment import Row
from quase_encoders.backbone import Backbone
from quase_encoders.bert import Bert
from quase_harness.nn.answer_span import AnswerSpanHead
from quase_harness.nn.ragged import Ints, Ragged


@dataclass(frozen=True, eq=False, slots=True)
class Passage:
    """A context, or one window of a long one."""

    ids: Ints
    start: int
    """Its first piece within the context."""


@dataclass(frozen=True, slots=True)
class Pair:
    question: Ints
    passage: Passage
    """Pairs that share this object share its encoding, where the architecture allows."""
    answer: tuple[int, int] = (0, 0)
    """Its first and last piece within the passage."""


def numbered(pairs: Sequence[Pair]) -> tuple[list[Passage], list[int]]:
    """The distinct passages, and each pair's place among them."""
    numbers: dict[Passage, int] = {}
    owners = [numbers.setdefault(pair.passage, len(numbers)) for pair in pairs]
    return list(numbers), owners


class QAModel(Bert):
    asked_layer = -1
    """The layer of the backbone that answers are found from."""

    def __init__(self, backbone: Backbone, head_width: int | None = None) -> None:
        super().__init__(backbone)
        self.head = AnswerSpanHead(head_width or backbone.width)

    @abstractmethod
    def room(self, question: int, limit: int) -> int:
        """How many pieces of context go with a question of that many, in rows of `limit`."""

    @abstractmethod
    def rows(self, pairs: Sequence[Pair]) -> list[Row]:
        """What the backbone reads."""

    @abstractmethod
    def interact(self, pairs: Sequence[Pair], rows: Sequence[Row], states: Ragged) -> Ragged:
        """From the `states` of `rows`, those of `ask`."""

    def states(self, rows: Sequence[Row]) -> Ragged:
        return self.backbone.read(rows, itemgetter(self.asked_layer))

    def ask(self, pairs: Sequence[Pair], states: Callable[[Sequence[Row]], Ragged] | None = None) -> Ragged:
        """The vectors that the head reads: one for each piece of each pair's passage."""
        rows = self.rows(pairs)
        return self.interact(pairs, rows, (states or self.states)(rows))
