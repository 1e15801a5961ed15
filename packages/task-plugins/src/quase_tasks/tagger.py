"""The settings of the BiLSTM taggers that NER and SRL share."""

from pydantic import Field, PositiveInt

from quase_harness.settings import TaskSettings


class TaggerSettings(TaskSettings):
    projection: PositiveInt = 256
    """The width that word vectors are projected to."""
    hidden: PositiveInt = 128
    """Of the LSTM, in each direction."""
    dropout: float = Field(default=0.2, ge=0, lt=1)


def tagger_settings(tune: str, sample: bool) -> TaggerSettings:
    if sample:
        return TaggerSettings(
            epochs=10 if tune == "frozen" else 3, learning_rate=5e-3, projection=64, hidden=64
        )
    if tune == "finetune":
        return TaggerSettings(learning_rate=3e-3, steps=500, min_epochs=4, max_epochs=20, batch_words=400)
    return TaggerSettings(learning_rate=3e-3)
