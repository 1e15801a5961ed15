"""A Hugging Face encoder, or a few blocks like its own, over ragged sequences."""

import copy
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import torch
from torch import Tensor, nn
from transformers import AttentionInterface, BertConfig, BertModel

from quase_encoders.packing import Packing, with_filler
from quase_encoders.post_norm import blocks_of
from quase_harness.errors import RunError
from quase_harness.nn.dropout import Dropout
from quase_harness.nn.ragged import Ints, Ragged, rows_of

_ATTENTION = "quase_packed"

Inputs = Mapping[str, Tensor]
"""Arguments of the model's forward pass, each [pieces, ...]."""

Select = Callable[[Sequence[Tensor]], Tensor]
"""Makes one tensor of [pieces, ...] from each layer's [pieces, width]."""


def top_layer(states: Sequence[Tensor]) -> Tensor:
    return states[-1]


class Transformer(nn.Module):
    """Runs the model packed where its design is known, and otherwise padded."""

    def __init__(self, model: Any) -> None:
        super().__init__()
        self.model = model
        # RoBERTa and its kin count positions from after the padding piece.
        padding = getattr(getattr(model, "embeddings", None), "padding_idx", None)
        self.first_position: int = 0 if padding is None else padding + 1
        for parent in list(model.modules()):
            for name, child in parent.named_children():
                if type(child) is nn.Dropout:
                    setattr(parent, name, Dropout(child.p))
        self._blocks = [] if getattr(model.config, "is_decoder", False) else blocks_of(model)
        self.packed = bool(self._blocks) or model.config.model_type == "modernbert"
        if self.packed and not self._blocks:
            # Not `set_attn_implementation`, which in some releases ignores ModernBERT with only a warning.
            model.config._attn_implementation = _ATTENTION

    def forward(self, inputs: Inputs, lengths: Ints, select: Select = top_layer) -> Tensor:
        if self._blocks:
            return select(self._through_blocks(inputs, lengths))[: lengths.sum()].float()
        return select((self._packed if self.packed else self._padded)(inputs, lengths)).float()

    def top_rows(self, inputs: Inputs, lengths: Ints, rows: Ints) -> Tensor:
        """Some of the top layer's vectors, for less work than all."""
        if self._blocks:
            return self._through_blocks(inputs, lengths, with_filler(rows))[-1][: len(rows)].float()
        return rows_of(self(inputs, lengths), rows)

    def _arguments(self, inputs: Inputs, packing: Packing) -> dict[str, Tensor]:
        """The model sees one long row."""
        packed = {name: packing.pack(values)[None] for name, values in inputs.items()}
        return {**packed, "position_ids": packing.positions[None] + self.first_position}

    def _through_blocks(self, inputs: Inputs, lengths: Ints, kept: Ints | None = None) -> list[Tensor]:
        packing, kind = Packing(lengths, self.model.device), self.model.device.type
        states = self.model.embeddings(**self._arguments(inputs, packing)).squeeze(0)
        if hasattr(self.model, "embeddings_project"):  # ELECTRA's
            states = self.model.embeddings_project(states)
        layers = [states.to(torch.get_autocast_dtype(kind)) if torch.is_autocast_enabled(kind) else states]
        with torch.autocast(kind, enabled=False):
            for block in self._blocks:
                layers.append(block(layers[-1], packing, kept if block is self._blocks[-1] else None))
        return layers[1:]

    def _packed(self, inputs: Inputs, lengths: Ints) -> list[Tensor]:
        """The model's own forward pass, with `_attention` in it."""
        packing = Packing(lengths, self.model.device)
        output = self.model(**self._arguments(inputs, packing), packing=packing, output_hidden_states=True)
        if not packing.attended:  # the sequences would have seen each other
            raise RunError(
                f"This release of transformers does not let {type(self.model).__name__} be packed."
            )
        return [state[0, : packing.pieces] for state in _layers(output)]

    def _padded(self, inputs: Inputs, lengths: Ints) -> list[Tensor]:
        ragged = {name: Ragged(values, lengths) for name, values in inputs.items()}
        fills = {"input_ids": self.model.config.pad_token_id or 0}
        output = self.model(
            **{name: each.padded(fills.get(name, 0)) for name, each in ragged.items()},
            attention_mask=next(iter(ragged.values())).mask().long(),
            output_hidden_states=True,
        )
        return [Ragged.from_padded(state, lengths).values for state in _layers(output)]

    def set_dropout(self, rate: float) -> None:
        """Set every dropout that the architecture has."""
        for module in self.modules():
            if isinstance(module, nn.Dropout):
                module.p = rate


def _layers(output: Any) -> list[Tensor]:
    """Without the embeddings, and with any final normalisation on the last."""
    return [*output.hidden_states[1:-1], output.last_hidden_state]


def _attention(
    module: nn.Module,
    query: Tensor,
    key: Tensor,
    value: Tensor,
    attention_mask: Tensor | None,
    *,
    packing: Packing,
    dropout: float = 0.0,
    scaling: float | None = None,
    sliding_window: int | None = None,
    **_: Any,
) -> tuple[Tensor, None]:
    """[1, heads, rows, size] -> [1, rows, heads, size]"""
    with torch.autocast(value.device.type, enabled=False):
        states = torch.stack([each[0].transpose(0, 1).to(value.dtype) for each in (query, key, value)], dim=1)
        return packing.attend(states, dropout, scaling, sliding_window)[None], None


AttentionInterface.register(_ATTENTION, _attention)


class Blocks(Transformer):
    """Transformer blocks that read vectors instead of pieces."""

    def __init__(self, model: Any) -> None:
        model.embeddings, model.pooler = _Unchanged(), None
        super().__init__(model)

    @classmethod
    def new(cls, like: Any, count: int) -> Blocks:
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
    def copied(cls, source: Any, count: int) -> Blocks:
        """Copies of the top layers of `source`, or new blocks if its layers cannot stand alone."""
        if not (stack := cls.stack_of(source, count)):
            return cls.new(source, count)
        model = copy.deepcopy(source)
        del model.get_submodule(stack)[:-count]
        return cls(model)

    @staticmethod
    def stack_of(source: Any, count: int) -> str | None:
        """The name of its list of layers, if `count` of them can be copied out."""
        config = source.config
        stacks = [
            name
            for name, module in source.named_modules()
            if isinstance(module, nn.ModuleList) and len(module) == config.num_hidden_layers >= count
        ]
        projected = getattr(config, "embedding_size", config.hidden_size) != config.hidden_size
        return stacks[0] if len(stacks) == 1 and not projected and hasattr(source, "embeddings") else None

    def transform(self, vectors: Ragged, select: Select = top_layer) -> Ragged:
        return Ragged(self({"inputs_embeds": vectors.values}, vectors.lengths, select), vectors.lengths)


class _Unchanged(nn.Module):
    """Stands where the embeddings were."""

    def forward(self, *arguments: Any, **named: Any) -> Tensor:
        vectors: Tensor = named["inputs_embeds"] if "inputs_embeds" in named else arguments[1]
        return vectors
