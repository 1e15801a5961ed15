"""A pre-trained Hugging Face encoder with its tokenizer."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, Self

import numpy as np
import torch
from torch import Tensor
from torch.utils.checkpoint import checkpoint
from transformers import AutoModel, AutoTokenizer
from transformers.utils import logging

from quase_encoders.alignment import Aligner, Row
from quase_encoders.transformer import Select, Transformer, top_layer
from quase_encoders.windows import lay_out
from quase_harness import batching
from quase_harness.checkpoint import Checkpoint
from quase_harness.data import Input
from quase_harness.encoding import Encoding
from quase_harness.errors import UsageError
from quase_harness.nn.ragged import Ragged, on_device, rows_of, starts_of

PIECES_PER_PASS = 4096  # bounds the memory that a long document takes
_USUAL_LIMIT = 512


class Backbone(Transformer):
    def __init__(self, model: Any, tokenizer: Any) -> None:
        super().__init__(model)
        self.tokenizer, self.aligner = tokenizer, Aligner(tokenizer)
        self.width: int = model.config.hidden_size
        self.takes_types: bool = getattr(model.config, "type_vocab_size", 0) > 1
        positions = getattr(model.config, "max_position_embeddings", 0)
        self.limit: int = min(
            tokenizer.model_max_length, positions - self.first_position if positions > 0 else _USUAL_LIMIT
        )
        """The most pieces in one row."""

    @classmethod
    def load(cls, source: Checkpoint | Path) -> Self:
        name, revision = (
            (source.name, source.revision) if isinstance(source, Checkpoint) else (str(source), None)
        )
        try:
            with _quiet():
                tokenizer = AutoTokenizer.from_pretrained(name, revision=revision, trust_remote_code=False)
                model, loading = AutoModel.from_pretrained(
                    name,
                    revision=revision,
                    dtype=torch.float32,
                    output_loading_info=True,
                    trust_remote_code=False,
                    use_kernels=False,  # which would be code from the Hub too
                )
        except Exception as error:
            raise UsageError(f"The backbone '{name}' cannot be loaded: {error}") from error
        if model.config.is_encoder_decoder:
            raise UsageError(
                f"The backbone '{name}' is an encoder-decoder model; choose an encoder such as BERT."
            )
        if missing := sorted(key for key in loading["missing_keys"] if "pooler" not in key):
            raise UsageError(
                f"The backbone '{name}' lacks {len(missing)} of its weights, such as {missing[0]}."
            )
        if len(tokenizer) <= len(tokenizer.all_special_ids):  # what transformers makes of no files at all
            raise UsageError(f"The backbone '{name}' has no tokenizer files.")
        return cls(model, tokenizer)

    def save(self, folder: Path) -> None:
        """In Hugging Face's layout, so that the folder serves as a backbone itself."""
        with _quiet():
            self.model.save_pretrained(folder)
            self.tokenizer.save_pretrained(folder)

    def read(self, rows: Sequence[Row], select: Select = top_layer) -> Ragged:
        """Vectors for rows that fit the limit."""
        inputs = {"input_ids": np.concatenate([row.ids for row in rows])}
        if self.takes_types:
            inputs["token_type_ids"] = np.concatenate([row.types for row in rows])
        lengths = np.array([len(row.ids) for row in rows])
        tensors = {name: on_device(values, self.model.device) for name, values in inputs.items()}
        return Ragged(self(tensors, lengths, select), lengths)

    def encode(
        self, inputs: Sequence[Input], read: Callable[[Sequence[Row]], Tensor], *, apart: bool = False
    ) -> Encoding:
        """Encode inputs of any length; `read` gives the vectors of rows that fit."""
        pieces = iter(self.aligner.split([text for texts in inputs for text in texts]))
        laid = [
            lay_out(list(islice(pieces, len(texts))), self.aligner, self.limit, apart=apart)
            for texts in inputs
        ]
        rows = [row for each in laid for row in each.rows]
        passes = batching.fill(range(len(rows)), [len(row.ids) for row in rows], PIECES_PER_PASS)
        if len(passes) > 1 and len(rows) > 2 * len(inputs) and torch.is_grad_enabled():
            # Tuning on a long document would keep every window's activations at once.
            read = partial(checkpoint, read, use_reentrant=False)
        vectors = torch.cat([read([rows[index] for index in batch]) for batch in passes])
        offsets = starts_of(np.array([sum(len(row.ids) for row in each.rows) for each in laid]))
        return Encoding(
            rows_of(
                vectors, np.concatenate([each.sources + at for each, at in zip(laid, offsets, strict=True)])
            ),
            np.array([len(each.sources) for each in laid]),
            np.concatenate([each.places for each in laid]),
        )


@contextmanager
def _quiet() -> Iterator[None]:
    """Transformers would list the unused pre-training heads, and draw bars over ours."""
    verbosity, bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        if bars:
            logging.enable_progress_bar()
