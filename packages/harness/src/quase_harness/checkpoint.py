"""A backbone's name, pinned to its contents."""

import json
import os
from pathlib import Path
from typing import Any

from pydantic import BaseModel, Field

from quase_harness.errors import UsageError, did_you_mean
from quase_harness.fingerprint import data_digest, file_digest

_WELL_KNOWN = (
    "answerdotai/ModernBERT-base",
    "bert-base-cased",
    "bert-base-uncased",
    "distilbert-base-uncased",
    "roberta-base",
    "sentence-transformers/all-MiniLM-L6-v2",
)


class Checkpoint(BaseModel, frozen=True):
    name: str = Field(exclude=True)
    """A Hugging Face model id or a folder. Steps are named by the revision alone."""
    revision: str
    """The model's commit, or a hash of the folder's files."""

    @classmethod
    def resolve(cls, name: str) -> Checkpoint:
        folder = Path(name).expanduser()
        if folder.is_dir():
            folder = max(folder.glob("encoder-[0-9]"), default=folder)  # a task model's own encoder
            if not (folder / "config.json").is_file():
                raise UsageError(f"The backbone folder {folder} has no config.json.")
            files = {path.name: file_digest(path) for path in folder.iterdir() if path.is_file()}
            return cls(name=str(folder.resolve()), revision=data_digest(files))

        from huggingface_hub import hf_hub_download, try_to_load_from_cache

        try:
            # A model that is already here is used as it is: results stay put, and no network is needed.
            config = try_to_load_from_cache(name, "config.json")
            if not isinstance(config, str | os.PathLike):
                config = hf_hub_download(name, "config.json")
        except Exception as error:
            raise UsageError(
                f"The backbone '{name}' is not a folder, and Hugging Face did not supply it."
                f"{did_you_mean(name, _WELL_KNOWN)}\n{str(error).strip().splitlines()[0]}"
            ) from error
        return cls(name=name, revision=Path(config).parent.name)

    def config(self) -> dict[str, Any]:
        """The model's config.json, without importing transformers."""
        from huggingface_hub import try_to_load_from_cache

        here = Path(self.name, "config.json")
        path = (
            here
            if here.is_file()
            else try_to_load_from_cache(self.name, "config.json", revision=self.revision)
        )
        return dict(json.loads(Path(str(path)).read_bytes()))
