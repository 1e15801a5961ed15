"""Registers `bert`, `s-quase` and `p-quase`. Torch is imported only when a model is needed."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from quase_encoders import recipes
from quase_harness import hookimpl
from quase_harness.plugins import Encoder, QAEncoder

if TYPE_CHECKING:
    from quase_encoders.backbone import Backbone
    from quase_encoders.bert import Bert
    from quase_encoders.qa_model import QAModel
    from quase_harness.checkpoint import Checkpoint
    from quase_harness.data import Context
    from quase_harness.runtime import Runtime
    from quase_harness.training import TrainingReport


class OnBackbone[M: Bert](Encoder[M]):
    """Stored with the backbone's weights, so that the folder needs nothing else."""

    in_default_matrix = True

    @abstractmethod
    def around(self, backbone: Backbone, settings: Any) -> M: ...

    def build(self, backbone: Checkpoint | Path, settings: Any) -> M:
        from quase_encoders.backbone import Backbone

        return self.around(Backbone.load(backbone), settings)

    def save(self, model: M, folder: Path) -> None:
        model.save(folder)

    def load(self, folder: Path, backbone: Checkpoint, settings: Any) -> M:
        model = self.build(folder, settings)
        model.load_added_weights(folder)
        return model


class BertEncoder(OnBackbone["Bert"]):
    name = "bert"
    description = "The backbone as it is, with no QA data"

    def around(self, backbone: Backbone, settings: Any) -> Bert:
        from quase_encoders.bert import Bert

        return Bert(backbone)


class QuASEEncoder(OnBackbone["QAModel"], QAEncoder["QAModel"]):
    by_recipe: Mapping[str, recipes.PretrainSettings]
    paragraphs: Mapping[str, Mapping[str, Any]]

    def settings(self, recipe: str, sample: bool) -> recipes.PretrainSettings:
        return self.by_recipe[recipe].changed(recipes.SAMPLE if sample else {})

    def for_paragraphs(self, recipe: str) -> Mapping[str, Any]:
        return self.paragraphs.get(recipe, {})

    def pretrain(
        self, model: QAModel, contexts: Iterable[Context], settings: Any, runtime: Runtime
    ) -> TrainingReport:
        from quase_encoders.pretraining import pretrain

        return pretrain(model, contexts, settings, runtime)

    def answer(self, model: QAModel, contexts: Sequence[Context], settings: Any) -> list[str]:
        from quase_encoders.pretraining import answer

        return answer(model, contexts, settings)


class SQuASEEncoder(QuASEEncoder):
    name = "s-quase"
    description = "Encodes a sentence without seeing the question; for single-sentence tasks"
    by_recipe, paragraphs = recipes.S_QUASE, recipes.S_QUASE_PARAGRAPHS

    def words_per_pair(self, context_words: float, settings: Any) -> float:
        # A context is read once for several questions, and again by a few interaction blocks for each.
        return 12 + 0.5 * context_words

    def around(self, backbone: Backbone, settings: Any) -> QAModel:
        from quase_encoders.s_quase import SQuASE

        return SQuASE(backbone, settings)


class PQuASEEncoder(QuASEEncoder):
    name = "p-quase"
    description = "Encodes question and context together; for tasks on pairs"
    by_recipe, paragraphs = recipes.P_QUASE, recipes.P_QUASE_PARAGRAPHS
    suits_pairs = True

    def around(self, backbone: Backbone, settings: Any) -> QAModel:
        from quase_encoders.p_quase import PQuASE

        return PQuASE(backbone)


@hookimpl
def register_encoders() -> list[Encoder[Any]]:
    return [BertEncoder(), SQuASEEncoder(), PQuASEEncoder()]
