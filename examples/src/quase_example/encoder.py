"""A vector for each word by its hash: a floor for any real encoder."""

from typing import TYPE_CHECKING, Any

from quase_harness import hookimpl
from quase_harness.plugins import Encoder
from quase_harness.settings import EncoderSettings

if TYPE_CHECKING:
    from quase_example.models import HashedWords


class HashedSettings(EncoderSettings):
    width: int = 64  # --set pretrain.width=128


class Hashed(Encoder["HashedWords"]):
    name = "hashed"
    description = "Random word vectors"

    def settings(self, recipe: str, sample: bool) -> HashedSettings:
        return HashedSettings()

    def build(self, backbone: Any, settings: HashedSettings) -> HashedWords:
        from quase_example.models import HashedWords  # here, so that `harness list` needs no torch

        return HashedWords(settings.width)


@hookimpl
def register_encoders() -> list[Encoder[Any]]:
    return [Hashed()]
