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
    epochs = 10 if tune == "frozen" else 4
    if sample:
        return TaggerSettings(epochs=epochs, learning_rate=5e-3, batch_words=200, projection=64, hidden=64)
    return TaggerSettings(epochs=epochs, min_steps=300, learning_rate=3e-3, batch_words=400)
