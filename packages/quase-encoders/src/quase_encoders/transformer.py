"""A Hugging Face encoder, or a few blocks like its own, over ragged sequences."""

import copy
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from torch import Tensor, nn
from transformers import BertConfig, BertModel

from quase_encoders.packing import ATTENTION, PACKED_MODELS, Packing
from quase_harness.errors import RunError
from quase_harness.nn.dropout import Dropout
from quase_harness.nn.ragged import Ints, Ragged

Select = Callable[[Sequence[Tensor]], Tensor]
"""Makes one tensor of [pieces, ...] from each layer's [pieces, width]."""


def top_layer(states: Sequence[Tensor]) -> Tensor:
    return states[-1]


class Transformer(nn.Module):
    def __init__(self, model: Any) -> None:
        super().__init__()
        self.model = model
        self.packed = model.config.model_type in PACKED_MODELS and not getattr(
            model.config, "is_decoder", False
        )
        if self.packed:
            # Not `set_attn_implementation`, which in some releases ignores ModernBERT with only a warning.
            model.config._attn_implementation = ATTENTION
        # RoBERTa and its kin count positions from after the padding piece.
        padding = getattr(getattr(model, "embeddings", None), "padding_idx", None)
        self.first_position: int = 0 if padding is None else padding + 1
        for parent in list(model.modules()):
            for name, child in parent.named_children():
                if type(child) is nn.Dropout:
                    setattr(parent, name, Dropout(child.p))

    def forward(self, inputs: Mapping[str, Tensor], lengths: Ints, select: Select = top_layer) -> Tensor:
        """`inputs` are arguments of the model's forward pass, each [pieces, ...]."""
        if self.packed:
            packing = Packing(lengths, self.model.device)
            output = self.model(
                **{name: packing.pack(values) for name, values in inputs.items()},
                position_ids=packing.positions[None] + self.first_position,
                packing=packing,
                output_hidden_states=True,
            )
            if not packing.attended:  # the sequences would have seen each other
                raise RunError(
                    f"This release of transformers does not let {type(self.model).__name__} be packed."
                )
            return packing.unpack(select([state.squeeze(0) for state in _layers(output)])[None])

        ragged = {name: Ragged(values, lengths) for name, values in inputs.items()}
        fills = {"input_ids": self.model.config.pad_token_id or 0}
        output = self.model(
            **{name: each.padded(fills.get(name, 0)) for name, each in ragged.items()},
            attention_mask=next(iter(ragged.values())).mask().long(),
            output_hidden_states=True,
        )
        return select([Ragged.from_padded(state, lengths).values for state in _layers(output)])

    def set_dropout(self, rate: float) -> None:
        """Set every dropout that the architecture has."""
        for module in self.modules():
            if isinstance(module, nn.Dropout):
                module.p = rate


def _layers(output: Any) -> list[Tensor]:
    """Without the embeddings, and with any final normalisation on the last."""
    return [*output.hidden_states[1:-1], output.last_hidden_state]


class Blocks(Transformer):
    """Transformer blocks that read vectors instead of pieces."""

    def __init__(self, model: Any) -> None:
        model.embeddings, model.pooler = _Unchanged(), None
        super().__init__(model)

    @classmethod
    def new(cls, like: Any, count: int) -> "Blocks":
        """BERT blocks of the width of the model `like`, drawn from N(0, 0.02^2)."""
        width = like.config.hidden_size
        config = BertConfig(
            vocab_size=1,
            hidden_size=width,
            num_hidden_layers=count,
            num_attention_heads=like.config.num_attention_heads,
            intermediate_size=4 * width,
        )
        return cls(BertModel(config, add_pooling_layer=False))

    @classmethod
    def copied(cls, source: Any, count: int) -> "Blocks":
        """Copies of the top layers of `source`, or new blocks if its layers cannot stand alone."""
        config = source.config
        stacks = [
            name
            for name, module in source.named_modules()
            if isinstance(module, nn.ModuleList) and len(module) == config.num_hidden_layers >= count
        ]
        projected = getattr(config, "embedding_size", config.hidden_size) != config.hidden_size
        if len(stacks) != 1 or projected or not hasattr(source, "embeddings"):
            return cls.new(source, count)
        model = copy.deepcopy(source)
        del model.get_submodule(stacks[0])[:-count]
        return cls(model)

    def transform(self, vectors: Ragged, select: Select = top_layer) -> Ragged:
        return Ragged(self({"inputs_embeds": vectors.values}, vectors.lengths, select), vectors.lengths)


class _Unchanged(nn.Module):
    """Stands where the embeddings were."""

    def forward(self, *arguments: Any, **named: Any) -> Tensor:
        vectors: Tensor = named["inputs_embeds"] if "inputs_embeds" in named else arguments[1]
        return vectors
