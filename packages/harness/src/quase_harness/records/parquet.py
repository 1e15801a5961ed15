"""Parquet, with the class labels of Hugging Face `datasets` given by name."""

import gzip
import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from quase_harness.errors import FileError
from quase_harness.lines import is_gzipped
from quase_harness.records.forms import Form, closest, columns, lacking

_ROWS_PER_BATCH = 256


def read_parquet(path: Path, forms: tuple[type[Form], ...]) -> Iterator[tuple[str, dict[str, Any]]]:
    import pyarrow as pa
    from pyarrow.parquet import ParquetFile

    try:
        with gzip.open(path) if is_gzipped(path) else path.open("rb") as raw:
            file = ParquetFile(raw, buffer_size=2**20, pre_buffer=False)
            schema = file.schema_arrow
            form, lacks, _ = closest(forms, tuple(schema.names))
            if lacks:
                raise FileError(path, None, lacking(lacks, schema.names))
            used = [name for _, name, _ in columns(form, tuple(schema.names))]
            features = json.loads((schema.metadata or {}).get(b"huggingface", "{}")).get("info", {})
            classes = {name: _class_names(features.get("features", {}).get(name)) for name in used}
            batches = file.iter_batches(_ROWS_PER_BATCH, columns=used, use_threads=False)
            for number, row in enumerate((row for batch in batches for row in batch.to_pylist()), 1):
                yield f"row {number}", {name: _named(row[name], classes[name]) for name in used}
    except (pa.ArrowException, OSError, EOFError, ValueError) as error:
        raise FileError(path, None, f"this cannot be read as Parquet: {error}") from None


def _class_names(feature: Any) -> Sequence[str]:
    match feature:
        case {"_type": "ClassLabel", "names": list(names)}:
            return names
        case {"feature": inner} | [inner]:
            return _class_names(inner)
    return ()


def _named(value: Any, names: Sequence[str]) -> Any:
    """-1, which stands for no label, stays as it is."""
    if names and isinstance(value, list):
        return [_named(each, names) for each in value]
    return names[value] if names and value in range(len(names)) else value
