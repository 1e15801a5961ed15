"""Section `pretrain`: the architecture and the schedule under `--recipe fast` and `--recipe paper`."""

from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt

from quase_harness.settings import EncoderSettings, Schedule


class PretrainSettings(EncoderSettings, Schedule):
    epochs: PositiveInt
    batch_pairs: PositiveInt
    pair_length: PositiveInt = 128
    """A pair of more pieces than this counts for proportionally more in `batch_pairs`."""
    questions_per_context: PositiveInt
    """A context's questions enter batches in groups of at most this many."""
    rate_width: PositiveInt | None = None
    """If given, `learning_rate` is that of a backbone this wide, and is scaled inversely for others."""
    added_rate: PositiveFloat = 1
    """The layers above the backbone train at this many times its rate."""
    dropout: float = Field(default=0.1, ge=0, lt=0.5)
    tune_embeddings: bool = True
    """The table of word pieces."""
    backbone_epochs: NonNegativeInt | None = None
    """The backbone is frozen after this many epochs."""
    rewind: float = Field(default=0, ge=0, le=1)
    """After `epochs`, the backbone goes back this share of the way to its first weights, to forget less."""
    refit_epochs: NonNegativeInt = 0
    """Then the rest of the model trains for this long on the frozen backbone."""
    frozen_dropout: bool = False
    """The authors leave a frozen backbone's dropout on, so that it must read every text in every epoch."""
    frozen_gb: float = Field(default=4, ge=0)
    """Otherwise this much of its output is computed once, and kept in the device's memory."""
    max_length: int = Field(default=384, ge=8)
    """Pieces in a row. A longer context is read through windows."""
    stride: PositiveInt = 128
    max_question_length: PositiveInt = 64
    max_answer_length: PositiveInt = 30
    """Of a predicted answer, in pieces."""


class SQuASESettings(PretrainSettings):
    modelling_blocks: NonNegativeInt
    """For the sentence, and as many for the question."""
    attention_flow: bool
    interaction_blocks: NonNegativeInt | None
    """If not given, a third as many as the backbone has. 0 is the two-layer MLP of Models I to III."""
    copy_interaction: bool
    """Start the interaction blocks as copies of the backbone's top layers."""
    interaction_below: bool = False
    """Copied blocks read the layer that their originals read, not the top one."""
    pointer_weight: float = Field(default=0, ge=0)
    """Of the pointer's loss, beside the interaction layer's."""


S_QUASE = {
    "fast": SQuASESettings(
        modelling_blocks=0,
        attention_flow=False,
        interaction_blocks=None,
        copy_interaction=True,
        interaction_below=True,
        pointer_weight=1,
        epochs=2,
        rewind=0.4,
        refit_epochs=1,
        learning_rate=1e-4,
        rate_width=768,
        dropout=0,
        batch_pairs=64,
        questions_per_context=8,
        tune_embeddings=False,
    ),
    "paper": SQuASESettings(  # Model V
        modelling_blocks=2,
        attention_flow=True,
        interaction_blocks=1,
        copy_interaction=False,
        epochs=64,
        backbone_epochs=4,
        learning_rate=1e-4,
        weight_decay=0,
        batch_pairs=72,
        questions_per_context=13,
        max_length=128,
        stride=64,
        max_question_length=24,
    ),
}

P_QUASE = {
    "fast": PretrainSettings(
        epochs=1,
        learning_rate=5e-5,
        rate_width=768,
        dropout=0,
        batch_pairs=32,
        questions_per_context=1,
        tune_embeddings=False,
    ),
    "paper": PretrainSettings(
        epochs=4, learning_rate=5e-5, batch_pairs=32, questions_per_context=1, max_length=128, stride=64
    ),
}

_WINDOWS = {"max_length": 384, "stride": 128, "max_question_length": 64, "pair_length": 448}
S_QUASE_PARAGRAPHS = {"paper": {**_WINDOWS, "epochs": 32, "batch_pairs": 8}}
P_QUASE_PARAGRAPHS = {"paper": {**_WINDOWS, "batch_pairs": 16}}

SAMPLE = {"epochs": 2, "batch_pairs": 32}
"""What `--sample` changes in any recipe."""
